import pytest

from bot.classify.classifier import classify
from bot.classify.result import Evidence
from bot.text.reading import read_issue


@pytest.mark.parametrize("rules", [False, True])
@pytest.mark.parametrize(
    ("title", "body", "parts"),
    [
        ("Fix login bug and add 2FA", None, ("Fix login bug", "Add 2FA")),
        (
            "[web] fix the footer, speed up search & upgrade Vue",
            None,
            ("Fix the footer", "Speed up search", "Upgrade Vue"),
        ),
        ("Fix the footer. Also add dark mode.", None, ("Fix the footer", "Add dark mode")),
        ("Login crashes and we also need to add 2FA", None, ("Login crashes", "Add 2FA")),
        ("Migrate to Postgres, then speed up search", None, ("Migrate to Postgres", "Speed up search")),
        ("A few things", "1. Fix the footer\n2. Add dark mode", ("Fix the footer", "Add dark mode")),
        ("Fix the footer", "It overlaps. Separately, add dark mode.", ("Fix the footer", "Add dark mode")),
    ],
)
def test_separate_tasks_are_listed(title, body, parts, rules):
    result = classify(read_issue(title, body), rules=rules)
    assert (result.special_case, result.parts) == ("compound", parts)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Crash on save", "1. Create a project\n2. Add a file\n3. Remove the folder"),
        ("Several issues", "Steps to reproduce:\n1. Create a project\n2. Add a file"),
        ("Add dark mode", "- Add a toggle\n- Update the palette"),
        ("Investigate and fix slow startup", None),
        ("Fix the crash and add a regression test", None),
        ("Add a cache and document it", None),
        ("Add a way to create users and remove groups", None),
        ("Remove the old parser and add a new parser", None),
        ("Upgrade Django and fix deprecation warnings", None),
        ("Add import and export", None),
        ("Crash", None),
        ("Work on performance", None),
        ("Dark mode", None),
        ("Dashboard", "The chart on the right shows last week instead of this week."),
    ],
)
def test_one_clear_task_is_left_in_peace(title, body):
    assert classify(read_issue(title, body)).special_case is None


@pytest.mark.parametrize(
    ("title", "case", "asked"),
    [
        ("Work on dashboard", "vague", "with the dashboard?"),
        ("Checkout stuff", "vague", "with the checkout?"),
        ("Fix it", "vague", "which part"),
        ("", "vague", "which part"),
        ("Work on the database", "unclear", "the database"),
        ("LOOK AT THE API.", "unclear", "the API"),
    ],
)
def test_a_subject_without_work_gets_a_question(title, case, asked):
    result = classify(read_issue(title, "### Description\n_No response_"))
    assert (result.special_case, result.level()) == (case, "low")
    assert asked in result.question
    assert result.options


@pytest.mark.parametrize("title", ["Work on dashboard", "Work on the database"])
@pytest.mark.parametrize(
    ("answer", "task_type"),
    [
        ("It crashes", "development"),
        ("The queries are slow", "performance"),
        ("We want to migrate to Postgres", "migration"),
        ("Document the schema", "research"),
    ],
)
def test_an_answer_settles_it(title, answer, task_type):
    result = classify(read_issue(title, answer))
    assert (result.special_case, result.task_type) == (None, task_type)


@pytest.mark.parametrize("title", ["Work on dashboard", "Work on the database"])
def test_every_suggested_answer_is_understood(title):
    for option in classify(read_issue(title, None)).options:
        assert classify(read_issue(title, option)).special_case is None


def test_a_label_that_names_the_work_spares_the_question():
    assert classify(read_issue("Work on dashboard", None), Evidence(labels=("performance",))).special_case is None


def test_a_sentence_in_a_script_without_spaces_is_not_one_vague_word():
    assert classify(read_issue("保存时崩溃", None)).question is None
