import json

from click.testing import CliRunner

from bot.classify.features import features, term_groups
from bot.classify.model import OUTCOMES, Model
from bot.text.reading import read_issue
from training.types.train import train


def test_it_learns_common_terms_and_leaves_out_one_projects_own(tmp_path):
    rows = [{"title": f"Frobnicate part {n}", "type": "Migration", "project": f"p{n % 6}"} for n in range(60)]
    rows += [{"title": "Zanzibar breaks", "label": "bug", "project": "p0"}] * 10
    (tmp_path / "issues.jsonl").write_text("\n".join(map(json.dumps, rows)))
    result = CliRunner().invoke(train, [str(tmp_path / "issues.jsonl"), "--output", str(tmp_path / "weights.json")])
    assert result.exit_code == 0, result.output
    model = Model(json.loads((tmp_path / "weights.json").read_text(encoding="utf-8")))
    scores = model.scores(term_groups(features(read_issue("Frobnicate part 99", None))))
    assert OUTCOMES[scores.index(max(scores))] == "migration"
    assert not [term for terms in model.groups.values() for term in terms if "zanzibar" in term]


def test_an_unknown_type_is_refused(tmp_path):
    (tmp_path / "issues.jsonl").write_text('{"title": "Slow", "type": "speed"}')
    result = CliRunner().invoke(train, [str(tmp_path / "issues.jsonl"), "--output", str(tmp_path / "weights.json")])
    assert "must be one of development" in result.stderr
