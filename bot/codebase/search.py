"""Matching an issue's clues against an index. A file is likely only when a clue leads to it and to no other."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from bot.classify.result import CodeContext, CodeLocation
from bot.codebase.clues import Clues, Name, Place, find_clues
from bot.codebase.files import is_own
from bot.codebase.index import CodeIndex, File, Occurrence
from bot.codebase.keys import GAP, Strength, name_key, opening_key, opening_keys
from bot.codebase.vocabulary import COMMON_WORDS
from bot.text.reading import Reading

MAX_LIKELY_FILES = 3
MAX_LISTED = 5
MAX_REPEATS = 10
NEARBY_WORDS = 30

# A file is likely from this many points.
LIKELY = 4
INNERMOST_FRAME, OUTER_FRAME, MESSAGE, NAMED_FILE, NAME_IN_TITLE, HINT = 10, 4, 9, 8, 5, 2

_SYSTEM_FOLDERS = ("lib/python", "usr/lib/", "usr/include/", "go/src/", "pkg/mod/", ".cargo/", "rustc/", "gems/")
_GENERIC_FOLDERS = frozenset({"src", "lib", "app", "utils", "util", "core", "common", "internal", "test", "tests"})


@dataclass(frozen=True, slots=True)
class Lead:
    file: File
    line: int | None
    points: int


def search(index: CodeIndex, reading: Reading) -> CodeContext:
    clues = find_clues(reading)
    frames = list(_frame_leads(index, clues.frames))
    messages = dict(islice(_messages(index, clues), MAX_LISTED))
    faults = [*frames, *(lead for found in messages.values() for lead in found)]
    components = dict(_components(index, clues))
    leads = [*faults, *(lead for found in components.values() for lead in found)]
    # Without contents, a name that no path holds may still be defined somewhere.
    can_deny = bool(clues.names or clues.files or clues.subjects) and (index.has_contents or not clues.names)
    is_recent = any(lead.file.is_recent for lead in leads)
    return CodeContext(
        component_found=True if components else False if can_deny else None,
        components=tuple(components)[:MAX_LISTED],
        errors_found=tuple(messages),
        stack_trace_verified=bool(frames),
        exception_handling_found=any(lead.file.handles_exceptions for lead in faults),
        git_history_relevant=is_recent if is_recent or index.knows_all_changes else None,
        project_docs=_project_docs(index, clues),
        likely_files=_likeliest(leads),
    )


def _frame_leads(index: CodeIndex, frames: list[Place]) -> Iterator[Lead]:
    seen: set[int] = set()
    for frame in frames:
        if (found := _locate(index, frame, is_frame=True)) and found[0].id not in seen:
            yield Lead(*found, OUTER_FRAME if seen else INNERMOST_FRAME)
            seen.add(found[0].id)


def _locate(index: CodeIndex, place: Place, is_frame: bool) -> tuple[File, int | None] | None:
    """The one file that a path from someone's machine can be, and the line as the code stands now."""
    by_overlap = defaultdict(list)
    for file in index.files_ending_in(place.parts):
        by_overlap[_overlap(place.parts, file.path)].append(file)
    overlap = max(by_overlap, default=0)
    candidates = by_overlap[overlap]
    spans = {file: index.definitions_in(file, place.function) for file in candidates if place.function}
    candidates = [file for file in candidates if spans.get(file)] or candidates
    if len(candidates) != 1:
        return None
    file, defined = candidates[0], spans.get(candidates[0], [])
    if not _is_same_file(place, file, overlap, bool(defined), is_frame):
        return None
    if defined and not any(start <= (place.line or 0) < end for start, end in defined):
        return file, min(defined, key=lambda span: abs(span[0] - (place.line or 0)))[0]
    if place.line and file.lines and place.line > file.lines:
        return None if is_frame else (file, None)
    return file, place.line or None


def _overlap(parts: tuple[str, ...], path: str) -> int:
    pairs = list(zip(reversed(parts), reversed(path.lower().split("/")), strict=False))
    return next((count for count, (theirs, ours) in enumerate(pairs) if theirs != ours), len(pairs))


def _is_same_file(place: Place, file: File, overlap: int, defines_function: bool, is_frame: bool) -> bool:
    path = "/".join(place.parts)
    if not is_own(path) or any(folder in path for folder in _SYSTEM_FOLDERS):
        # An installed package is this project only if all of its path agrees, from the package's name on.
        roots = [at for at, part in enumerate(place.parts) if part.endswith(("-packages", "node_modules"))]
        return bool(roots) and overlap >= max(2, len(place.parts) - roots[-1] - 1)
    if overlap == len(place.parts):
        return overlap > 1 or defines_function or not is_frame
    shares_telling_folder = not _GENERIC_FOLDERS.issuperset(place.parts[-overlap:-1])
    is_whole_path = overlap > file.path.count("/")
    return (shares_telling_folder and (is_whole_path or overlap > 2)) or (
        defines_function and (shares_telling_folder or is_whole_path)
    )


