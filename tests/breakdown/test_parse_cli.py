import json
import os
import pty
import subprocess
import sys

import pytest
from click.testing import CliRunner

from bot.cli.main import main

TEXT = "## Tasks\n- Create the wishlist model\n- Add a wishlist endpoint\n  - It answers 404 for an unknown product\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    (tmp_path / ".git").mkdir()
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/prd.md").write_text(TEXT)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def task(*arguments, **more):
    return CliRunner().invoke(main, ["task", *arguments], **more)


def test_without_approval_the_plan_and_the_folder_are_only_shown(project):
    result = task("parse", "docs/prd.md")
    assert "2. Add a wishlist endpoint" in result.output
    assert "--yes to write these tasks to .claude/tasks" in result.output
    assert json.loads(task("parse", "docs/prd.md", "--format", "json").output)["written"] is False
    assert not (project / ".claude").exists()


@pytest.mark.parametrize(("answer", "files"), [(b"y\n", 2), (b"\n", 0)])
def test_a_terminal_is_asked(project, answer, files):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    subprocess.run([sys.executable, "-m", "bot", "task", "parse", "docs/prd.md"], stdin=terminal, check=True)
    os.close(keyboard)
    os.close(terminal)
    assert len(list(project.glob(".claude/tasks/*.md"))) == files


def test_the_written_plan_passes_check_and_follows_the_tasks_that_exist(project):
    task("add", "Fix the logo", "--dir", "plans")
    result = json.loads(task("parse", "docs/prd.md", "--yes", "--dir", "plans", "--format", "json").output)
    assert [(each["id"], each["dependencies"]) for each in result["tasks"]] == [(2, []), (3, [2])]
    assert "- [ ] It answers 404" in (project / "plans" / result["tasks"][1]["file"]).read_text()
    assert task("check", "--dir", "plans").exit_code == 0


def test_a_second_run_from_elsewhere_adds_only_what_is_new(project, monkeypatch):
    task("parse", "docs/prd.md", "--yes")
    (project / "docs/prd.md").write_text(TEXT + "- Document the wishlist\n")
    monkeypatch.chdir(project / "docs")
    assert "Wrote 1 task file " in task("parse", "prd.md", "--yes").output
    assert len(list(project.glob(".claude/tasks/*.md"))) == 3


def test_standard_input_and_control_characters():
    output = task("parse", input="Add a \x1b]0;x\x07search box.").output
    assert "search box" in output
    assert "\x1b" not in output


@pytest.mark.parametrize(("content", "cause"), [(b"Thanks. It was nice.", "no work"), (TEXT.encode("utf-16"), "UTF-8")])
def test_bad_input_names_its_cause(project, content, cause):
    (project / "bad.md").write_bytes(content)
    result = task("parse", "bad.md", "--yes")
    assert result.exit_code == 1
    assert cause in result.output


@pytest.mark.parametrize(("config", "has_route"), [("", True), ("routing: {enabled: false}", False)])
def test_written_tasks_have_a_route_unless_routing_is_off(tmp_path, config, has_route):
    (tmp_path / ".github").mkdir()
    (tmp_path / ".github/triagist.yml").write_text(config)
    result = CliRunner().invoke(main, ["task", "parse", "--yes", "--dir", str(tmp_path / "tasks")], input="Add search.")
    assert result.exit_code == 0, result.output
    assert ("\nroute: {agent: " in (tmp_path / "tasks/1-add-search.md").read_text()) == has_route
