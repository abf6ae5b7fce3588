import subprocess
import sys

import pytest
from click.testing import CliRunner

from bot.cli.main import main

CHECKLIST = "## Acceptance Criteria\n- [ ] Logs in\n- [ ] Logs out\n\n## Subtasks\n- [ ] Add the model\n"


def test_next_goes_by_priority_then_what_it_unblocks_then_id(folder):
    for number in (1, 2, 3):
        folder.task(number)
    folder.task(4, needs=[2])
    folder.task(5, needs=[3])
    folder.task(6, priority="high", needs=[5])
    folder.task(7, priority="high")
    folder.task(8, "blocked", "high")
    folder.task(9, priority="high", needs=[99])
    folder.task(10)
    assert [folder.json("pick")["task"]["id"] for _ in range(5)] == [7, 3, 2, 1, 10]
    assert folder.json("next")["task"] is None
    assert "#4 Job 4 is pending (waiting on #2)" in folder.says("next")


def test_an_empty_folder(folder):
    assert "no tasks yet" in folder.says("list")
    assert "no task folder" in folder.says("check", status=1)
    assert not folder.path.exists()


def test_pick_records_the_taker_and_refuses_a_second(folder):
    folder.task(1, body=CHECKLIST)
    assert "2. ☐ Logs out" in folder.says("pick", 1, "--as", "ann")
    assert "taken by ann" in folder.says("pick", 1, "--as", "bob", status=1)
    assert folder.json("pick", 1, "--as", "bob", "--force")["task"]["assignee"] == "bob"
    assert folder.json("status", 1, "to", "do")["task"]["assignee"] is None


def test_done_stops_at_unticked_criteria_then_says_what_follows(folder):
    folder.task(1, body=CHECKLIST)
    folder.task(2, needs=[1])
    folder.task(3, "blocked", needs=[1])
    folder.says("tick", 1, "logs in")
    refusal = folder.says("done", 1, status=1)
    assert "criterion 2: Logs out" in refusal
    assert "Logs in" not in refusal
    assert "Logs out" in folder.says("status", 1, "done", status=1)
    answer = folder.says("done", 1, "--force")
    assert "Now unblocked:\n- #2 Job 2" in answer
    assert "Next is #2" in answer
    assert folder.json("show", 3)["task"]["status"] == "blocked"


def test_tick(folder):
    folder.task(1, body=CHECKLIST)

    def ticks(*arguments):
        task = folder.json("tick", 1, *arguments)["task"]
        return [item["ticked"] for item in task["criteria"] + task["subtasks"]]

    assert ticks("1,3") == [True, False, True]
    assert ticks("subtasks", "--undo") == [True, False, False]
    assert ticks("all") == [True, True, True]
    assert "numbered 1 to 3" in folder.says("tick", 1, "2-4", status=1)
    assert "2 items" in folder.says("tick", 1, "logs", status=1)


def test_block_and_priority(folder):
    folder.task(1)
    assert "Say why" in folder.says("block", 1, status=1)
    assert "blocked (no key: #7)" in folder.says("block", 1, "no key:", "#7")
    assert "is blocked" in folder.says("pick", 1, status=1)
    assert folder.json("status", 1, "pending")["task"]["blocked_reason"] is None
    assert folder.json("priority", 1, "LOW")["task"]["priority"] == "low"
    assert "not a priority" in folder.says("priority", 1, "soon", status=1)


def test_an_archived_task_keeps_its_id_and_can_come_back(folder):
    folder.says("add", "One")
    folder.says("add", "Two")
    folder.says("archive", 2)
    assert folder.json("add", "Three", "--depends-on", "2")["task"]["id"] == 3
    assert [task["id"] for task in folder.json("list")["tasks"]] == [1, 3]
    assert "#2 will not be done" in folder.says("show", 3)
    assert folder.json("status", 2, "pending")["task"]["file"] == "2-two.md"
    folder.says("done", 2)
    assert [task["file"] for task in folder.json("archive")["tasks"]] == ["archive/2-two.md"]
    assert [task["id"] for task in folder.json("list", "ready")["tasks"]] == [1, 3]


