"""What of an issue or a comment reaches a task file."""

from datetime import date

import pytest

from bot.tasks.board import Board
from bot.tasks.commands import execute
from bot.tasks.from_issue import task_from_issue
from bot.tasks.typed import from_sentence, read_command


@pytest.mark.parametrize(
    ("title", "labels", "name"),
    [
        ("[Bug]: Editor crashes when saving", [], "Fix editor crashing when saving"),
        ("Feature request: keyboard shortcuts", [], "Add keyboard shortcuts"),
        ("feat(api): rate limiting", [], "Add rate limiting (api)"),
        ("wallet: add a fee estimate", [], "Add a fee estimate (wallet)"),
        ("Dark mode", ["enhancement"], "Add dark mode"),
        ("Dark mode", [], "Dark mode"),
        ("TypeError: x is undefined", ["bug"], "Fix: TypeError: x is undefined"),
        ("How do I set a proxy?", ["bug"], "How do I set a proxy?"),
        ("Upgrade to React 19 (before the freeze)", [], "Upgrade to React 19 (before the freeze)"),
        ("[Bug]", [], "Fix: [Bug]"),
    ],
)
def test_a_title_becomes_a_verb_and_a_noun_only_where_nothing_is_lost_or_guessed(title, labels, name):
    assert task_from_issue(title, "", "ann", labels).name == name


def test_tags_come_from_labels_and_the_name_once():
    assert task_from_issue("Update the API docs", "", "ann", ["area/docs"]).tags == ("area/docs", "backend")


def test_the_addresses_of_visible_links_and_images_are_kept():
    body = (
        'See [the log](https://a.test/log "secret") and ![secret](https://a.test/1.png).\n\n'
        '<img alt="secret" src="https://a.test/2.png">\n\n'
        '<!-- [secret](https://a.test/secret)\n\n<img src="https://a.test/secret"> -->\n\n'
        "[](https://a.test/secret) [run](javascript:secret) [this](https://a.test/secret%20a%20b%20c%20d)"
    )
    quote = task_from_issue("Crash", body, "ann").quote
    assert quote.endswith(
        "- the log: <https://a.test/log>\n- Image: <https://a.test/1.png>\n- Image: <https://a.test/2.png>"
    )
    assert "secret" not in quote


def test_tables_and_code_keep_their_shape():
    body = "| OS | Fails |\n| --- | --- |\n| Linux | no |\n| Windows | yes |\n\n```\nrun()\n```"
    assert task_from_issue("Crash", body, "ann").quote == body


def test_a_forms_pledges_are_no_subtasks():
    body = "### Checklist\n- [ ] I am willing to submit a PR\n- [ ] I searched the issues\n- [ ] Update the schema"
    assert task_from_issue("Crash", body, "ann").subtasks == ("Update the schema",)


def test_hidden_text_in_an_add_command_stays_out():
    text = "Write\u202e docs <!-- secret -->\nAs in [the plan](https://a.test/plan). <!-- secret -->\n- [ ] Reviewed"
    new = read_command("add", text, "ann", 1).new
    assert (new.name, new.description, new.criteria) == ("Write docs", "As in the plan.", ("Reviewed",))
    assert new.notes == "- the plan: <https://a.test/plan>"


def test_lists_and_further_paragraphs_under_an_add_command_become_notes():
    new = read_command("add", "Write the guide\nFor owners.\n\n1. Buying\n2. Redeeming\n\n- [ ] Reviewed", "ann", 1).new
    assert (new.description, new.notes, new.criteria) == ("For owners.", "1. Buying\n2. Redeeming", ("Reviewed",))


@pytest.mark.parametrize(
    ("sentence", "meaning"),
    [("mark task 3 as done", ("status", "3", "done")), ("please complete task 3", ("done", "3", ""))],
)
def test_sentences_that_finish_a_task(sentence, meaning):
    name, _, text = from_sentence(sentence).partition(" ")
    command = read_command(name, text, "ann", 1)
    assert (command.name, command.target, command.words) == meaning


@pytest.mark.parametrize(("text", "blocked"), [("AUTH-2 no key", 2), ("JIRA-2 must land first", 1)])
def test_an_id_with_a_prefix_is_told_from_the_start_of_a_reason(text, blocked):
    board = Board({"AUTH-1.md": "---\nstatus: open\nissue: 7\n---\n", "AUTH-2.md": "---\nstatus: open\n---\n"})
    assert execute(board, read_command("block", text, "ann", 7), date.min).ids == (blocked,)
