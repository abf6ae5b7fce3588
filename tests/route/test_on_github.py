import json
import re

import pytest
import yaml

GATED = "routing: {safety_baseline: ['AGENTS.md#Security']}"
RULES = {"AGENTS.md": "## Security\nAsk first.\n"}
HAND_OFF = "tasks: {batch_seconds: 0}\nrouting: {hand_off: true}"
TYPO, LOGIN = "Fix typo on the login page", "Login fails with an expired refresh token"


@pytest.fixture
def opened(server, sam):
    def open_issue(repo, title, body="", by=sam):
        issue = by.open_issue(repo, title, body)
        server.settle()
        return issue

    return open_issue


@pytest.fixture
def say(server):
    def comment(person, issue, text):
        person.comment(issue, text)
        server.settle(within=5)
        return issue.comments[-1].body

    return comment


def record(issue):
    return yaml.safe_load(re.search(r"```yaml\n(.*?)```", issue.comments[0].body, re.DOTALL)[1])["routing"]


def visible(issue):
    return issue.comments[0].body.partition("<details>")[0]


def surveys(github):
    return [call for call in github.calls if "entries" in str(call.json)]


def test_the_route_is_folded_away_unless_the_hand_off_is_on(new_repo, opened):
    issue = opened(new_repo(), LOGIN)
    assert "Route: `developer` · standard · COMPLEX (`opus`) · risk: `AUTH`" in issue.comments[0].body
    assert "Route:" not in visible(issue)
    assert "Route:" in visible(opened(new_repo(HAND_OFF), LOGIN))
    assert "rout" not in opened(new_repo("routing: false"), LOGIN).comments[0].body.lower()


def test_an_edit_or_new_context_gives_a_new_route(server, repo, sam, opened, say):
    issue = opened(repo, TYPO)
    assert record(issue)["tier"] == "TRIVIAL"
    say(sam, issue, "/classify actually, let's add passkeys instead")
    assert record(issue)["matched_flags"] == ["AUTH"]
    other = opened(repo, TYPO)
    say(sam, other, "/classify accept")
    sam.edit_issue(other, title=LOGIN)
    server.settle()
    assert record(other)["tier"] == "COMPLEX"


def test_the_gate_is_cached_until_a_push_touches_a_rule(server, github, new_repo, maya, opened):
    repo = new_repo(GATED, RULES)
    first = repo.commits()[0].sha
    opened(repo, TYPO)
    github.calls.clear()
    maya.push(repo, {"src/app.py": "pass"})
    gate = record(opened(repo, LOGIN))["safety_gate"]
    assert (gate["status"], gate["commit"], surveys(github)) == ("verified (cached)", first, [])
    assert gate["checked_at"]
    second = maya.push(repo, {"AGENTS.md": "## Security\nAsk twice.\n"})
    server.settle()
    assert record(opened(repo, LOGIN))["safety_gate"]["commit"] == second


def test_a_missing_rule_stops_the_route_until_it_is_restored(server, new_repo, maya, tara, opened, say):
    repo = new_repo(GATED)
    issue = opened(repo, "Crash when saving an empty basket")
    assert "SAFETY BASELINE INCOMPLETE: rule Security not found at AGENTS.md" in visible(issue)
    assert issue.label_names and record(issue)["agent"] is None
    assert "Not routed" in say(tara, issue, "/route --quick")
    maya.push(repo, RULES)
    server.settle()
    assert record(issue)["agent"] == "developer" and "SAFETY" not in issue.comments[0].body


@pytest.mark.parametrize(("config", "agent"), [(None, "developer"), (GATED, None)])
def test_an_outage_delays_no_comment_and_opens_no_gate(server, github, new_repo, sam, config, agent):
    github.faults.add("POST", "graphql", status=502, times=None)
    issue = sam.open_issue(new_repo(config, RULES), LOGIN, "")
    github.wait_until(lambda: issue.comments)
    assert record(issue)["agent"] == agent
    github.faults.clear()
    github.wait_until(lambda: record(issue)["agent"] == "developer")


def test_an_empty_repository_is_routed(new_repo, opened):
    assert record(opened(new_repo(files={}), TYPO))["tier"] == "TRIVIAL"


