import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from click.testing import CliRunner

from bot.cli.main import main
from bot.sandbox import Sandbox
from bot.sandbox.process import UNPACED

SURE = "Fix crash: error and exception on save"
RULES = "classifier: rules\n"
CREDENTIALS = ("GITHUB_TOKEN", "GH_TOKEN", "APP_ID", "PRIVATE_KEY", "PRIVATE_KEY_PATH")


@pytest.fixture
def github():
    """A sandbox with no server: a backfill needs none."""
    with Sandbox() as github:
        github.limits.lift()
        yield github


@pytest.fixture
def repo(new_repo):
    return new_repo(RULES)


@pytest.fixture
def environment(github, maya, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return {**dict.fromkeys(CREDENTIALS, ""), **UNPACED, "GITHUB_API_URL": github.url, "GITHUB_TOKEN": maya.token}


@pytest.fixture
def backfill(environment):
    return lambda *arguments, **changes: CliRunner().invoke(main, ["backfill", *arguments], env=environment | changes)


def actions(result):
    assert result.exit_code == 0, result.output
    return {step["number"]: step["action"] for step in json.loads(result.stdout)["issues"]}


def test_a_preview_needs_no_app_and_writes_nothing(github, new_repo, sam, backfill):
    repo = new_repo(private=False, installed=False)
    sam.open_issue(repo, "Crash with a NullPointerException when saving \x1b[2J", "It throws an error every time.")
    sam.open_issue(repo, "Work on stuff", "")

    for result in (backfill(repo.full_name), backfill(f"https://github.com/{repo.full_name}/", GITHUB_TOKEN="")):
        assert result.exit_code == 0, result.output
        assert "+      #1  development" in result.stdout
        assert "1 would be labelled, 1 below high confidence" in result.stdout
        assert "\x1b" not in result.stdout
    assert not github.writes


def test_apply_labels_only_what_is_sure_and_nobody_has_decided(github, new_repo, maya, sam, backfill):
    repo = new_repo(RULES + "labels: {development: code}\nignore: {labels: wontfix}")
    sure, unsure, decided, unlabelled, ignored, closed = (
        sam.open_issue(repo, title, "") for title in (SURE, "Hmm", SURE, SURE, SURE, SURE)
    )
    by_bot = github.bot("renovate").open_issue(repo, SURE, "")
    maya.add_label(sure, "p1")
    maya.add_label(decided, "workflow:research")
    maya.add_label(unlabelled, "code")
    maya.remove_label(unlabelled, "code")
    maya.add_label(ignored, "wontfix")
    maya.close(closed)
    maya.push(repo, {"a": "b"}, branch="fix")
    maya.open_pull(repo, "fix", SURE, "")

    assert actions(backfill(repo.full_name, "--apply", "--format", "json")) == {
        sure.number: "labelled",
        unsure.number: "unsure",
        decided.number: "has-label",
        unlabelled.number: "left",
        ignored.number: "ignored",
        by_bot.number: "ignored",
    }
    assert set(sure.label_names) == {"p1", "code"}
    assert {call.path for call in github.writes if "/issues/" in call.path} == {
        f"/repos/{repo.full_name}/issues/{sure.number}/labels"
    }


def test_it_works_as_the_app_and_takes_a_limit(github, repo, sam, backfill):
    old, new = (sam.open_issue(repo, SURE, "") for _ in range(2))

    result = backfill(repo.full_name, "--apply", "--limit", "1", GITHUB_TOKEN="", **github.environment)

    assert result.exit_code == 0, result.output
    assert (list(old.label_names), list(new.label_names)) == ([], ["workflow:development"])


def test_changes_during_the_run_are_respected(github, repo, maya, sam, backfill):
    deleted, decided, first = (sam.open_issue(repo, SURE, "") for _ in range(3))
    admin = github.member(repo, "ada", "admin")

    def meanwhile():
        maya.add_label(decided, "workflow:research")
        admin.delete_issue(deleted)

    github.faults.add("GET", r"/3/events$", status=None, action=meanwhile, times=1)
    github.faults.add("POST", r"/3/labels$", status=502, after=True, times=1)

    assert actions(backfill(repo.full_name, "--apply", "--format", "json")) == {3: "labelled", 2: "left", 1: "left"}
    assert (list(first.label_names), list(decided.label_names)) == (["workflow:development"], ["workflow:research"])


def test_mistakes_get_a_plain_answer(new_repo, repo, sam, backfill):
    sam.open_issue(repo, SURE, "")
    for result, words in [
        (backfill("shop"), "OWNER/NAME"),
        (backfill("acme/.."), "not a valid name"),
        (backfill("acme/missing"), "Check the name acme/missing"),
        (backfill(repo.full_name, GITHUB_TOKEN="wrong"), "does not accept the credentials"),
        (backfill(repo.full_name, "--apply", GITHUB_TOKEN=""), "--apply needs GITHUB_TOKEN"),
        (backfill(repo.full_name, "--apply", GITHUB_TOKEN=sam.token), "write its issues"),
        (backfill(new_repo("dry_run: true").full_name, "--apply"), "dry_run: true"),
        (backfill(new_repo("commentz: never").full_name), 'triagist.yml: line 1: unknown key "commentz"'),
    ]:
        assert (result.exit_code, words in result.stderr) == (1, True), result.output


def test_it_stops_short_of_the_hourly_limit(github, repo, sam, environment):
    for _ in range(20):
        sam.open_issue(repo, SURE, "")

    with _started(repo, environment | {"WRITES_PER_HOUR": "20"}) as process:
        waiting = next(line for line in process.stderr if line.startswith("Waiting"))
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()

    assert "60 min" in waiting
    assert len(github.writes) == 15


def test_2000_issues_survive_a_kill_and_a_rate_limit(github, repo, sam, environment, backfill):
    issues = [sam.open_issue(repo, SURE if number % 4 else "Hmm", "") for number in range(2000)]
    with _started(repo, environment) as process:
        github.wait_until(lambda: issues[1499].label_names, timeout=200)
        process.kill()
    limit = {"status": 403, "message": "Secondary rate limit", "headers": {"retry-after": "1"}}
    github.faults.add("GET", r"/issues$", times=1, **limit)
    github.faults.add("POST", r"/issues/502/labels$", times=1, **limit)

    result = backfill(repo.full_name, "--apply")

    assert result.exit_code == 0, result.output
    assert result.stderr.count("Waiting 1 s") == 2
    for issue in issues:
        assert list(issue.label_names) == (["workflow:development"] if issue.title == SURE else [])
        assert not issue.comments
    assert sum(call.method == "POST" and call.status == 200 for call in github.writes) == 1500


@contextmanager
def _started(repo, environment):
    command = [sys.executable, "-m", "bot", "backfill", repo.full_name, "--apply"]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it, and so would its child.
    with subprocess.Popen(command, env=os.environ | environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()  # or a failed test waits out the hour


def test_a_checkouts_env_file_cannot_redirect_the_users_token(github, repo, backfill, tmp_path):
    (tmp_path / ".env").write_text(f"GITHUB_API_URL={github.url}\n")
    github.calls.clear()

    result = backfill(repo.full_name, GITHUB_API_URL=None)

    assert (result.exit_code, list(github.calls)) == (1, [])
    assert "set GITHUB_API_URL in the environment" in result.stderr
