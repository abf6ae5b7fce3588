import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from bot.cli.main import main
from bot.route.survey import survey
from bot.route.values import RuleFiles

SPRINT = "tasks/contracts/sprint-state-2026-sprint-{}.md"


def surveyed(files, **rules):
    return survey(files, files, RuleFiles(**rules), "abc", "today")


@pytest.mark.parametrize(
    ("text", "is_there"),
    [
        ("## Data & injection boundary\nNo.", True),
        ("\ufeff# Rules\r\n## 2. DATA AND INJECTION BOUNDARY ##\r\n### One\r\n- No.\r\n", True),
        ("Data & injection boundary\n---\nNo.", True),
        ("## Data & injection boundary\n\n## Next\nText", False),
        ("```\n## Data & injection boundary\nNo.\n```", False),
        ("<!--\n## Data & injection boundary\nNo.\n-->", False),
        ("See the data & injection boundary.", False),
    ],
)
def test_a_required_section_is_a_heading_with_something_under_it(text, is_there):
    gate = surveyed({"AGENTS.md": text}, baseline=("AGENTS.md#Data & injection boundary",)).gate
    assert (gate.refusal is None) == is_there


def test_the_baseline_is_checked_before_the_phase_zero_rules():
    rules = {"baseline": ("rules/rule-gates.md",), "phase_zero": ("rules/risk.md",)}
    first_line = "SAFETY BASELINE INCOMPLETE: rule gates not found at rules/rule-gates.md\n"
    assert surveyed({"rules/rule-gates.md": " \n"}, **rules).gate.refusal.startswith(first_line)
    assert surveyed({"rules/rule-gates.md": "Ask."}, **rules).gate.refusal == "PHASE-ZERO RULE MISSING: rules/risk.md"


def test_agents_are_read_as_their_tools_write_them():
    files = {
        ".claude/agents/a.md": "---\nname: DB Expert\ndescription: Use for SQL. Example: a slow query\n---\nYou are...",
        ".claude/agents/README.md": "# Our agents",
        ".github/agents/docs-bot.agent.md": "---\r\nDescription: >\r\n  Writes\r\n  guides\r\n---\r\n",
    }
    found = [(agent.name, agent.description) for agent in surveyed(files).agents]
    assert found == [("db-expert", "Use for SQL. Example: a slow query"), ("docs-bot", "Writes guides")]


def test_the_goal_is_that_of_the_newest_active_sprint():
    states = {9: "active", 10: "Active", 11: "planned"}
    files = {SPRINT.format(n): f"---\nstatus: {status}\nsprint_goal: Goal {n}\n---" for n, status in states.items()}
    assert surveyed(files).agile.sprint_goal == "Goal 10"


@pytest.mark.parametrize(
    ("front", "is_agile"),
    [("jira_tickets: [A-1]", True), ("jira_tickets: []", False), ("status: done\njira_tickets:\n- A-1", False)],
)
def test_an_active_plan_with_tickets_is_an_agile_signal(front, is_agile):
    assert bool(surveyed({"tasks/plans/260101-pay/plan.md": f"---\n{front}\n---"}).agile.signals) == is_agile


@given(st.text(alphabet="-\n :[]{}&*a'\"#?") | st.text())
def test_no_file_breaks_the_survey(text):
    files = dict.fromkeys([".claude/agents/a.md", SPRINT.format(1), "AGENTS.md"], f"---\n{text}\n---")
    assert surveyed(files, baseline=("AGENTS.md#Security",)).agile.signals == ("sprint contract",)


def test_the_command_follows_a_checkout(tmp_path):
    checkout = tmp_path / "shop"
    (checkout / ".github").mkdir(parents=True)
    (checkout / ".github" / "triagist.yml").write_text("routing: {safety_baseline: RULES.md, models: {trivial: tiny}}")
    environment = {
        "XDG_CACHE_HOME": str(tmp_path),
        "TRACKERS__OURS__TYPE": "jira",
        "TRACKERS__OURS__URL": "http://127.0.0.1:1",
    }

    def answer():
        arguments = ["classify", "Fix typo", "--repo", str(checkout), "--format", "json"]
        return json.loads(CliRunner().invoke(main, arguments, env=environment).stdout)

    refused = answer()
    assert refused["classification"]["task_type"] and refused["routing"]["agent"] is None
    assert "SAFETY BASELINE INCOMPLETE" in refused["routing"]["refused"]
    (checkout / "RULES.md").write_text("Ask first.")
    routing = answer()["routing"]
    assert (routing["model"], routing["agile"]["signals"]) == ("tiny", ["Jira is configured"])