def _messages(index: CodeIndex, clues: Clues) -> Iterator[tuple[str, list[Lead]]]:
    """The code's messages that the issue repeats word for word, longest first."""
    texts = [(words, opening_keys(words)) for words in (*clues.quoted, clues.prose)]
    wanted = {opening_key(words[:2]) for words, _ in texts}.union(*(keys for _, keys in texts))
    candidates = index.messages(wanted)
    starts: dict[int, list[tuple[list[str], int]]] = {key: [] for key, _, _ in candidates}
    for words, keys in texts if candidates else ():
        for at, key in ((0, opening_key(words[:2])), *enumerate(keys)):
            if key in starts:
                starts[key].append((words, at))
    found: list[str] = []
    explained: set[int] = set()  # the clauses that a longer message accounts for
    for key, message, strength in candidates:
        parts = [part.split() for part in message.split(GAP)]
        points, clause = max(
            (_message_points(strength, parts, words, at, is_quoted=words is not clues.prose), id(words))
            for words, at in starts[key][:MAX_REPEATS]
        )
        if points and clause not in explained and not any(message in longer for longer in found):
            found.append(message)
            explained.add(clause)
            places = {place.file: place for place in reversed(index.places_of_message(key, message))}.values()
            points = points if len(places) == 1 else HINT
            yield message, [Lead(place.file, place.line, points) for place in places if len(places) <= MAX_LIKELY_FILES]


def _message_points(strength: Strength, parts: list[list[str]], words: list[str], at: int, is_quoted: bool) -> int:
    """For a message whose longest part may start at `at`. The shorter it is, the more exactly it must be quoted."""
    longest = max(parts, key=len)
    end = at + len(longest)
    if words[at:end] != longest:
        return 0
    if len(parts) > 1:
        nearby = iter(words[max(0, at - NEARBY_WORDS) : end + NEARBY_WORDS])
        return MESSAGE if is_quoted and all(word in nearby for part in parts for word in part) else 0
    if strength == Strength.LONG:
        return MESSAGE
    if strength == Strength.WHOLE and is_quoted and end == len(words):
        return HINT if at else MESSAGE
    return HINT + 1 if strength == Strength.OPENING and is_quoted and at == 0 else 0


def _components(index: CodeIndex, clues: Clues) -> Iterator[tuple[str, list[Lead]]]:
    """Each named thing that exists, with where it is if that is one place."""
    named: set[str] = set()
    for place in clues.files:
        if (found := _locate(index, place, is_frame=False)) and found[0].path not in named:
            named.add(found[0].path)
            is_common = name_key(place.parts[-1].partition(".")[0]) in COMMON_WORDS  # Every reporter has an index.js.
            points = NAMED_FILE if len(place.parts) > 1 else HINT if is_common else LIKELY
            yield place.parts[-1], [Lead(*found, points)]
    names = {name_key(name.text): name for name in clues.names}
    known = index.known([*names, *clues.subjects])
    for key, name in names.items():
        if key not in known:
            continue
        defined, files = index.definitions(key), index.files_with_stem(key)
        exact = [place for place in defined if place.text == name.text]
        if exact or files or index.has_folder(key):
            yield name.text, _name_leads(name, exact, files)
    for key, subject in clues.subjects.items():
        if key in names or key not in known:
            continue
        files = index.files_with_stem(key)
        is_pair = " " in subject
        classes = [place for place in index.definitions(key) if is_pair and place.text[0].isupper()]
        if files or classes or index.has_folder(key):
            yield subject, [Lead(files[0], None, HINT + is_pair)] if len(files) == 1 else []


def _name_leads(name: Name, defined: list[Occurrence], files: list[File]) -> list[Lead]:
    lines: dict[File, int | None] = {place.file: place.line for place in reversed(defined)}
    homes = [file for file in lines if file in files] or list(lines) or files
    if len(homes) != 1:
        return []
    is_spelled_so = bool(lines) or name.text in homes[0].path
    points = NAME_IN_TITLE if name.in_title and name.is_compound and is_spelled_so else HINT + name.is_compound
    return [Lead(homes[0], lines.get(homes[0]), points)]


def _likeliest(leads: list[Lead]) -> tuple[CodeLocation, ...]:
    by_file = defaultdict(list)
    for lead in sorted(leads, key=lambda lead: -lead.points):
        by_file[lead.file].append(lead)
    points = {file: sum(lead.points for lead in found) for file, found in by_file.items()}
    likely = [file for file in by_file if points[file] >= LIKELY]
    likely.sort(key=lambda file: (file.is_secondary, -points[file], not file.is_recent))
    return tuple(
        CodeLocation(file.path, next((lead.line for lead in by_file[file] if lead.line), None))
        for file in likely[:MAX_LIKELY_FILES]
    )


def _project_docs(index: CodeIndex, clues: Clues) -> tuple[str, ...]:
    """The docs' index, and the standards and roadmaps whose headings or list items name the issue's subject."""
    subjects = [f" {key} " for key in (*clues.subjects, *(name_key(name.text) for name in clues.names))]
    return tuple(
        path
        for path, topics in index.docs()
        if path.lower() == ".maister/docs/index.md" or any(subject in topics for subject in subjects)
    )[:MAX_LISTED]
