import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.config.repository import parse_config
from bot.errors import UserError
from bot.render.route import route_line, route_text
from bot.route import model
from bot.route.overrides import read_override
from bot.route.record import routing_record, task_route
from bot.route.roster import build_roster
from bot.route.router import route
from bot.route.rules import FOLDER, load_rules
from bot.route.values import AGENTS, FORCING_FLAGS, Agile, Override, OwnAgent, Policy, Project
from bot.text.reading import read_issue


def routed(title, body="", task_type="development", config="{}", project=None, **options):
    policy = parse_config(f"routing: {config}").routing.policy
    return route(read_issue(title, body), task_type, policy, project or Project(), **options)


@pytest.mark.parametrize(
    ("title", "task_type", "agent"),
    [
        ("Crash when the basket is empty", "development", "developer"),
        ("Design the architecture of the sync service", "product-design", "architect"),
        ("Evaluate three charting libraries", "research", "researcher"),
        ("Mockups for the new basket", "product-design", "ui-ux-designer"),
        ("Reflected XSS in the search box", "development", "security"),
        ("Add unit tests for the basket", "development", "tester"),
        ("Document the export options", "research", "documenter"),
        ("Build the Docker image in CI", "development", "devops"),
        ("Plan the roadmap for next year", "product-design", "planner"),
    ],
)
def test_each_agent_leads_its_own_work(title, task_type, agent):
    found = routed(title, task_type=task_type)
    assert found.agent == agent
    assert found.scores[0].points == sum(clue.points for clue in found.scores[0].clues)
    assert all(clue.words for clue in found.scores[0].clues)


@pytest.mark.parametrize(
    ("title", "flag", "words"),
    [
        ("Refresh token is rejected after a password change", "AUTH", "refresh token"),
        ("Viewers have permission to delete boards", "AUTHZ", "permission"),
        ("Add a foreign key from orders to customers", "DATA_MODEL", "foreign key"),
        ("Write exports to the audit log", "AUDIT_SEC", "audit log"),
        ("Handle Stripe's dispute event", "EXT_SYSTEM", "stripe's"),
        ("Change the response format of the list call", "PUBLIC_CONTRACT", "response format"),
        ("Show a badge on iOS and Android", "CROSS_PLATFORM", "ios and android"),
        ("Refactor the price calculator", "EXISTING_BEHAVIOR", "refactor"),
        ("Speed up the untested tax code", "WEAK_PROOF", "untested"),
    ],
)
def test_each_flag_names_its_words_and_five_force_the_top_tier(title, flag, words):
    found = routed(title)
    assert words.removesuffix("'s") in " ".join(found.flags[flag])
    assert (found.tier_reason.startswith("forced") and found.model == "opus") == (flag in FORCING_FLAGS)


def test_weak_proof_forces_only_when_validation_is_removed():
    assert routed("Remove the postcode validation").tier_reason == "forced by WEAK_PROOF"


@pytest.mark.parametrize(
    "title",
    [
        "Show the author name in Slowpoke",
        "Strip whitespace from names",
        "Core dump on exit",
        "Move the logout link to the sidebar",
        "Not an authentication problem: the total is wrong",
    ],
)
def test_what_only_sounds_risky_raises_nothing(title):
    assert not routed(title).flags


def test_the_body_raises_a_flag_under_a_vague_title():
    assert "AUTH" in routed("Basket", "Reset the password when the session token expires, and log the user out.").flags


def test_a_checklist_that_stands_for_the_description_is_read():
    boxes = "- [ ] Add the Stripe webhook handler\n- [ ] I have checked that my password is right"
    assert list(routed("Basket improvements", boxes).flags) == ["EXT_SYSTEM"]
    assert not routed("Basket improvements", "The rows are in no order. " * 20 + "\n\n" + boxes).flags


def test_writing_about_a_risk_does_not_touch_it():
    assert not routed("Document how OAuth login works", task_type="research").flags


def test_logs_and_hidden_text_raise_nothing():
    assert not routed("Crash on save", "<!-- OAuth login password -->\n```\nStripe webhook: login failed\n```").flags


@pytest.mark.parametrize(
    "title",
    [
        "Fix typo on the login page",
        "FIX TYPOS ON THE LOGIN PAGE",
        "Reword the Stripe payment error",
        "Rename the auth token variable",
    ],
)
def test_scope_outweighs_keywords(title):
    found = routed(title, "It says Pasword instead of password.")
    assert (found.complexity, found.tier, found.model, found.flags, found.depth) == (
        "quick",
        "TRIVIAL",
        "haiku",
        {},
        25,
    )


def test_a_typo_with_consequences_is_not_cosmetic():
    assert "AUTH" in routed("Typo in the password check lets anyone log in").flags


