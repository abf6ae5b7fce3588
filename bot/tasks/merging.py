"""Three-way merges of task folders. Where both sides changed one field or line, `theirs` (a person's edit) wins."""

from difflib import SequenceMatcher
from functools import cached_property

from bot.tasks.document import Document, Field, line_end, line_start, newline_of, parse, replace_value
from bot.tasks.reading import NOT_LOADED, read_entry
from bot.tasks.spellings import KNOWN_KEYS
from bot.tasks.values import Change, Files, Task, TaskId


def applied(change: Change, files: Files) -> Files:
    """A stored change, made on a folder that has moved on. Nothing happens if it is in there already."""
    return merge(change.before, change.after, files)


def difference(summary: str, old: Files, new: Files, ids: tuple[TaskId, ...] = ()) -> Change:
    before = {path: text for path, text in old.items() if new.get(path) != text}
    return Change(summary, before, {path: text for path, text in new.items() if old.get(path) != text}, ids)


def merge(base: Files, ours: Files, theirs: Files) -> Files:
    """Follows a task that either side renamed or moved. Clashing ids must be renumbered first."""
    merged = dict(theirs)
    gone = {path: text for path, text in base.items() if path not in ours}
    in_gone, in_theirs = ById(dict(gone)), ById(theirs)
    for path, text in ours.items():
        if base.get(path) == text:
            continue
        old = path if path in base else in_gone.counterpart(path, text)
        if old is None or (old != path and gone.pop(old, None) is None):
            if path not in theirs and in_theirs.counterpart(path, text) is None:
                merged[path] = text
            continue
        current = old if old in theirs else in_theirs.counterpart(old, base[old])
        if current is None or (read_entry(old, base[old]).task and not read_entry(current, theirs[current]).task):
            continue
        target = path if current == old and path not in theirs else current
        del merged[current]
        merged[target] = _merge_file(path, base[old], text, theirs[current])
    for path, text in gone.items():
        if theirs.get(path) == text:
            del merged[path]
    return merged


class ById:
    def __init__(self, files: Files) -> None:
        self._files = files

    @cached_property
    def holders(self) -> dict[TaskId, list[Task | None]]:
        """None for a file that has the id but cannot be read."""
        found: dict[TaskId, list[Task | None]] = {}
        for path, text in self._files.items():
            if (entry := read_entry(path, text)).ids:
                found.setdefault(entry.ids[0], []).append(entry.task)
        return found

    def counterpart(self, path: str, text: str) -> str | None:
        """The file among these that is the same task, wherever it lies and whatever was edited in it."""
        if not (task := read_entry(path, text).task):
            return None
        return next((other.file for other in self.holders.get(task.id, ()) if other and _is_same(task, other)), None)


def _is_same(task: Task, other: Task) -> bool:
    if task.issue and other.issue:
        return task.issue == other.issue
    return task.name == other.name or file_name(task.file) == file_name(other.file)


def file_name(path: str) -> str:
    return path.rpartition("/")[2]


def merge_lines(base: str, ours: str, theirs: str) -> tuple[str, bool]:
    """The merged text, and whether it came about without a conflict. Neighbouring lines do not conflict."""
    old, mine, merged = (text.splitlines(keepends=True) for text in (base, ours, theirs))
    old_words, my_words, their_words = ([line.rstrip("\r\n") for line in lines] for lines in (old, mine, merged))
    places = {-1: -1, len(old): len(merged)}  # where each line of the base is in theirs, if they left it alone
    for block in SequenceMatcher(None, old_words, their_words).get_matching_blocks():
        places.update((block.a + step, block.b + step) for step in range(block.size))
    newline, clean = newline_of(theirs), True
    for start, end, lines in reversed(_edits(old_words, my_words)):
        previous = next(line for line in range(start - 1, -2, -1) if line in places)
        following = next(line for line in range(end, len(old) + 1) if line in places)
        there = their_words[places[previous] + 1 : places[following]]
        untouched = all(places.get(line) == places.get(start, -1) + line - start for line in range(start, end))
        if start < end and start in places and untouched:
            merged[places[start] : places[end - 1] + 1] = [line + newline for line in lines]
        elif not set(lines) <= set(there):
            clean = clean and start == end and not there
            if start == end:  # both added lines here: keep theirs, then ours
                at = places[start - 1] + 1 if start - 1 in places and start not in places else places[following]
                merged[at:at] = [line + newline for line in lines]
        elif not lines and there:
            clean = False
    text = "".join(line if line.splitlines()[0] != line else line + newline for line in merged)
    return text if theirs.endswith(("\n", "\r")) or not theirs else text.removesuffix(newline), clean


def _edits(old: list[str], new: list[str]) -> list[tuple[int, int, list[str]]]:
    edits = []
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        if kind == "equal":
            continue
        paired = min(end - start, new_end - new_start)
        edits += [(start + step, start + step + 1, [new[new_start + step]]) for step in range(paired)]
        if end - start != new_end - new_start:
            edits.append((start + paired, end, new[new_start + paired : new_end]))
    return edits


def _merge_file(path: str, base: str, ours: str, theirs: str) -> str:
    if theirs in (base, ours):
        return ours
    if any(text.startswith(NOT_LOADED) for text in (base, ours, theirs)):
        return theirs
    if not all(read_entry(path, text).task for text in (base, ours, theirs)):
        return merge_lines(base, ours, theirs)[0]
    old, mine, their = parse(base), parse(ours), parse(theirs)
    if not (old.front_end and mine.front_end and their.front_end):
        merged = merge_lines(base, ours, theirs)[0]
    else:
        body = merge_lines(base[old.front_end :], ours[mine.front_end :], theirs[their.front_end :])[0]
        merged = _merge_fields(old, mine, their) + body
    return merged if read_entry(path, merged).task else theirs


def _merge_fields(base: Document, ours: Document, theirs: Document) -> str:
    """Their front matter up to its closing line, with each field that only we changed."""
    text, newline = theirs.text[: theirs.front_end], newline_of(theirs.text)
    for key, field in reversed(list(theirs.front_fields().items())):
        old, mine = base.fields.get(key), ours.fields.get(key)
        if not old or old.value != field.value:
            continue
        start, end = _lines_of(theirs, field)
        if not mine:
            text = text[:start] + text[end:].removeprefix("\r").removeprefix("\n")
        elif _written(base, old) == _written(theirs, field):
            text = text[:start] + newline.join(_written(ours, mine)) + text[end:]
        elif mine.value != old.value:  # they changed only the comment or the layout
            value = ours.text[mine.start : mine.end]
            text = replace_value(text, field, value) if len(_written(ours, mine)) == 1 else text
    theirs_keys = {KNOWN_KEYS.get(key, key) for key in theirs.fields}
    for key, field in ours.front_fields().items():
        if key not in base.fields and KNOWN_KEYS.get(key, key) not in theirs_keys:
            text += newline.join([*_written(ours, field), ""])
    return text


def _lines_of(document: Document, field: Field) -> tuple[int, int]:
    return line_start(document.text, field.key_start), line_end(document.text, field.end)


def _written(document: Document, field: Field) -> list[str]:
    start, end = _lines_of(document, field)
    return document.text[start:end].splitlines()
