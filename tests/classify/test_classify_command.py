import io
import json
import subprocess
import sys

import pytest
import yaml
from click.testing import CliRunner

from bot.cli.main import main


def run(*arguments, stdin=""):
    stream = io.BytesIO(stdin.encode() if isinstance(stdin, str) else stdin)
    stream.name = "<stdin>"
    return CliRunner().invoke(main, ["classify", *map(str, arguments)], input=stream)


def test_text_is_the_default():
    output = run("Fix login bug and add 2FA").stdout
    assert output.startswith("Type: development\n")
    assert "  2. Add 2FA" in output


def test_every_way_in_and_format_gives_the_same_record(tmp_path):
    saved = "\ufeffSearch is slow\r\nIt takes 9 s.\r\n".encode()
    (tmp_path / "issue.md").write_bytes(saved)
    record = json.loads(run("Search is slow\nIt takes 9 s.", "--format", "json").stdout)
    assert record["classification"]["task_type"] == "performance"
    assert {"agent", "complexity", "tier", "model", "matched_flags"} <= record["routing"].keys()
    assert json.loads(run("--file", tmp_path / "issue.md", "--format", "JSON").stdout) == record
    assert yaml.safe_load(run("--format", "yaml", stdin=saved).stdout) == record


def test_a_batch_answers_each_row_in_order():
    rows = '{"title": "Speed up search", "body": null}\n\n{"title": "Fix \\ud83d login and add 2FA"}\n'
    answers = [json.loads(line)["classification"] for line in run("--batch", "-", stdin=rows).stdout.splitlines()]
    assert [(a["task_type"], a["special_case"]) for a in answers] == [
        ("performance", None),
        ("development", "compound"),
    ]


def test_rules_use_the_formula():
    assert "Confidence: 75% (medium)" in run("Fix login bug", "--rules").stdout


def test_a_checkout_lends_its_code_and_templates(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    templates = tmp_path / "repo" / ".github" / "ISSUE_TEMPLATE"
    templates.mkdir(parents=True)
    (templates / "bug.md").write_text("Slow? High latency? That belongs in the forum.\n")
    (tmp_path / "repo" / "cart.py").write_text('raise ValueError("the basket has no currency")\n')
    text = 'Checkout stops\nSlow? High latency? That belongs in the forum.\nError: "the basket has no currency"'
    record = json.loads(run(text, "--repo", tmp_path / "repo", "--rules", "--format", "json").stdout)["classification"]
    assert record["task_type"] == "development"
    assert record["context_analysis"]["error_patterns_found"] == ["the basket has no currency"]


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ((), " \n", "Nothing to classify"),
        ((), b"caf\xe9", "not UTF-8"),
        (("Slow", "--batch", "-"), "", "only one of"),
        (("--batch", "-"), '{"title": "a"}\nnope\n', "line 2"),
        pytest.param((), "a" * 1_000_001, "the limit is", id="too long"),
    ],
)
def test_bad_input_gets_a_clear_error(arguments, stdin, message):
    result = run(*arguments, stdin=stdin)
    assert result.exit_code != 0
    assert message in result.stderr


def test_it_starts_without_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "bot", "classify", "Search is slow"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not {"sklearn", "pydantic", "httpx", "sqlalchemy"} & set(imports.split())


@pytest.mark.parametrize("name", ["triagist.yml", "triagist.yaml"])
def test_a_checkouts_config_is_followed(tmp_path, monkeypatch, name):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "repo" / ".github").mkdir(parents=True)
    config = "classifier: rules\nthresholds: {high: 65, medium: 50}\nrouting: false\n"
    (tmp_path / "repo" / ".github" / name).write_text(config)
    record = json.loads(run("Search is slow", "--repo", tmp_path / "repo", "--format", "json").stdout)
    assert record["classification"]["confidence"] == 65
    assert record["classification"]["user_interaction"]["confirmation_level"] == "high"
    assert record["routing"] is None
    assert "Route" not in run("Search is slow", "--repo", tmp_path / "repo").stdout


def test_meeting_notes_are_never_high():
    output = run("Meeting notes\n## Action items\n- Fix the login bug\n- Add CSV export\n- Fix the crash").stdout
    assert "(low)" in output
    assert "notes" in output