def test_a_change_of_plan_replaces_the_subject():
    found = routed("Fix typo on the login page", "Pasword.\n\nActually, let's replace passwords with passkeys instead")
    assert (found.tier, "AUTH" in found.flags) == ("COMPLEX", True)


def test_context_at_the_end_of_a_long_text_counts():
    assert (
        routed("Tidy the list", "The rows are in no order. " * 200 + "\n\nSecurity task: check it").agent == "security"
    )


@pytest.mark.parametrize(
    ("title", "agent"),
    [
        ("Add a security check to the payment UI", "security"),
        ("The CSS editor has an SQL injection vulnerability", "security"),
        ("Security task: tidy the button layout", "security"),
        ("**docs task:** the deploy script", "documenter"),
        ("Scheduled task: crash on start", "developer"),
    ],
)
def test_the_dominant_concern_leads(title, agent):
    assert routed(title).agent == agent


@pytest.mark.parametrize(
    ("task_type", "agent"),
    [("migration", "developer"), ("research", "researcher"), ("product-design", "ui-ux-designer")],
)
def test_without_evidence_the_type_decides(task_type, agent):
    assert routed("Basket", task_type=task_type).agent == agent


def test_the_tester_supports_code_and_stays_out_of_documentation():
    assert routed("Totals are wrong when a coupon expires during a sale").supporting == ("tester",)
    found = routed("Document how to run the tests", task_type="research")
    assert "tester" not in (*found.supporting, *found.optional)


def test_manifests_and_files_are_evidence():
    files = ["deploy/helm/values.yaml"]
    found = routed("Deploy with Helm", project=Project(manifests=("Dockerfile", "go.mod")), files=files)
    assert [clue.layer for clue in found.scores[0].clues] == [0, 1, 2, 3, 4]


def test_a_file_in_a_risky_place_tips_a_doubtful_flag():
    title = "Token is rejected on retry"
    assert not routed(title, files=["src/lexer/token.py"]).flags
    assert routed(title, files=["src/auth/token.py"]).flags["AUTH"][0] == "src/auth/token.py"


def test_team_mode_needs_the_switch_deep_work_and_two_domains():
    title = "Overhaul the Kubernetes deployment architecture and harden its security across all services"
    found = routed(title, config="{team_mode: true}")
    assert found.team[0] == found.agent and 2 <= len(found.team) <= 3
    assert routing_record(found)["mode"] == "team"
    assert not routed(title).team
    assert not routed("Fix typo in the Docker security docs", config="{team_mode: true}").team


@pytest.mark.parametrize(
    ("title", "task_type", "phase", "skill"),
    [
        ("Evaluate charting libraries", "research", "define", "research"),
        ("Plan the roadmap", "product-design", "plan", "plan"),
        ("Crash on save", "development", "build", "fix"),
        ("Search is slow", "performance", "build", "optimize"),
        ("Add unit tests for the basket", "development", "verify", "test"),
        ("Security audit of the API", "development", "review", "security-review"),
        ("Cut the 2.0 release", "development", "ship", "ship"),
        ("Postmortem for Friday", "development", "reflect", "retro"),
    ],
)
def test_phase_and_skill(title, task_type, phase, skill):
    found = routed(title, task_type=task_type)
    assert (found.phase, found.skill) == (phase, skill)


def test_words_that_ask_for_depth_win():
    assert routed("Compare databases", "Briefly, please.", "research").depth == 25
    assert routed("Fix typo", "Be exhaustive.").depth == 100


def test_a_regulated_domain_is_deep():
    found = routed("Show the FHIR identifier in the list")
    assert (found.domain, found.tier) == ("health", "COMPLEX")
    assert routed("Show the FHIR identifier in the list", config="{domains: {health: {}}}").domain is None


def test_a_repository_has_its_own_tables():
    config = """{models: {Complex: big-1}, skills: {implement: cook}, risk-terms: {data-model: [Ledger-Entry]},
        domains: {safety: {terms: brake}},
        agents: {Developer: {name: Coder}, tester: false, gfx: {terms: [shader, WebGL]}}}"""
    found = routed("Show each ledger entry", config=config)
    assert (found.agent, found.model, found.skill, found.supporting) == ("coder", "big-1", "cook", ())
    assert found.flags == {"DATA_MODEL": ("ledger entry",)}
    assert routed("Show the brake light", config=config).domain == "safety"
    assert routed("Shaders fail to compile", config=config).agent == "gfx"
    assert routed("Add unit tests for the basket", config=config).agent == "coder"


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ("{agents: {developer: false}}", "not removed"),
        ("{agents: {tester: {name: security}}}", "two agents are named security"),
        ("{agents: {dba: {like: wizard}}}", "must be one of developer"),
        ("{models: {complex: 'opus --verbose'}}", "must be one word"),
        ("{risk_terms: {MONEY: [x]}}", "AUTHZ"),
        ("{safety_baseline: ../rules.md}", "inside the repository"),
        ("{hand_off: {when_confirmed: true}}", "enabled: true"),
    ],
)
def test_a_wrong_config_names_its_cause(config, cause):
    with pytest.raises(UserError, match=cause):
        routed("x", config=config)


