import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from bot.cli.main import main

pytestmark = pytest.mark.end_to_end
README = Path(__file__).parents[2] / "README.md"


def demo(*arguments):
    return CliRunner().invoke(main, ["demo", *arguments], env={"COLUMNS": "100"}, catch_exceptions=False)


def assert_in_order(output, *pieces):
    assert re.search(".*".join(map(re.escape, pieces)), output, re.DOTALL), output


def test_the_story_runs_from_an_issue_to_a_task_and_from_notes_to_issues():
    output = demo().output
    for line in re.findall(r"^> (.*)", README.read_text(encoding="utf-8"), re.MULTILINE):
        assert re.sub(r"[*`]|<br>", "", line) in output
    assert_in_order(
        output,
        "sam opened issue #1",
        "triagist[bot] commented on #1",
        "maya reacted 👍",
        "opened pull request #2",
        ".claude/tasks/",
        "/extract-issues",
        "maya reacted 👍",
        "triagist[bot] opened #4 Fix the crash when a coupon has expired",
    )
    assert "workflow:performance" in output and "accepted by maya" in output
    assert "<details>" not in output and "<!--" not in output


def test_a_title_of_ones_own_is_shown_as_typed_even_if_it_says_nothing():
    output = demo("[red]Xyzzy[/red]", "--details").output
    assert_in_order(output, "[red]Xyzzy[/red]", "classification:", "maya reacted", "opened pull request #2")
    assert "workflow:unconfirmed" in output


def test_a_title_that_github_would_refuse_gets_its_reason():
    result = demo("x" * 300)
    assert (result.exit_code, "maximum is 256 characters" in result.output) == (1, True)


def test_a_server_that_cannot_start_gives_its_reason(monkeypatch):
    monkeypatch.setattr("bot.sandbox.demo.story.UNPACED", {"WRITES_PER_HOUR": "many"})
    result = demo()
    assert result.exit_code == 1
    assert_in_order(result.stderr, "The server did not start", "WRITES_PER_HOUR")


def test_a_terminal_without_emoji_gets_the_story_too():
    result = CliRunner(charset="ascii").invoke(main, ["demo", "Fix crash on save"], catch_exceptions=False)
    assert_in_order(result.stdout, "maya reacted ?", "opened pull request #2")
