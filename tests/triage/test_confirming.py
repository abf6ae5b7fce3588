import re

import pytest
import yaml

MEDIUM = "Search is slow on large shops"
LOW = "The checkout page shows the old logo"


def visible(comment):
    return [line for line in comment.body.split("<details>")[0].splitlines() if line]


def record(comment):
    return yaml.safe_load(re.search(r"(`{3,})yaml\n(.*)\n\1", comment.body, re.DOTALL)[2])["classification"]


def test_a_confident_answer_is_a_label_and_two_lines(opened, repo):
    issue = opened()

    [comment] = issue.comments
    assert issue.label_names == ["workflow:development"]
    first, second = visible(comment)
    assert "**development** · 85% confident · `fix`" in first
    assert "👍" in second and "👎" in second
    assert record(comment)["user_interaction"]["confirmation_level"] == "high"


def test_labels_get_a_colour_and_a_description(opened, github, repo):
    opened()

    [styled] = [call.json for call in github.calls if call.method == "PATCH" and "/labels/" in call.path]
    assert styled["color"] != "ededed" and styled["description"]


def test_a_warm_issue_costs_two_calls(server, opened, github):
    opened()
    server.settle(within=3)
    github.calls.clear()

    issue = opened("Fix broken export: error and crash")

    calls = [call.path.split(f"/issues/{issue.number}/")[-1] for call in github.calls if "graphql" not in call.path]
    assert sorted(calls) == ["comments", "labels"]


def test_a_medium_answer_marks_its_guess_and_thumbs_up_accepts_it(opened, polled, tara):
    issue = opened(MEDIUM)
    assert issue.label_names == ["workflow:unconfirmed"]
    assert "🚀 **performance** (our guess)" in issue.comments[0].body

    tara.react(issue.comments[0], "+1")
    polled()

    assert issue.label_names == ["workflow:performance"]
    assert visible(issue.comments[0]) == ["✅ **performance**, accepted by tara."]
    assert record(issue.comments[0])["user_interaction"]["user_confirmed"] is True


def test_a_low_answer_has_no_guess_to_accept(opened, polled, tara):
    issue = opened(LOW)
    tara.react(issue.comments[0], "+1")
    polled()

    assert issue.label_names == ["workflow:unconfirmed"]
    assert "our guess" not in issue.comments[0].body


@pytest.mark.parametrize(
    ("content", "workflow"),
    [
        ("hooray", "development"),
        ("rocket", "performance"),
        ("laugh", "migration"),
        ("confused", "research"),
        ("heart", "product-design"),
    ],
)
def test_the_chooser(opened, polled, sam, content, workflow):
    issue = opened(LOW)
    sam.react(issue.comments[0], content)
    polled()

    assert issue.label_names == [f"workflow:{workflow}"]


def test_thumbs_down_takes_the_label_off_and_shows_the_chooser(opened, polled, tara):
    issue = opened()
    tara.react(issue.comments[0], "-1")
    polled()
    assert issue.label_names == ["workflow:unconfirmed"]
    assert "😕 research" in issue.comments[0].body

    tara.react(issue.comments[0], "confused")
    polled()

    [comment] = issue.comments
    assert issue.label_names == ["workflow:research"]
    assert visible(comment) == ["✅ **research**, chosen by tara (was development)."]
    assert record(comment)["user_interaction"]["original_classification"] == "development"


@pytest.mark.parametrize("order", [("-1", "rocket"), ("rocket", "-1")])
def test_a_type_counts_together_with_the_same_persons_thumbs_down(opened, polled, tara, order):
    issue = opened()
    for content in order:
        tara.react(issue.comments[0], content)
    polled()

    assert issue.label_names == ["workflow:performance"]


def test_a_heart_does_not_become_a_choice_when_someone_else_objects(opened, polled, maya, tara):
    issue = opened()
    maya.react(issue.comments[0], "heart")
    polled()
    tara.react(issue.comments[0], "-1")
    polled()
    tara.react(issue.comments[0], "eyes")
    polled()

    assert issue.label_names == ["workflow:unconfirmed"]


@pytest.mark.parametrize(("who", "content"), [("passer-by", "-1"), ("maya", "eyes"), ("maya", "heart")])
def test_reactions_that_mean_nothing(opened, polled, github, who, content):
    issue = opened()
    github.calls.clear()
    github.user(who).react(issue.comments[0], content)
    polled()

    assert github.writes == []


def test_the_author_decides_until_a_maintainer_has(server, opened, polled, sam, tara):
    issue = opened(LOW)
    sam.react(issue.comments[0], "rocket")
    polled()
    tara.comment(issue, "/classify migration")
    sam.comment(issue, "/classify research")
    server.settle()

    assert issue.label_names == ["workflow:migration"]
    assert "maintainer has decided" in issue.comments[-1].body


def test_a_custom_role_based_on_triage_may_decide(opened, polled, github, repo):
    issue = opened(LOW)
    github.member(repo, "support", "support-desk", base="triage").react(issue.comments[0], "laugh")
    polled()

    assert issue.label_names == ["workflow:migration"]


def test_an_undecided_issue_is_classified_again_when_edited(server, opened, sam):
    issue = opened(LOW)
    sam.edit_issue(issue, title="Optimize slow search: latency bottleneck")
    server.settle()

    assert issue.label_names == ["workflow:performance"]
    assert len(issue.comments) == 1


def test_older_reactions_do_not_count_for_a_new_proposal(server, opened, polled, sam, tara, maya):
    issue = opened(LOW)
    tara.react(issue.comments[0], "+1")
    sam.edit_issue(issue, title=MEDIUM)
    server.settle()
    maya.react(issue.comments[0], "eyes")
    polled()

    assert issue.label_names == ["workflow:unconfirmed"]
    assert "(our guess)" in issue.comments[0].body


def test_a_reaction_holds_for_the_text_that_was_seen(server, opened, stop_polling, sam, tara):
    issue = opened()
    stop_polling()
    tara.react(issue.comments[0], "+1")
    sam.edit_issue(issue, title="Optimize slow search: latency bottleneck")
    server.settle()

    assert issue.label_names == ["workflow:development"]
    assert record(issue.comments[0])["issue_source"]["title"].startswith("Fix crash")


def test_a_reaction_just_before_closing_counts(server, opened, stop_polling, tara):
    issue = opened(MEDIUM)
    stop_polling()
    tara.react(issue.comments[0], "+1")
    tara.close(issue)
    server.settle()

    assert issue.label_names == ["workflow:performance"]


def test_a_title_is_shown_as_text(opened):
    issue = opened("Fix --> </details> | ``` Closes #1 @maya crash error")

    outside_code = re.sub(r"(`{4,})yaml\n.*?\n\1", "", issue.comments[0].body, flags=re.DOTALL)
    assert outside_code.count("</details>") == 1
    assert "#1" not in outside_code and "@maya" not in outside_code
    assert record(issue.comments[0])["issue_source"]["title"] == issue.title