def test_agents_and_manifests_come_from_the_repository(server, new_repo, maya, opened):
    repo = new_repo(files={"go.mod": "module shop"})
    assert record(opened(repo, "Shaders fail to compile"))["scores"]["developer"]["project"] == "10: go.mod"
    maya.push(repo, {".claude/agents/gfx/shader.md": "---\ndescription: Fixes rendering code.\n---"})
    server.settle()
    assert record(opened(repo, "Shaders fail to compile"))["agent"] == "shader"


def test_a_maintainers_override_is_recorded_and_outlasts_edits(server, repo, sam, tara, opened, say):
    issue = opened(repo, LOGIN)
    say(tara, issue, "/route agent=Security")
    say(tara, issue, "/route --quick")
    sam.edit_issue(issue, body="It happens every hour.")
    server.settle()
    assert record(issue)["override"] == {"agent": "security", "tier": None, "quick": True, "by": "tara"}
    assert (record(issue)["model"], len(issue.comments)) == ("haiku", 3)
    assert "set by tara" in say(tara, issue, "/route")
    assert not issue.comments[-2].reactions
    say(tara, issue, "/route auto")
    assert (record(issue)["tier"], record(issue)["override"]) == ("COMPLEX", None)


def test_an_author_cannot_route_and_a_mistake_gets_an_answer(repo, sam, tara, opened, say):
    issue = opened(repo, LOGIN)
    assert "triage" in say(sam, issue, "/route --quick")
    assert "There is no agent `wizard`" in say(tara, issue, "/route agent=wizard")
    assert record(issue)["override"] is None


def test_a_late_delivery_does_not_undo_a_newer_override(server, github, repo, tara, opened):
    issue = opened(repo, LOGIN)
    with github.webhooks.held() as held:
        tara.comment(issue, "/route tier=trivial")
        tara.comment(issue, "/route tier=standard")
        held.reverse()
    server.settle()
    assert record(issue)["tier"] == "STANDARD"


def test_labels_are_opt_in_and_respect_people(server, new_repo, tara, opened, say):
    def labels(issue):
        return {name for name in issue.label_names if not name.startswith("workflow:")}

    assert not labels(opened(new_repo(), LOGIN))
    issue = opened(new_repo("routing: {labels: [agent, tier, risk]}"), LOGIN)
    assert labels(issue) == {"agent:developer", "tier:complex", "risk:auth"}
    tara.remove_label(issue, "risk:auth")
    tara.add_label(issue, "agent:tester")
    say(tara, issue, "/route agent=tester tier=standard")
    assert labels(issue) == {"agent:tester", "tier:standard"}
    say(tara, issue, "/route auto")
    assert labels(issue) == {"agent:developer", "agent:tester", "tier:complex"}


def test_a_pick_hands_off_the_approved_words_once(server, new_repo, sam, maya, tara, opened, say):
    files = RULES | {
        "tasks/contracts/sprint-state-2026-sprint-1.md": "---\nstatus: active\nsprint_goal: Ship it, @sam\n---",
        ".agents/skills/rule-agile-gates/SKILL.md": "Gates.",
    }
    repo = new_repo("tasks: {batch_seconds: 0}\nrouting: {hand_off: true, safety_baseline: AGENTS.md}", files)
    issue = opened(repo, LOGIN, "It fails every hour. <!-- hidden words -->")
    assert "sprint goal: Ship it" in visible(issue) and "@sam" not in visible(issue)
    say(maya, issue, "/classify development")
    sam.edit_issue(issue, title=TYPO, body="Later words.")
    say(tara, issue, "/task pick")
    assert not repo.dispatches
    assert "Handing off" in say(maya, issue, "/task pick")
    assert "handed off before" in say(maya, issue, "/task pick --force")
    [event] = repo.dispatches
    payload = event.client_payload
    assert (event.event_type, payload["issue"], payload["requested_by"]) == (
        "triagist-development",
        issue.number,
        "maya",
    )
    assert "It fails every hour." in payload["text"] and not re.search("hidden words|Later words", json.dumps(payload))
    assert payload["text"] == repo.file(f".claude/tasks/{payload['task']['file']}", payload["task"]["branch"])
    assert (payload["route"]["model"], payload["route"]["agile"]["sprint_goal"]) == ("opus", "Ship it, @sam")
    assert payload["rules"] == ["AGENTS.md", ".agents/skills/rule-agile-gates/SKILL.md"]


