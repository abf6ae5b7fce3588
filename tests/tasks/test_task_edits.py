"""Edits, refinements and merges, on values."""

from datetime import date

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.errors import UserError
from bot.tasks import actions
from bot.tasks.adding import add, link_issue
from bot.tasks.board import Board
from bot.tasks.checklist import read_items
from bot.tasks.from_issue import task_from_issue
from bot.tasks.merging import applied, merge, merge_lines
from bot.tasks.renumbering import clashes, renumbered_side
from bot.tasks.values import NewTask

DAY = date(2030, 1, 2)
LOGIN = NewTask("Add login", criteria=("One", "Two", "Three"), issue=7, quote="Please.", author="ann")
words = st.text(st.characters(categories=["L", "N", "P", "S"]) | st.just(" "), max_size=20)
extras = st.one_of(
    words.map(lambda text: f"# {text}"),
    st.just(""),
    st.sampled_from(["x: [1,   2]", "y: |\n  status: open\n  ---", "z:\n  status: nested # why", "w:", "v: 'é🎉'"]),
)


@given(
    lines=st.lists(extras, max_size=6, unique=True).flatmap(
        lambda lines: st.permutations([*lines, "id: 1", "status:  <STATUS>  # note", "updated: <DAY>"])
    ),
    body=st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), max_size=60),
    mark=st.sampled_from(["", "\ufeff"]),
    newline=st.sampled_from(["\n", "\r\n", "\r"]),
    quote=st.sampled_from(["", "'", '"']),
)
def test_an_update_leaves_all_other_bytes_alone(lines, body, mark, newline, quote):
    template = mark + "\n".join(["---", *lines, "---", ""]).replace("\n", newline)

    def file(status, day):
        return template.replace("<STATUS>", quote + status + quote).replace("<DAY>", quote + day + quote) + body

    change = actions.finish(Board({"1.md": file("pending", "2020-01-01")}), 1, DAY, force=True)
    assert change.after == {"1.md": file("done", "2030-01-02")}


@given(st.lists(st.sampled_from([*"-:[]{}#&*!|>'\"@ \n\t\r1é", "---\n", "id: ", "status: ", "done", "deps: ", "**"])))
def test_any_file_is_read_or_reported_and_any_edit_works_or_is_refused(pieces):
    for lead in ("", "---\n"):
        board = Board({"1.md": lead + "".join(pieces) + "\n" + lead})
        assert board.all_tasks or board.problems
        try:
            change = actions.block(board, 1, "no: key", DAY)
        except UserError:
            continue
        assert board.after(change).get(1).status == "blocked"


@given(name=words.filter(str.strip), text=st.text(max_size=60), items=st.lists(words.filter(str.strip), max_size=3))
def test_a_new_task_reads_back_as_it_was_given(name, text, items):
    new = NewTask(name, text, tuple(items), ("Last",), notes=text, quote=text, tags=tuple(items), route={"why": text})
    board = Board({}).after(add(Board({}), [new], DAY))
    content = board.files[board.get(1).file]
    tidy = list(dict.fromkeys(" ".join(item.split()) for item in items))
    assert [item.text for item in read_items(content)] == [*tidy, "Last"]
    assert list(board.get(1).tags) == tidy
    assert yaml.safe_load(content.split("\n---\n")[0])["name"] == board.get(1).name == " ".join(name.split())


@pytest.mark.parametrize("notes", ["```\nunclosed", "## Acceptance Criteria\n- [ ] smuggled", "<!-- open"])
def test_notes_neither_add_nor_hide_checkboxes(notes):
    (content,) = add(Board({}), [NewTask("A", subtasks=("Real",), notes=notes, quote=notes)], DAY).after.values()
    assert [item.text for item in read_items(content)] == ["Real"]


def started(*new_tasks):
    return Board({}).after(add(Board({}), new_tasks, DAY))


def test_a_breakdown_refines_the_issues_single_task_and_repeats_as_nothing():
    board = started(LOGIN)
    board = board.after(actions.tick(board, 1, "1", DAY))
    plan = [
        NewTask("Add model", "Users", ("One", "Four"), issue=7, priority="high"),
        NewTask("Add form", after=(0,), issue=7),
    ]
    change = add(board, plan, DAY)
    board = board.after(change)
    assert change.ids == (1, 2)
    assert [(task.name, task.priority, task.dependencies) for task in board.tasks] == [
        ("Add model", "medium", ()),
        ("Add form", "medium", (1,)),
    ]
    assert [item.ticked for item in read_items(board.files[board.get(1).file])] == [True, False, False, False]
    assert not add(board, plan, DAY)


def test_refining_extends_a_block_list_in_place():
    text = "---\nid: 1\nname: A\nissue: 7\nlabels:\n  - old # why\nstatus: open\n---\n"
    change = add(Board({"1.md": text}), [NewTask("A", tags=("old", "new"), issue=7)], DAY)
    assert change.after == {"1.md": text.replace("why\n", "why\n  - new\n")}


def test_a_second_decision_updates_only_the_workflow():
    board = started(LOGIN)
    change = link_issue(board, NewTask("Other words", issue=7, workflow="research", priority="high"), DAY)
    task = board.after(change).get(1)
    assert (task.name, task.priority, task.workflow) == ("Add login", "medium", "research")


