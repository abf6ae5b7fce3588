"""Giving a pending task a new id when a person's task has taken its own."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from bot.tasks.actions import naming
from bot.tasks.document import parse
from bot.tasks.ids import id_in_name, with_number
from bot.tasks.merging import ById, difference, file_name
from bot.tasks.reading import read_entry
from bot.tasks.spellings import KEYS
from bot.tasks.values import Change, Files

Moves = Mapping[str, int]  # a pending task's file name -> its new id


def clashes(base: Files, ours: Files, theirs: Files) -> Files:
    """The files that we added with an id which a different task has on their side."""
    in_theirs = ById(theirs)
    return {
        path: ours[path]
        for path, task_id in _added(base, ours).items()
        if task_id in in_theirs.holders and in_theirs.counterpart(path, ours[path]) is None
    }


def plan_moves(clashing: Files, first_free: int) -> Moves:
    return {file_name(path): task_id for task_id, path in enumerate(_added({}, clashing), first_free)}


def renumbered_side(base: Files, ours: Files, moves: Moves) -> Files:
    """Our side with the moves made. Files that we did not touch cannot mean a pending task."""
    while moves and (ids := _new_ids(base, ours, moves)):  # a task may have had to move twice
        untouched = {path: text for path, text in ours.items() if base.get(path) == text}
        ours = untouched | _renumbered({path: ours[path] for path in ours.keys() - untouched.keys()}, ids)
    return ours


def renumbered_change(change: Change, clashing: Files, moves: Moves) -> Change:
    ids = _new_ids({}, clashing, moves)
    for path, text in change.before.items():
        if (task := read_entry(path, text).task) and task.id in ids and not ById(clashing).counterpart(path, text):
            return change  # it is about the person's task
    summary = change.summary
    for old, new in ids.items():
        summary = with_number(summary, old, new, count=1) if old in change.ids else summary
    return replace(
        change,
        summary=summary,
        before=_renumbered(change.before, ids),
        after=_renumbered(change.after, ids),
        ids=tuple(ids.get(task_id, task_id) if isinstance(task_id, int) else task_id for task_id in change.ids),
    )


def written_by(changes: Iterable[Change], moves: Moves, files: Files) -> Files:
    """Those of the files that these changes added, perhaps under an id that has moved since."""
    added = {path for change in changes for path in _added(change.before, change.after)}
    return {path: text for path, text in files.items() if path in added or file_name(path) in moves}


def separation(ours: Files, moves: Moves) -> Change:
    """Moves a task of ours that was merged beside a person's with the same id, with our dependencies on it."""
    ids = tuple(_new_ids({}, ours, moves).values())
    return difference(f"Move a doubled id to {naming(ids)}", ours, renumbered_side({}, ours, moves), ids)


def _new_ids(base: Files, ours: Files, moves: Moves) -> dict[int, int]:
    added = ((old, moves.get(file_name(path), 0)) for path, old in _added(base, ours).items())
    return {old: new for old, new in added if new > old}


def _added(base: Files, ours: Files) -> dict[str, int]:
    left = {task_id for path in base.keys() - ours.keys() for task_id in read_entry(path, base[path]).ids[:1]}
    tasks = (read_entry(path, ours[path]).task for path in sorted(ours.keys() - base.keys()))
    return {task.file: task.id for task in tasks if task and isinstance(task.id, int) and task.id not in left}


def _renumbered(files: Files, ids: Mapping[int, int]) -> dict[str, str]:
    result = {}
    for path, text in files.items():
        task = read_entry(path, text).task
        for old, new in ids.items():
            if task and old in task.dependencies:
                text = _with_id(text, "dependencies", old, new)
            if task and old == task.id:
                text = _with_id(text, "id", old, new)
                if id_in_name(path, any_prefix=True) == old:
                    path = path.removesuffix(file_name(path)) + with_number(file_name(path), old, new, count=1)
        result[path] = text
    return result


def _with_id(text: str, name: str, old: int, new: int) -> str:
    fields = [field for key, field in parse(text).fields.items() if key in KEYS[name]]
    for field in reversed(fields):
        text = text[: field.start] + with_number(text[field.start : field.end], old, new) + text[field.end :]
    return text
