"""Folders as people and other tools really write them."""

from datetime import datetime

import pytest
import yaml

TODAY = datetime.now().astimezone().date().isoformat()


def test_done_changes_only_status_and_updated(folder):
    text = "---\n# mine\nid: 3\nzebra: {a: 1}\nstatus: pending  # or done\nupdated: 2020-01-01\nname: X\n---\nBody\n"
    folder.write("3-x.md", text)
    folder.says("done", 3)
    assert folder.read("3-x.md") == text.replace("pending", "done").replace("2020-01-01", TODAY)


def test_line_ends_and_byte_order_mark_survive(folder):
    text = '\ufeff---\r\nid: 1\r\nname: "é --- 🎉"\r\nstatus: pending\r\n---\r\n## Subtasks\r\n- [ ] One'
    folder.write("1.md", text)
    assert folder.json("pick", 1, "--as", "ann")["task"]["name"] == "é --- 🎉"
    folder.says("tick", 1, 1)
    assert folder.read("1.md") == text.replace("pending", "in_progress\r\nassignee: ann").replace("[ ]", "[x]")


def test_invalid_yaml_is_reported_keeps_its_id_and_is_never_overwritten(folder):
    broken = "---\nid: 7\nname: A\ntags: [@x]\n---\n"
    folder.write("7-a.md", broken)
    folder.task(2)
    assert [task["id"] for task in folder.json("list")["tasks"]] == [2]
    assert "invalid YAML at line 4" in folder.problems()["7-a.md"]
    assert "invalid YAML" in folder.says("done", 7, status=1)
    assert folder.json("add", "A")["task"]["id"] == 8
    assert folder.read("7-a.md") == broken


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("---\nid: 1\nstatus: done\n", "no closing"),
        ("---\nid: 1\nstatus: someday\n---\n", 'unknown status "someday"'),
        ("---\nid: 1\nstatus: done\nStatus: pending\n---\n", "given twice"),
        ("---\nid: 1\nstatus: [done]\n---\n", "one value"),
        ("---\nid: the first\n---\n", "not a number"),
        ("---\n- a list\n---\n", "key: value"),
        ("---\nx: &a done\nstatus: *a\n---\n", "alias"),
        ("---\nx: " + "[" * 30 + "]" * 30 + "\n---\n", "nested"),
        ("---\nname: \x07\n---\n", "control character"),
        ("---\nname: café\n---\n".encode("latin-1"), "not UTF-8"),
        ("---\nid: 1\n---\n".encode("utf-16"), "not UTF-8"),
        ("x" * 500_001, "larger than"),
        ("", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 and "\n" not in value else "",
)
def test_a_bad_file_is_reported_with_its_cause(folder, content, cause):
    folder.write("1-bad.md", content)
    assert cause in folder.problems()["1-bad.md"]
    assert folder.json("add", "Another")["task"]["id"] == 2


@pytest.mark.parametrize(
    "name", [r"Refund $15 from C:\1\new", 'Fix: "login" #2', "../../x", "no", "日本語 🎉", "a --- b", "<!-- x"]
)
def test_names_round_trip_inside_the_folder(folder, name):
    task = folder.json("add", name, "--criterion", name)["task"]
    assert (task["name"], task["criteria"][0]["text"]) == (name, name)
    assert [file.name for file in folder.path.iterdir()] == [task["file"]]
    assert yaml.safe_load(folder.read(task["file"]).split("\n---\n")[0])["name"] == name


@pytest.mark.parametrize(
    ("file", "line", "task_id"),
    [
        ("a.md", "id: 0012", 12),
        ("a.md", "id: TASK-013", 13),
        ("a.md", "ID: '#4'", 4),
        ("a.md", "id: back-4.05", "4.5"),
        ("007_scaffold.md", "", 7),
        ("task-9 - Do it.md", "", 9),
        ("PROJ-21.md", "", 21),
        ("5-email-template.md", "", 5),
    ],
)
def test_ids(folder, file, line, task_id):
    folder.write(file, f"---\n{line}\nstatus: open\n---\n")
    assert folder.json("show", task_id)["task"]["id"] == task_id


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("In-Progress", "in_progress"),
        ("To Do", "pending"),
        ("COMPLETE", "done"),
        ("✅ Done (last week)", "done"),
        ("on_hold", "blocked"),
        ("Won't Do", "cancelled"),
    ],
)
def test_other_spellings(folder, written, status):
    folder.write("1.md", f"---\ntitle: >-\n  Two\n  lines\nstatus: {written}\npriority: P0\ndepends_on: 2, 3\n---\n")
    task = folder.json("show", 1)["task"]
    assert (task["name"], task["status"], task["priority"], task["dependencies"]) == (
        "Two lines",
        status,
        "high",
        [2, 3],
    )