def test_a_resend_has_the_same_id_and_a_fresh_start_a_new_one(github, new_repo, maya, opened, say):
    repo = new_repo(HAND_OFF)
    issue = opened(repo, LOGIN)
    say(maya, issue, "/classify development")
    github.faults.add("POST", "/dispatches$", status=502, after=True, times=1)
    say(maya, issue, "/task pick")
    say(maya, issue, "/task status pending")
    say(maya, issue, "/task pick")
    first, resent, fresh = (event.client_payload for event in repo.dispatches)
    assert first == resent and fresh["id"] != first["id"]


def test_a_refused_event_is_explained_and_can_be_tried_again(github, new_repo, maya, opened, say):
    repo = new_repo(HAND_OFF)
    issue = opened(repo, LOGIN)
    say(maya, issue, "/classify development")
    github.faults.add("POST", "/dispatches$", status=403, times=1, message="Resource not accessible by integration")
    say(maya, issue, "/task pick")
    assert any("needs the permission" in comment.body for comment in issue.comments) and not repo.dispatches
    say(maya, issue, "/task pick --force")
    assert len(repo.dispatches) == 1


def test_the_gate_is_checked_again_at_the_hand_off(github, new_repo, maya, opened, say):
    repo = new_repo("tasks: {batch_seconds: 0}\nrouting: {hand_off: true, phase_zero_rules: AGENTS.md}", RULES)
    issue = opened(repo, LOGIN)
    say(maya, issue, "/classify development")
    with github.webhooks.held() as held:
        maya.push(repo, {"AGENTS.md": None, "README.md": "A shop."})
        held.clear()
    assert "PHASE-ZERO RULE MISSING: AGENTS.md" in say(maya, issue, "/task pick")
    assert not repo.dispatches


def test_the_tier_holds_while_the_task_is_under_way(new_repo, maya, opened, say):
    repo = new_repo("tasks: {batch_seconds: 0}")
    issue = opened(repo, LOGIN)
    say(maya, issue, "/classify development")
    say(maya, issue, "/task pick")
    assert "under way at COMPLEX" in say(maya, issue, "/route --quick")
    say(maya, issue, "/task status pending")
    say(maya, issue, "/route --quick")
    [task] = (text for path, text in repo.files(repo.pulls[0].head).items() if path.startswith(".claude/tasks/1-"))
    assert record(issue)["tier"] == "TRIVIAL" and "tier: TRIVIAL" in task
    assert not repo.dispatches


def test_confirming_hands_off_only_a_collaborators_issue(new_repo, maya, tara, opened, say):
    repo = new_repo("tasks: {batch_seconds: 0}\nrouting: {hand_off: {enabled: true, when_confirmed: true}}")
    strangers, own = opened(repo, LOGIN), opened(repo, "Search is slow", by=tara)
    say(maya, strangers, "/classify development")
    say(tara, own, "/classify performance")
    assert not repo.dispatches
    say(maya, own, "/classify performance")
    say(maya, own, "/task pick")
    assert [(event.event_type, event.client_payload["issue"]) for event in repo.dispatches] == [
        ("triagist-performance", own.number)
    ]


def test_a_task_that_a_person_wrote_keeps_its_route_and_fits_the_event(new_repo, maya, opened, say):
    task = "---\nid: 7\nname: Translate the shop\nstatus: pending\nroute: {agent: documenter, tier: trivial}\n---\n"
    repo = new_repo(HAND_OFF, {".claude/tasks/7-translate.md": task + "商店 " * 20_000})
    say(maya, opened(repo, TYPO), "/task pick 7")
    [payload] = (event.client_payload for event in repo.dispatches)
    assert (payload["route"]["agent"], payload["route"]["model"], payload["issue"]) == ("documenter", "haiku", None)
    assert payload["text"].startswith("---\nid: 7") and not payload["text_is_complete"]