def test_progress(folder):
    folder.task(1, "done")
    folder.task(2, "in_progress")
    folder.task(3, priority="high")
    folder.task(4, "blocked", needs=[2, 3])
    assert folder.says("progress") == (
        "## Task Progress\n\n**Done**: 1 task\n**In Progress**: 1 task\n**Pending**: 1 task\n**Blocked**: 1 task\n\n"
        "### Current Focus\n- [IN PROGRESS] #2 Job 2\n\n### Up Next (by priority)\n- [PENDING] #3 Job 3 (high)\n\n"
        "### Blocked\n- #4 Job 4 (waiting on #2, #3)\n"
    )
    assert folder.json("progress")["counts"]["blocked"] == 1


def test_graph_shows_names_as_text(folder):
    folder.says("add", 'Say "hi"] --> <b>')
    folder.says("add", "Two", "--depends-on", 1)
    diagram = folder.says("graph")
    assert '  t1["Task 1: Say #34;hi#34;#93; --#62; #60;b#62; (pending)"]:::pending\n' in diagram
    assert "  t1 --> t2\n" in diagram


def test_check(folder):
    folder.task(1)
    assert folder.says("check") == "No problems in 1 task.\n"
    folder.task(2, needs=[3])
    folder.task(3, needs=[2])
    folder.task(4, needs=[4, 9])
    folder.write("copy.md", folder.read("1-job.md"))
    report = folder.says("check", status=1)
    for cause in ("cycle: 2 → 3 → 2", "cycle: 4 → 4", "no task 9", "copy.md: duplicate id 1, also in 1-job.md"):
        assert cause in report
    assert "Several files" in folder.says("done", 1, status=1)


def test_a_long_chain_needs_no_recursion(folder):
    for number in range(1, 1201):
        folder.task(number, needs=[number + 1] if number < 1200 else [])
    assert "#1200 Job 1200 (medium priority, unblocks 1,199 tasks)" in folder.says("next")


def test_processes_do_not_double_an_id(folder):
    command = [sys.executable, "-m", "bot", "task", "add", "--dir", folder.path]
    processes = [subprocess.Popen([*command, f"Job {number}"], stdout=subprocess.DEVNULL) for number in range(6)]
    assert [process.wait() for process in processes] == [0] * 6
    assert [task["id"] for task in folder.json("list")["tasks"]] == [1, 2, 3, 4, 5, 6]
    assert len(list(folder.path.iterdir())) == 6


@pytest.mark.parametrize("name", ["triagist.yml", "triagist.yaml"])
def test_the_configured_folder_is_found_from_a_subfolder(tmp_path, monkeypatch, name):
    for inside in (".git", ".github", "src"):
        (tmp_path / inside).mkdir()
    (tmp_path / ".github" / name).write_text("tasks:\n  folder: plan/\n")
    monkeypatch.chdir(tmp_path / "src")
    assert CliRunner().invoke(main, ["task", "add", "One"]).exit_code == 0
    assert (tmp_path / "plan/1-one.md").exists()


def test_pending_reads_the_pull_requests_branch(folder, tmp_path):
    def git(*arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
        subprocess.run(["git", *identity, *arguments], cwd=tmp_path, check=True, capture_output=True)

    def tasks():
        return [(task["id"], task["name"], task["status"]) for task in folder.json("list", "--pending")["tasks"]]

    git("init", "-b", "main")
    git("remote", "add", "origin", str(tmp_path))
    folder.says("add", "One")
    git("add", ".")
    git("commit", "-m", "Start")
    git("switch", "-c", "triagist/tasks-1")
    folder.says("pick", 1)
    folder.says("add", "Theirs")
    git("add", ".")
    git("commit", "-m", "Pending")
    git("switch", "main")
    folder.says("add", "Mine")
    assert tasks() == [(1, "One", "in_progress"), (2, "Mine", "pending"), (3, "Theirs", "pending")]
    git("update-ref", "refs/triagist/ended/triagist/tasks-1", "HEAD")
    assert tasks() == [(1, "One", "pending"), (2, "Mine", "pending")]


def test_a_task_that_could_not_be_read_again_is_not_written(folder):
    assert "front matter is longer" in folder.says("add", "Quote", "--description", '"' * 60_000, status=1)
    assert not folder.path.exists()


def test_other_names_for_commands(folder):
    folder.task(1)
    assert "in progress" in folder.says("start", 1)
    assert "Use `triagist task status ID pending`" in folder.says("unblock", 1, status=1)