def test_an_agent_is_picked_from_its_description():
    project = Project(
        agents=(
            OwnAgent("postgres-expert", description="Use for slow queries, indexes and vacuum.", file="pg.md"),
            OwnAgent("test-writer", description="Writes unit tests for React components."),
            OwnAgent("code-reviewer", description="Reviews code after any change. Use proactively."),
        )
    )
    found = routed("Slow query on the orders page", project=project)
    assert (found.agent, found.agent_file) == ("postgres-expert", "pg.md")
    assert routed("Add unit tests for the basket", project=project).agent == "test-writer"
    assert routed("React components crash after a code change", project=project).agent == "developer"


def test_a_maintainer_wins_but_work_under_way_keeps_its_tier():
    title = "Rotate the OAuth secret"
    quick = routed(title, override=Override("devops", quick=True, by="tara"))
    assert (quick.agent, quick.tier, "AUTH" in quick.flags) == ("devops", "TRIVIAL", True)
    assert routed("Fix typo", floor="STANDARD").tier == "STANDARD"


def test_a_jira_key_is_an_agile_signal_and_a_standard_is_not():
    project = Project(agile=Agile(rule_files=("gates.md",)))
    assert routed("Finish SHOP-12", project=project).agile == Agile(("Jira key SHOP-12",), None, ("gates.md",))
    assert routed("UTF-8 breaks, see CVE-2024-1", project=project).agile is None


def override(arguments, earlier=None):
    return read_override(arguments, earlier, "tara", build_roster(Policy(), ()), Policy())


@pytest.mark.parametrize(
    ("arguments", "wanted"),
    [
        ("--quick", Override(quick=True, by="tara")),
        ("—Quick", Override(quick=True, by="tara")),
        ("agent=security tier=complex", Override("security", "COMPLEX", by="tara")),
        ('Tier = Opus, Agent: "UI/UX Designer"', Override("ui-ux-designer", "COMPLEX", by="tara")),
        ("--agent docs", Override("documenter", by="tara")),
        ("Security, complex", Override("security", "COMPLEX", by="tara")),
        ("auto", None),
    ],
)
def test_overrides_as_people_type_them(arguments, wanted):
    assert override(arguments) == wanted


def test_an_override_keeps_what_it_does_not_mention():
    assert override("tier=standard", Override("tester", quick=True)) == Override("tester", "STANDARD", by="tara")


@given(st.lists(st.sampled_from(["agent", "tier", "=", " ", "--", "quick", "tester", "opus", '"', "é"])).map("".join))
def test_any_arguments_give_an_override_or_a_message(arguments):
    try:
        assert override(arguments).agent in (None, *AGENTS)
    except UserError as error:
        assert "`" in str(error)


@given(st.text(), st.text() | st.lists(st.sampled_from(["login ", "a/b.py ", "\n\n", "x task:", "A-1 "])).map("".join))
def test_any_text_gets_a_whole_route(title, body):
    found = routed(title, body)
    assert json.loads(json.dumps(routing_record(found)))["agent"] == task_route(found)["agent"] in AGENTS
    assert found.tier == "COMPLEX" or found.flags.keys().isdisjoint(FORCING_FLAGS)
    assert "\n" not in route_line(found) and found.model in route_text(found)


def test_a_damaged_table_stops_the_start_but_the_advisory_one_does_not(tmp_path):
    folder = shutil.copytree(FOLDER, tmp_path / "tables")
    (folder / "skills.toml").unlink()
    assert load_rules(folder).skills == []
    risks = folder / "risks.toml"
    risks.write_text(risks.read_text(encoding="utf-8").replace("[AUTHZ]", "[OTHER]"), encoding="utf-8")
    with pytest.raises(UserError, match="PHASE-ZERO RULE MISSING: AUTHZ"):
        load_rules(folder)


@pytest.mark.parametrize("cut", [1, model.ROW.size])
def test_weights_that_were_cut_short_are_refused(tmp_path, monkeypatch, cut):
    damaged = tmp_path / "weights.bin"
    damaged.write_bytes(model.WEIGHTS_FILE.read_bytes()[:-cut])
    monkeypatch.setattr(model, "WEIGHTS_FILE", damaged)
    with pytest.raises(UserError, match="PHASE-ZERO RULE MISSING"):
        model.weights.__wrapped__()
