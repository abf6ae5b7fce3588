"""Task files in the styles of other tools and of people who write no front matter."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.tasks.reading import read_entry


@pytest.mark.parametrize(
    "fields",
    [
        "## Metadata\n- **Status**: Blocked\n- **Priority**: P1 - High\n- **Depends on**: T001, T002\n",
        "> **Status:** Blocked\n> **Priority:** 🔴 High\n> **Depends on:** [Task 1](1.md), [Task 2](2.md)\n",
        "| Field | Value |\n|---|---|\n| **Status** | Blocked |\n| Priority | High |\n| Dependencies | 1, 2 |\n",
        "**Status:** Blocked  **Priority:** high  **Dependencies:** 1 ✓, 2 ✓\n",
        "**Status:** Blocked · **Priority:** high · **Prerequisites:** Tasks 1-2\n",
        "**Priority:** high | **Status:** Blocked | **Depends on:** TASK-001 through TASK-002\n",
        "## Status: Blocked\n\n## Priority: High\n\n## Dependencies\n- Task 001 (the API)\n- [ ] Task 2: Tokens\n"
        "- Python 3.11\n- Task 9 (optional)\n\n**Blocks**\n- Task 8\n",
    ],
)
def test_fields_in_markdown_are_read_and_updated_in_place(folder, fields):
    text = f"# T003: Job\n\n{fields}\n## Goal\nStatus: 404\n"
    folder.write("003-job.md", text)
    before = folder.json("show", 3)["task"]
    assert [before[key] for key in ("name", "status", "priority", "dependencies")] == ["Job", "blocked", "high", [1, 2]]
    folder.says("done", 3)
    assert folder.read("003-job.md") == text.replace("Blocked", "Done")
    folder.says("status", 3, "pending")
    assert folder.json("pick", 3, "--as", "ann")["task"]["assignee"] == "ann"


def test_releasing_a_task_keeps_the_fields_on_the_assignees_line(folder):
    folder.write("1.md", "# Job\n\n**Status:** In Progress | **Assignee:** ann | **Priority:** high\n")
    task = folder.json("status", 1, "pending")["task"]
    assert (task["status"], task["assignee"], task["priority"]) == ("pending", None, "high")


@pytest.mark.parametrize(
    ("written", "status"),
    [
        ("Completed on 2025-03-04", "done"),
        ("Done ✅ 2025-02-01", "done"),
        ("[x] Done", "done"),
        ("Blocked by task 3", "blocked"),
        ("⏸️ On Hold", "blocked"),
        ("Not done", "pending"),
        ("[ ] Not started", "pending"),
    ],
)
def test_a_status_with_its_circumstances(written, status):
    assert read_entry("1.md", f"# Job\n\n**Status**: {written}\n").task.status == status


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# Job\n\n## Status\n- [ ] Not started\n- [x] In progress\n", "unknown status"),
        ("# Job\n\n**Status**: [ ] Done\n", "unknown status"),
        ("# Job\n\n## Status\n\nApproved\n", "unknown status"),
        ('+++\nstatus = "done"\n+++\n', "TOML"),
        ("# Job\n```yaml\nid: 1\nstatus: done\n```\n", "code block"),
        ("---\nname: Fix: the login\n---\n", "in quotes"),
    ],
)
def test_a_status_that_is_not_understood_is_not_taken_for_pending(text, cause):
    assert cause in read_entry("1.md", text).problem


def test_other_front_matter(folder):
    folder.write("00-overview.md", "# Overview\n")
    folder.write("1.md", "---\ncompleted: true\n---\n")
    folder.write("2.md", "---\ndependencies:\n  - id: 1\n---\n## Dependencies\n- Task 7\n")
    folder.write("3.md", "---\ndependencies: None - can start now\n---\n")
    listing = folder.json("list")
    assert [(task["status"], task["dependencies"]) for task in listing["tasks"]] == [
        ("done", []),
        ("pending", [1]),
        ("pending", []),
    ]
    assert (listing["problems"], listing["skipped"]) == ([], ["00-overview.md"])


def test_ids_that_are_words_or_have_a_letter(folder):
    folder.write("db.md", "---\nid: setup-db\nstatus: open\n---\n")
    folder.write("login.md", "---\nid: add-login\nstatus: open\npriority: high\ndepends_on: [setup-db]\n---\n")
    folder.write("011a-part.md", "# Part\n**Status**: done\n")
    folder.write("3d-maps.md", "# Notes\n")
    assert folder.json("done", "setup-db")["next"]["id"] == "add-login"
    assert folder.json("show", "011a")["task"]["id"] == "11a"
    assert folder.json("add", "More")["task"]["id"] == 12
    assert folder.json("check") == {"ok": True, "problems": [], "skipped": ["3d-maps.md"]}


def test_prefixes_tell_tasks_apart_only_where_they_must(folder):
    folder.write("AUTH-001.md", "# Log in\n**Status**: open\n")
    assert folder.json("show", "AUTH-001")["task"]["id"] == 1
    folder.write("UI-001.md", "---\nid: UI-001\nstatus: open\npriority: high\ndepends_on: [AUTH-001]\n---\n")
    assert folder.json("check")["ok"]
    assert folder.json("done", "AUTH-001")["next"]["id"] == "ui-1"
    assert folder.json("add", "More")["task"]["id"] == 2


PIECES = [
    "# ",
    "## ",
    "**",
    "Status",
    "Priority",
    "Dependencies",
    "Metadata",
    ":",
    ": ",
    "\n",
    "\r\n",
    "- ",
    "> ",
    " · ",
    "[x]",
    "[ ]",
    "done",
    "Task 1",
    "-3",
    " ",
]


@given(st.lists(st.sampled_from([*PIECES, "|"]), max_size=30).map("".join))
def test_any_markdown_is_a_task_or_has_a_cause(text):
    entry = read_entry("1.md", text)
    assert entry.task or entry.problem