def test_a_cyclic_batch_is_refused():
    with pytest.raises(UserError, match="wait for each other"):
        started(NewTask("A", after=(1,)), NewTask("B", after=(0,)))


def edit(files, old, new):
    return {path: text.replace(old, new) for path, text in files.items()}


def test_a_persons_edit_wins_field_by_field():
    base = started(LOGIN)
    ours = base.after(actions.pick(base, 1, "bob", DAY))
    ours = ours.after(actions.set_priority(ours, 1, "low", DAY))
    ours = ours.after(actions.tick(ours, 1, "1", DAY))
    theirs = base.files
    for old, new in [("medium", "high"), ("[ ] Two", "[x] Two"), ("pending", "pending # soon"), ("\n", "\r\n")]:
        theirs = edit(theirs, old, new)
    (merged,) = merge(base.files, ours.files, theirs).values()
    (expected,) = theirs.values()
    expected = expected.replace("pending", "in_progress").replace("[ ] One", "[x] One")
    assert merged == expected.replace("issue: 7\r\n", "issue: 7\r\nassignee: bob\r\n")


def test_a_change_follows_a_moved_file_and_spares_a_deleted_or_broken_one():
    base = started(LOGIN)
    change = actions.finish(base, 1, DAY, force=True)
    (text,) = base.files.values()
    assert Board(applied(change, {"later/login.md": text})).get(1).status == "done"
    assert applied(change, {}) == {}
    broken = edit(base.files, "tags: []", "tags: [@x]")
    assert applied(change, broken) == broken


def test_archiving_keeps_a_persons_edit():
    base = started(LOGIN)
    task = Board(applied(actions.archive(base, [1], DAY), edit(base.files, "medium", "high"))).get(1)
    assert (task.archived, task.priority) == (True, "high")


steps = st.sampled_from(
    [
        lambda board: actions.pick(board, 1, "ann", DAY, force=True),
        lambda board: actions.set_status(board, 1, "pending", DAY),
        lambda board: actions.block(board, 1, "later", DAY),
        lambda board: actions.finish(board, 1, DAY, force=True),
        lambda board: actions.archive(board, [1], DAY),
        lambda board: actions.tick(board, 1, "1-2", DAY),
        lambda board: actions.tick(board, 1, "2", DAY, ticked=False),
        lambda board: add(board, [NewTask("Add model", criteria=("Four",), notes="More", issue=7)], DAY),
        lambda board: add(board, [NewTask("Another")], DAY),
    ]
)


@given(st.lists(steps, max_size=8))
def test_replaying_changes_that_were_already_pushed_ends_in_the_same_tasks(chosen):
    changes = [add(Board({}), [LOGIN], DAY)]
    board = Board({}).after(changes[0])
    for step in chosen:
        try:
            changes.append(step(board))
        except UserError:
            continue
        board = board.after(changes[-1])
    files = board.files
    for change in changes:
        files = applied(change, files)
    assert Board(files).all_tasks == board.all_tasks
    assert {path: sorted(text.splitlines()) for path, text in files.items()} == {
        path: sorted(text.splitlines()) for path, text in board.files.items()
    }


texts = st.lists(st.sampled_from(["a\n", "b\n", "c\n", "\n"]), max_size=8).map("".join)


@given(texts, texts)
def test_a_one_sided_edit_merges_cleanly(base, edited):
    assert merge_lines(base, edited, base) == (edited, True)
    assert merge_lines(base, base, edited) == (edited, True)


def test_conflicting_lines_are_told():
    assert merge_lines("a\nb\n", "a\nours\n", "a\ntheirs\n") == ("a\ntheirs\n", False)
    assert merge_lines("a\nb\n", "A\nb\n", "a\nB\n") == ("A\nB\n", True)


def test_renumbering_moves_the_pending_task_with_its_dependents():
    ours = started(NewTask("Use 1 pool"), NewTask("Second", after=(0,))).files
    theirs = started(NewTask("A person's")).files
    assert list(clashes({}, ours, theirs)) == ["1-use-1-pool.md"]
    assert clashes({}, ours, ours) == {}
    board = Board(merge({}, renumbered_side({}, ours, {"1-use-1-pool.md": 3}), theirs))
    assert [(task.file, task.dependencies) for task in board.tasks] == [
        ("1-a-persons.md", ()),
        ("2-second.md", (3,)),
        ("3-use-1-pool.md", ()),
    ]
    assert not board.problems


def test_an_issue_form_becomes_a_task():
    body = (
        "### What happened?\n\nSaving fails\u200b every\U000e0041 time.\n\n### Steps\n\n1. Open it\n2. Save\n\n"
        "### Checks\n\n- [ ] I want to send a fix\n\n### Tasks\n\n- [x] Reproduce\n- [ ] Add a test\n"
    )
    new = task_from_issue("Crash on save", body, "ann", ["bug", "Priority: High"])
    assert (new.description, new.criteria, new.subtasks) == ("Saving fails every time.", (), ("Add a test",))
    assert (new.tags, new.priority) == (("bug",), "high")
    assert "### Steps\n1. Open it\n2. Save\n" in new.quote
