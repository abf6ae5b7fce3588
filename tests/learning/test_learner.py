import json
import random
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.main import main
from bot.learn import choice
from bot.learn.adaptation import Adaptation, Case, learn_adaptation
from bot.learn.encoder import encoder
from bot.learn.features import features_of
from bot.learn.intent import KINDS as INTENTS
from bot.learn.labeller import matches
from bot.learn.meaning import with_meaning
from bot.learn.packing import pack, unpack
from bot.learn.ridge import PENALTY, fit

KINDS = ["bug", "enhancement", "question"]
SURE_OF_FIRST = [0.9, 0.025, 0.025, 0.025, 0.025]


@pytest.fixture
def learn(tmp_path):
    def run(examples, issues=None):
        for name, rows in [("examples", examples), ("issues", issues or [])]:
            (tmp_path / name).write_text("".join(json.dumps(row) + "\n" for row in rows))
        predict = ["--predict", str(tmp_path / "issues")] if issues else []
        return CliRunner().invoke(main, ["learn", str(tmp_path / "examples"), *predict])

    return run


@pytest.fixture
def rows(written):
    return lambda kinds: [dict(zip(("title", "body"), written(kind), strict=True), label=kind) for kind in kinds]


@pytest.mark.parametrize("most_examples", [1500, 12])
def test_it_predicts_in_order_however_the_examples_are_dealt_out(learn, rows, monkeypatch, most_examples):
    monkeypatch.setattr(choice, "MOST_EXAMPLES", most_examples)
    examples = rows(KINDS * 10)
    examples[0]["label"], examples[3]["label"] = "Bug.", " BUG "

    answers = [json.loads(line) for line in learn(examples, rows(KINDS[::-1])).stdout.splitlines()]

    assert [answer["label"] for answer in answers] == KINDS[::-1]
    assert all(70 < answer["confidence"] <= 98 for answer in answers)


def test_labels_given_at_random_get_low_confidence(learn, rows):
    chance = random.Random(0)
    examples = [row | {"label": chance.choice("abc")} for row in rows(KINDS * 40)]

    assert all(json.loads(line)["confidence"] < 60 for line in learn(examples, rows(KINDS)).stdout.splitlines())


def test_without_issues_it_reports_on_each_label(learn, rows):
    assert learn(rows(KINDS * 5)).stdout.splitlines()[1].split() == ["bug", "5", "100%", "100%"]


@pytest.mark.parametrize(
    ("examples", "message"),
    [
        ([], "and has 0"),
        ([{"title": "a", "label": "x"}], "and has 1"),
        ([{"title": "a"}], 'line 1: "label" is missing'),
        ([{"title": "a", "label": ["x", "y"]}], "must be one name"),
    ],
)
def test_unusable_examples_are_named(learn, examples, message):
    result = learn(examples)
    assert (result.exit_code, message in result.stderr) == (1, True)


def test_held_out_scores_are_those_of_a_model_without_that_example(written):
    examples = [features_of(*written(kind)) for kind in KINDS * 4]
    targets = np.eye(3)[[0, 1, 2] * 4]

    ridge, held_out = fit(examples, targets)

    kernel = np.array([ridge.resemblance(example) for example in examples])
    without_first = kernel[0, 1:] @ np.linalg.solve(kernel[1:, 1:] + PENALTY * np.eye(11), targets[1:])
    assert held_out[0] == pytest.approx(without_first)


def test_overrides_alone_do_not_turn_everything_into_their_type(written):
    overridden = [Case(features_of(*written("question")), SURE_OF_FIRST, 3) for _ in range(10)]
    undecided = [Case(features_of(*written(kind)), SURE_OF_FIRST, None) for kind in KINDS[:2] * 20]

    adaptation, trial = learn_adaptation(overridden + undecided)

    adaptation = unpack(Adaptation, pack(adaptation))
    assert (trial.shipped_errors, trial.adapted_errors) == (10, 0)
    assert [np.argmax(adaptation.adapt(features_of(*written(kind)), SURE_OF_FIRST)) for kind in KINDS] == [0, 0, 3]


def test_only_the_star_is_special_in_a_pattern():
    labels = ["Area/UI", "area", "[ui]", "u", "why?", "whyx"]
    assert [label for label in labels if matches(label, ["area/*", "[UI]", "why?"])] == ["Area/UI", "[ui]", "why?"]


@given(st.text(), st.text(st.characters(exclude_characters="\r\ufeff")))
def test_any_text_is_read_the_same_however_it_was_saved(title, body):
    saved = (body, "\ufeff" + body.replace("\n", "\r\n"))
    plain, windows = (with_meaning(features_of(title, text)) for text in saved)

    assert np.array_equal(plain.terms, windows.terms)
    assert np.array_equal(plain.traits, windows.traits)
    assert np.isfinite(fit([plain, windows], np.eye(2))[1]).all()


@pytest.mark.parametrize(
    ("title", "kind"),
    [
        ("The window goes blank after waking from sleep", "report"),
        ("It would be lovely to sort albums by year", "wish"),
        ("Where are the thumbnails kept?", "question"),
    ],
)
def test_the_encoder_tells_what_an_issue_is_after(title, kind):
    assert INTENTS[encoder().encode(title)[: len(INTENTS)].argmax()] == kind


def test_the_encoder_reads_the_first_error_of_a_log_and_no_more_of_it():
    body = "It stops here.\n```\n[12:00:01] loading plugins\nKeyError: 'theme'\nOSError: closed\n```"
    assert features_of("On start", body).passage.split("\n") == ["On start", "It stops here.", "KeyError: 'theme'"]


def test_half_an_emoji_is_read(learn, rows):
    result = learn(rows(KINDS * 3), [{"title": "Crash \ud83d", "body": "\udc00"}])
    assert json.loads(result.stdout)["label"] in KINDS


def test_the_encoder_is_loaded_only_when_used_and_leaves_no_telemetry_behind(tmp_path):
    program = (
        "import sys, bot.app; assert 'onnxruntime' not in sys.modules; "
        "from bot.learn.encoder import encoder; encoder().encode('Hello')"
    )
    subprocess.run([sys.executable, "-c", program], env={"HOME": str(tmp_path), "TMPDIR": str(tmp_path)}, check=True)
    assert list(tmp_path.iterdir()) == []
