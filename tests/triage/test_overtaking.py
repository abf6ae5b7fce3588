"""Decisions that cross each other, or our own writes, on their way."""

import pytest

SLOW = "Optimize slow search: latency bottleneck"


def test_of_two_labels_added_within_a_second_the_later_stands(server, opened, github, maya):
    issue = opened()
    with github.webhooks.held() as held:
        maya.add_label(issue, "workflow:migration")
        maya.add_label(issue, "workflow:research")
        held.reverse()
    server.settle()

    assert issue.label_names == ["workflow:research"]


def test_a_label_added_and_removed_within_a_second_stays_off(server, opened, github, maya):
    issue = opened()
    with github.webhooks.held() as held:
        maya.add_label(issue, "workflow:migration")
        maya.remove_label(issue, "workflow:migration")
        held.reverse()
    server.settle()

    assert issue.label_names == []


def test_an_unpolled_reaction_is_for_what_was_shown_and_outranks_the_author(server, opened, stop_polling, sam, tara):
    issue = opened()
    stop_polling()
    tara.react(issue.comments[0], "+1")
    sam.comment(issue, "/classify research")
    server.settle()

    assert issue.label_names == ["workflow:development"]


def test_accepting_means_the_type_shown_even_if_an_edit_overtakes_the_command(server, opened, github, sam, tara):
    issue = opened()
    with github.webhooks.held() as held:
        tara.comment(issue, "/classify accept")
        github.advance(2)
        sam.edit_issue(issue, title=SLOW)
        held.reverse()
    server.settle()

    assert issue.label_names == ["workflow:development"]


def test_accepting_means_the_type_shown_even_if_the_author_overtakes_the_command(server, opened, github, sam, tara):
    issue = opened()
    with github.webhooks.held() as held:
        tara.comment(issue, "/classify accept")
        github.advance(2)
        sam.comment(issue, "/classify research")
        held.reverse()
    server.settle()

    assert issue.label_names == ["workflow:development"]


def test_an_unpolled_approval_of_a_list_is_not_lost_to_a_later_command(server, opened, stop_polling, sam, tara, maya):
    issue = opened()
    sam.comment(issue, "/extract-issues\n- Add a search box\n- Document the backup procedure")
    server.settle()
    stop_polling()
    tara.react(issue.comments[-1], "+1")
    maya.comment(issue, "/extract-issues create 1")
    server.settle()

    assert len(issue.sub_issues) == 2


def test_a_reaction_to_an_edit_whose_answer_was_lost_is_for_the_new_proposal(server, opened, github, sam, tara):
    issue = opened()

    def accept():
        github.advance(2)
        tara.react(issue.comments[0], "+1")

    github.faults.add("PATCH", "/issues/comments/", status=502, after=True, action=accept, times=1)
    sam.edit_issue(issue, title=SLOW)
    github.wait_until(lambda: "accepted by tara" in issue.comments[0].body)
    server.settle()

    assert issue.label_names == ["workflow:performance"]


def test_a_list_can_be_approved_before_we_know_that_it_was_posted(server, opened, github, sam, tara):
    issue = opened()

    def approve():
        tara.comment(issue, "/extract-issues create 1")
        github.webhooks.wait()

    github.faults.add("POST", "/comments$", status=502, after=True, action=approve, times=1)
    sam.comment(issue, "/extract-issues\n- Add a search box\n- Document the backup procedure")
    server.settle()

    assert len(issue.sub_issues) == 1


def test_an_unpolled_approval_of_nothing_does_not_void_a_later_command(server, opened, stop_polling, sam, maya):
    issue = opened()
    sam.comment(issue, "/extract-issues\n- Add a search box")
    server.settle()
    maya.tick(issue.comments[-1], "search box", checked=False)
    server.settle()
    stop_polling()
    maya.react(issue.comments[-1], "+1")
    maya.comment(issue, "/extract-issues create 1")
    server.settle()

    assert len(issue.sub_issues) == 1


@pytest.mark.parametrize("seconds", [0, 2])
def test_a_reaction_during_our_edit_is_for_the_words_that_were_shown(server, opened, github, sam, maya, seconds):
    issue = opened()

    def accept():
        maya.react(issue.comments[0], "+1")
        github.advance(seconds)

    github.faults.add("PATCH", "/issues/comments/", status=None, action=accept, times=1)
    sam.edit_issue(issue, title=SLOW)
    server.settle()

    assert issue.label_names == ["workflow:development"]
    assert "accepted by maya" in issue.comments[0].body
    assert "Fix crash" in issue.repository.pulls[0].body
