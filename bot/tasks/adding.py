"""Writing new task files, and refining a task that exists instead of doubling it."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from bot.errors import UserError
from bot.tasks.actions import combined, edited, naming
from bot.tasks.board import Board
from bot.tasks.checklist import append_to_section, read_items
from bot.tasks.document import Writable, as_yaml, extend_list, parse, set_field
from bot.tasks.values import MAX_FILE_BYTES, MAX_FILES, TOO_MANY_FILES, Change, NewTask, Task, TaskId

MAX_NAME = 256
_SLUG_LENGTH = 50
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f\ud800-\udfff]")


def add(board: Board, new_tasks: Sequence[NewTask], today: date) -> Change:
    """`ids` of the result follow the order of `new_tasks`."""
    new_tasks = [_cleaned(new) for new in new_tasks]
    refined = _existing(board, new_tasks)
    if len(board.files) + len(new_tasks) - len(refined) > MAX_FILES:
        raise UserError(TOO_MANY_FILES)
    fresh = iter(range(board.next_id, board.next_id + len(new_tasks)))
    ids = tuple(refined[place].id if place in refined else next(fresh) for place in range(len(new_tasks)))
    changes = []
    for place, new in enumerate(new_tasks):
        needs = [*(board.get(other).id for other in new.dependencies), *(ids[other] for other in new.after)]
        new = replace(new, dependencies=tuple(dict.fromkeys(needs)))
        if task := refined.get(place):
            changes.append(edited(board, task, _refined(board.files[task.file], task, new), "", today))
        else:
            path = f"{ids[place]}-{slug(new.name)}.md"
            changes.append(Change("", {}, {path: _file(ids[place], new, today)}, (ids[place],)))
    change = combined("Refine" if len(refined) == len(ids) else "Add", changes)
    if any(len(text.encode(errors="replace")) > MAX_FILE_BYTES for text in change.after.values()):
        raise UserError(f"A task file holds at most {MAX_FILE_BYTES // 1000} kB. Shorten the text.")
    after = board.after(change)
    if problem := next((after.entries[path].problem for path in change.after if not after.entries[path].task), None):
        raise UserError(f"That task could not be read again: {problem}.")
    for cycle in after.cycles:
        if cycle not in board.cycles and set(cycle) & set(ids):
            raise UserError(f"That would make {naming(tuple(cycle[:-1]))} wait for each other.")
    return change


def link_issue(board: Board, new: NewTask, today: date) -> Change:
    """Gives an issue its task. If it has tasks already, only what is known about the issue is brought up to date."""
    tasks = board.of_issue(new.issue) if new.issue else []
    if not tasks:
        broken = re.compile(rf"^issue: *{new.issue}\s", re.MULTILINE)
        for path, entry in board.entries.items():
            if entry.problem and broken.search(board.files[path]):
                return Change("", {}, {}, entry.ids[:1])
        return add(board, [new], today)
    if len(tasks) > 1:  # each part of a breakdown has its own route
        new = replace(new, route={})
    return combined(
        "Update", [edited(board, task, _linked(board.files[task.file], task, new), "", today) for task in tasks]
    )


def slug(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    words = "-".join(re.findall(r"[a-z0-9]+", letters.replace("'", "")))
    if len(words) > _SLUG_LENGTH:
        words = words[: _SLUG_LENGTH + 1].rsplit("-", 1)[0]
    return words or "task"


def _existing(board: Board, new_tasks: Sequence[NewTask]) -> dict[int, Task]:
    """The tasks that the batch refines, by place in the batch."""
    known = {
        (task.issue or task.source, task.name.casefold()): task
        for task in board.by_id.values()
        if task.issue or task.source
    }
    found = {}
    for place, new in enumerate(new_tasks):
        if task := known.pop((new.issue or new.source, new.name.casefold()), None):
            found[place] = task
    firsts = {new.issue: place for place, new in reversed(list(enumerate(new_tasks))) if new.issue}
    for issue, place in firsts.items():
        tasks = board.of_issue(issue)
        if len(tasks) == 1 and tasks[0].is_open and tasks[0].id in board.by_id and tasks[0] not in found.values():
            found[place] = tasks[0]
    return found


def _cleaned(new: NewTask) -> NewTask:
    def block(text: str) -> str:
        return _CONTROL.sub("", "\n".join(text.splitlines())).strip("\n")

    def line(text: str) -> str:
        return " ".join(block(text).split())

    def lines(texts: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(line, texts))))

    if not line(new.name):
        raise UserError("A task needs a name.")
    if len(line(new.name)) > MAX_NAME:
        raise UserError(f"A task's name has at most {MAX_NAME} characters. Put the rest in its description.")
    return replace(
        new,
        name=line(new.name),
        description=line(new.description),
        criteria=lines(new.criteria),
        subtasks=lines(new.subtasks),
        tags=lines(new.tags),
        notes=block(new.notes),
        quote=block(new.quote),
        author=line(new.author),
    )


def _file(task_id: TaskId, new: NewTask, today: date) -> str:
    fields: dict[str, Writable] = {
        "id": task_id,
        "name": new.name,
        "description": new.description,
        "priority": new.priority,
        "status": "pending",
        "created": today.isoformat(),
        "updated": today.isoformat(),
        "dependencies": new.dependencies,
        "tags": new.tags,
        **_links(new),
    }
    front = "".join(f"{key}: {as_yaml(value, key in ('name', 'description'))}\n" for key, value in fields.items())
    return _with_body(f"---\n{front}---\n\n# {new.name}\n", new)


def _links(new: NewTask) -> dict[str, Writable]:
    names = ("complexity", "issue", "source", "ticket", "workflow", "route")
    return {name: getattr(new, name) for name in names if getattr(new, name)}


def _linked(text: str, task: Task, new: NewTask) -> str:
    for name, value in _links(new).items():
        if as_yaml(value) != as_yaml(getattr(task, name) or ""):
            text = set_field(text, name, value)
    return text


def _refined(text: str, task: Task, new: NewTask) -> str:
    if task.route and (new.name == task.name or "set_by" in task.route):  # a person may have chosen it
        new = replace(new, route={})
    if new.name != task.name:
        title = parse(text).title()
        if title and title[1].strip() == task.name:
            text = text[: title.start(1)] + new.name + text[title.end(1) :]
        text = set_field(text, "name", new.name)
    if new.description and (new.name != task.name or not task.description):
        text = set_field(text, "description", new.description)
    text = extend_list(text, "tags", [tag for tag in new.tags if tag not in task.tags])
    text = extend_list(text, "dependencies", [other for other in new.dependencies if other not in task.dependencies])
    return _with_body(_linked(text, task, new), new)


def _with_body(text: str, new: NewTask) -> str:
    """Adds the criteria, notes and subtasks that the file lacks."""
    listed = {(item.kind, item.text.casefold()) for item in read_items(text)}

    def boxes(kind: str, items: Sequence[str]) -> list[str]:
        return [f"- [ ] {item}" for item in items if (kind, item.casefold()) not in listed]

    text = append_to_section(text, "criteria", boxes("criteria", new.criteria))
    notes = _quoted(new.notes) if _disturbs_the_file(new.notes) else new.notes.splitlines()
    quote = [f"In the words of {new.author or 'the author'}:", "", *_quoted(new.quote)] if new.quote else []
    for lines in (notes, quote):
        if "\n".join(lines) not in "\n".join(text.splitlines()):
            text = append_to_section(text, "notes", lines)
    return append_to_section(text, "subtasks", boxes("subtasks", new.subtasks))


def _quoted(words: str) -> list[str]:
    return [f"> {line}".rstrip() for line in words.splitlines()]


def _disturbs_the_file(notes: str) -> bool:
    """Whether the notes would add a checklist of their own, or hide the one that follows them."""
    return bool(notes) and [item.text for item in read_items(f"## Notes\n{notes}\n\n## Subtasks\n- [ ] x")] != ["x"]
