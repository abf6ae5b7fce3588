"""The reference examples, through the command."""

import json

import pytest
from click.testing import CliRunner

from bot.cli.main import main

EXAMPLES = {
    "We need to implement JWT authentication and add rate limiting\nto the API. "
    "Also fix the login bug where users can't log in with email.": [
        ("Implement JWT authentication", "RECOMMENDED", "high", ["backend", "security"]),
        ("Add rate limiting to the API", "RECOMMENDED", "medium", ["backend", "infrastructure"]),
        ("Fix the login bug where users can't log in with email", "RECOMMENDED", "critical", ["backend", "bug"]),
    ],
    "# New Dashboard Ideas\n\nWe should add a real-time activity feed showing recent updates.\n"
    "Users need better filtering - by project, priority, and assignee.\nDark mode would be nice to have eventually.": [
        ("Add a real-time activity feed showing recent updates", "RECOMMENDED", "medium", ["frontend", "feature"]),
        ("Improve filtering by project, priority, and assignee", "RECOMMENDED", "high", ["frontend", "feature"]),
        ("Add dark mode", "DEFAULT", "low", ["frontend", "feature"]),
    ],
    "There's a critical bug in the login flow - users can't log in with email.\n"
    "Investigation shows the regex validation is too strict.": [
        (
            "Fix the bug in the login flow where users can't log in with email",
            "RECOMMENDED",
            "critical",
            ["backend", "bug"],
        ),
    ],
    "Maybe we should think about caching?\nCould potentially improve performance.\n"
    "Not sure if Redis or in-memory would be better.": [
        ("Evaluate caching", "ALTERNATIVE", "low", ["backend", "performance"]),
    ],
}


def extract(note, *options):
    return CliRunner().invoke(main, ["extract", *options], input=note)


@pytest.mark.parametrize(("note", "expected"), EXAMPLES.items(), ids=["sentence", "brainstorm", "bug", "tentative"])
def test_example(note, expected):
    record = json.loads(extract(note, "--format", "json").output)
    assert [
        (each["name"], each["confidence"], each["priority"], each["labels"]) for each in record["issues"]
    ] == expected
    assert record["summary"].startswith(f"Extracted {len(expected)} issue")
    for issue in record["issues"]:
        assert issue["source_text"] in issue["description"]
        assert issue["source_block_id"].startswith("block-")
        assert issue["rationale"]


def test_text_output_names_the_line_and_the_owner():
    output = extract("Notes\n\n- Kim to write the guide\n").output
    assert "1. Write the guide" in output
    assert "owner Kim" in output
    assert "line 3" in output


def test_a_cap_is_announced():
    record = json.loads(extract("- Add a cache\n- Fix the login\n", "--limit", "1", "--format", "json").output)
    assert len(record["issues"]) == 1
    assert "--limit" in record["summary"]


@pytest.mark.parametrize(
    ("note", "cause"),
    [(b"x" * 1_000_001, "1,000,000"), (b"- a\n" * 70_001, "70,000"), (b"caf\xe9", "UTF-8")],
    ids=["long", "dense", "latin-1"],
)
def test_refusals_name_the_cause(note, cause, tmp_path):
    (tmp_path / "note.md").write_bytes(note)
    result = extract(None, str(tmp_path / "note.md"))
    assert result.exit_code == 1
    assert cause in result.output