def test_a_padded_dependency_is_met(folder):
    folder.task(3, "done")
    folder.task(4, needs=["03"])
    assert folder.json("next")["task"]["id"] == 4


def test_a_file_keeps_its_own_spellings(folder):
    folder.write("task-1.md", "---\nstatus: 'To Do'\nassignee: []\ncreated_date: '2020-01-01'\n---\n")
    folder.says("pick", 1, "--as", "ann")
    expected = f"---\nstatus: 'In Progress'\nassignee: [ann]\ncreated_date: '2020-01-01'\nupdated_date: {TODAY}\n---\n"
    assert folder.read("task-1.md") == expected


def test_files_without_front_matter(folder):
    first = "# Task 001: Scaffold\n\n**Status:** `TODO`  \n**Depends on:** nothing\n\n"
    first += "**Acceptance Criteria:**\n- [x] Builds\n"
    folder.write("001-scaffold.md", first)
    folder.write("002-docs.md", "# Docs\n\n**Depends On**: 001-scaffold\n\n## Goal\n")
    folder.write("done/003.md", "# Task 3 — Old\n")
    assert folder.json("done", 1)["unblocked"][0]["name"] == "Docs"
    assert folder.read("001-scaffold.md") == first.replace("TODO", "DONE")
    assert folder.json("block", 2, "no: writer")["task"]["blocked_reason"] == "no: writer"
    assert folder.json("show", 3)["task"]["status"] == "done"


def test_other_files_are_not_tasks(folder):
    task_like = "---\nid: 1\nname: Task Name\nstatus: open\n---\n"
    others = ["2026-01-05-standup.md", "BOARD.md", "README.md", "TASK-TEMPLATE.md", "phase-2.md", "templates/bug.md"]
    for name in others:
        folder.write(name, task_like if "template" in name.lower() else "# Notes\n\n| 1 | done |\n")
    assert folder.json("list") == {"tasks": [], "problems": [], "skipped": others}


def test_a_task_without_any_id_is_reported(folder):
    folder.write("login.md", "---\nname: Log in\nstatus: open\n---\n")
    assert "no id" in folder.problems()["login.md"]


def test_checkboxes_in_code_comments_and_other_sections_are_not_criteria(folder):
    body = "## Acceptance Criteria\n```\n- [ ] code\n```\n<!--\n- [ ] hidden\n-->\n"
    body += "### More\n- [X] real\n## Ideas\n- [ ] no\n"
    folder.task(1, body=body)
    assert folder.json("done", 1)["task"]["criteria"] == [{"number": 1, "text": "real", "ticked": True}]


def test_links_are_not_followed(folder, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "secret.md").write_text("# Secret")
    folder.task(1)
    (folder.path / "2.md").symlink_to(tmp_path / "secret.md")
    (folder.path / "archive").symlink_to(tmp_path / "elsewhere")
    assert "symbolic link" in folder.problems()["2.md"]
    assert "outside the task folder" in folder.says("archive", 1, status=1)


@pytest.mark.parametrize(
    "text",
    [
        "# Job\n\n## Status\n\nBlocked\n\n## Goal\n",
        "# Job\n\n| Field | Value |\n|---|---|\n| **Status** | Blocked |\n",
        "---\nid: 1\n---\n# Job\n\n**Status**: Blocked\n",
    ],
)
def test_a_status_elsewhere_in_the_file(folder, text):
    folder.write("1.md", text)
    assert folder.json("show", 1)["task"]["status"] == "blocked"
    folder.says("done", 1)
    assert folder.read("1.md") == text.replace("Blocked", "Done")
    folder.says("status", 1, "pending")
    assert folder.json("pick", 1, "--as", "ann")["task"]["assignee"] == "ann"
