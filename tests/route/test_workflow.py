"""The workflow in the docs is what people copy, so it is linted and its shell steps are run."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from bot.classify.result import WORKFLOWS

PAGE = (Path(__file__).parents[2] / "docs" / "hand-off.md").read_text(encoding="utf-8")
SOURCE = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[-1]
WORKFLOW = yaml.load(SOURCE, yaml.BaseLoader)
STEPS = WORKFLOW["jobs"]["work"]["steps"]

# Like GitHub, it creates each ref once.
GH = """#!/bin/sh
[ -z "$OUTAGE" ] || { echo "gh: Server Error (HTTP 502)" >&2; exit 1; }
mkdir "${4##*/}" 2>/dev/null || { echo "gh: Reference already exists (HTTP 422)" >&2; exit 1; }
"""


def needs(program):
    return pytest.mark.skipif(not shutil.which(program) and os.environ.get("CI") != "true", reason=f"needs {program}")


def run_step(step, folder, **environment):
    variables = {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}", **environment}
    return subprocess.run(["bash", "-e", "-c", step["run"]], cwd=folder, env=variables, capture_output=True).returncode


@needs("actionlint")
def test_it_passes_actionlint():
    result = subprocess.run(["actionlint", "-"], input=SOURCE, text=True, capture_output=True)
    assert result.returncode == 0, result.stdout


def test_it_hears_every_type_and_interpolates_only_checked_values():
    assert WORKFLOW["on"]["repository_dispatch"]["types"] == [f"triagist-{name}" for name in WORKFLOWS]
    assert WORKFLOW["permissions"] == {}
    assert not any("${{" in step.get("run", "") for step in STEPS)
    assert set(re.findall(r"event\.client_payload\.([\w.]+)", SOURCE)) == {"id", "route.model"}
    assert all(step["if"] == "steps.claim.outputs.go" for step in STEPS[1:])


@needs("bash")
def test_a_resend_is_dropped_but_an_outage_fails_the_run(tmp_path):
    (tmp_path / "gh").write_text(GH)
    (tmp_path / "gh").chmod(0o755)
    output = tmp_path / "output"

    def claim(name, attempt="1", **more):
        output.write_text("")
        status = run_step(STEPS[0], tmp_path, ID=name, GITHUB_RUN_ATTEMPT=attempt, GITHUB_OUTPUT=str(output), **more)
        return status, output.read_text()

    assert claim("a1") == (0, "go=true\n")
    assert claim("a1") == (0, "")
    assert claim("a1", attempt="2") == (0, "go=true\n")
    assert claim("b2", OUTAGE="yes") == (1, "")


@needs("jq")
def test_the_task_reaches_the_agent_as_a_file(tmp_path):
    payload = {"text": "Prices show as $(total) and `sum`"}
    (tmp_path / ".git" / "info").mkdir(parents=True)
    (tmp_path / "event").write_text(json.dumps({"client_payload": payload}))
    assert run_step(STEPS[2], tmp_path, GITHUB_EVENT_PATH="event") == 0
    assert json.loads((tmp_path / ".triagist-task.json").read_text()) == payload
