import textwrap

import pytest


def ours(issue):
    return [comment for comment in issue.comments if comment.author.login.endswith("[bot]")]


@pytest.mark.parametrize(
    "body",
    [
        "/Classify  Product Design \r\n",
        "Thanks!\n\n/classify product_design",
        "@triagist classify product-design",
        "/triagist classify design please",
        "/classify\r\ndesign\r\n\r\nOn Tuesday, triagist wrote:\r\n> **development**",
    ],
)
def test_a_type_decides_at_once_and_is_acknowledged(server, opened, tara, body):
    issue = opened()
    command = tara.comment(issue, body)
    server.settle()

    assert issue.label_names == ["workflow:product-design"]
    assert [reaction.content for reaction in command.reactions] == ["+1"]
    assert len(ours(issue)) == 1


@pytest.mark.parametrize(
    "body",
    [
        "> /extract-issues\n\nthanks",
        "~~~\n/classify research\n~~~",
        "    /classify research",
        "<!-- slow? migrate?\n/classify research -->",
        "/assign",
        "/ask why",
    ],
)
def test_what_is_no_command_of_ours(server, opened, github, tara, body):
    issue = opened()
    github.calls.clear()
    tara.comment(issue, body)
    server.settle()

    assert github.writes == []


@pytest.mark.parametrize("body", ["/classify research", "/clasify", "/triagist help"])
def test_a_passer_by_causes_no_write(server, opened, github, body):
    issue = opened()
    github.calls.clear()
    github.user("passer-by").comment(issue, body)
    github.bot("other").comment(issue, body)
    server.settle()

    assert github.writes == []


def test_accept(server, opened, tara):
    issue = opened("Search is slow on large shops")
    tara.comment(issue, "/classify accept")
    server.settle()

    assert issue.label_names == ["workflow:performance"]


def test_more_context_classifies_again_in_the_same_comment(server, opened, sam):
    issue = opened("The checkout page shows the old logo")
    sam.comment(issue, "/classify we should migrate it\nand switch from Flask, then port to Django")
    server.settle()

    assert issue.label_names == ["workflow:migration"]
    assert len(ours(issue)) == 1


def test_classifying_again_does_not_undo_a_decision(server, opened, tara):
    issue = opened()
    tara.comment(issue, "/classify research")
    again = tara.comment(issue, "/classify")
    server.settle()

    assert issue.label_names == ["workflow:research"]
    assert "decision of tara stands" in issue.comments[-1].body
    assert again.reactions == []


@pytest.mark.parametrize(
    ("body", "hint"), [("/clasify research", "`/classify`"), ("/classify reserch", "`/classify research`")]
)
def test_a_slip_gets_one_line_and_can_be_mended(server, opened, tara, body, hint):
    issue = opened()
    command = tara.comment(issue, body)
    server.settle()
    answer = issue.comments[-1].body.split("\n\n")[0]
    assert hint in answer and "\n" not in answer

    tara.edit_comment(command, "/classify research")
    server.settle()

    assert issue.label_names == ["workflow:research"]


def test_the_answer_to_a_slip_goes_when_the_slip_is_deleted(server, opened, tara):
    issue = opened()
    command = tara.comment(issue, "/clasify research")
    server.settle()
    tara.delete_comment(command)
    server.settle()

    assert len(issue.comments) == 1


@pytest.mark.parametrize("first", ["classify research", "/classify migration"])
def test_an_edit_that_adds_the_command_or_changes_its_type_counts(server, opened, tara, first):
    issue = opened()
    command = tara.comment(issue, first)
    server.settle()
    tara.edit_comment(command, "/classify research")
    server.settle()

    assert issue.label_names == ["workflow:research"]


def test_mending_a_remark_does_not_bring_an_old_decision_back(server, opened, tara, maya):
    issue = opened()
    command = tara.comment(issue, "/classify research, becuase")
    maya.comment(issue, "/classify migration")
    server.settle()
    tara.edit_comment(command, "/classify research, because")
    server.settle()

    assert issue.label_names == ["workflow:migration"]


@pytest.mark.parametrize("body", ["/triagist help", "@Triagist help!"])
def test_help_lists_the_commands_and_does_not_answer_itself(server, opened, sam, body):
    issue = opened()
    sam.comment(issue, body)
    server.settle()

    assert len(ours(issue)) == 2
    assert "`/classify accept`" in issue.comments[-1].body


def test_editing_a_command_does_not_run_it_again(server, opened, github, sam):
    issue = opened()
    command = sam.comment(issue, "/triagist help\n\nplaese")
    server.settle()
    github.calls.clear()
    sam.edit_comment(command, "/triagist help\n\nplease")
    server.settle()

    assert github.writes == []


@pytest.mark.parametrize("reverse", [False, True])
def test_opening_and_a_command_together_give_one_comment(server, github, repo, sam, reverse):
    github.webhooks.concurrency = 4
    with github.webhooks.held() as held:
        issue = sam.open_issue(repo, "Fix crash: error and exception on save")
        sam.comment(issue, "/classify")
        if reverse:
            held.reverse()
    server.settle()

    assert len(ours(issue)) == 1


def test_a_flood_is_cut_off_and_told_once(server, opened, sam):
    issue = opened()
    for _ in range(15):
        sam.comment(issue, "/triagist help")
    server.settle()

    assert len(ours(issue)) == 1 + 10 + 1
    assert "too many commands" in ours(issue)[-1].body


def test_a_command_that_fails_for_good_is_told_once(server, opened, github, tara):
    issue = opened()
    github.faults.add("POST", "/labels$", status=403, message="Resource not accessible by integration", times=None)
    tara.comment(issue, "/classify research")
    server.settle()

    [told] = [comment for comment in ours(issue) if "failed" in comment.body]
    assert "Resource not accessible by integration" in told.body


@pytest.mark.parametrize("answer", ["/api/stats is too slow", "{quoted}\n\nMake it faster"])
def test_the_authors_answer_to_our_question_classifies_again(server, opened, new_repo, sam, answer):
    issue = opened("Work on dashboard", "", repo=new_repo())
    assert issue.label_names == ["workflow:unconfirmed"]
    assert "dashboard" in issue.comments[0].body.split("<details>")[0]

    sam.comment(issue, answer.format(quoted=textwrap.indent(issue.comments[0].body.split("\n\n")[0], "> ")))
    server.settle()

    assert "**performance**" in issue.comments[0].body
