"""What an issue says that could be found in code: stack frames, file names, identifiers and quoted messages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from bot.codebase.files import SOURCE_ENDINGS
from bot.codebase.keys import clause_words, name_key, words
from bot.codebase.vocabulary import COMMON_WORDS
from bot.text.reading import Reading

MAX_CHARACTERS = 16_000  # of the prose and of the logs: half from the start, half from the end
MAX_FRAMES = 40
MAX_NAMES = 40

_PATH = r"(?<![\w./\\@~+-])(?P<path>[\w./\\@~+-]{3,300}+)"
_FRAMES = (
    re.compile(r'File "(?P<path>[^"\n]{1,300}+)", line (?P<line>\d{1,7}+)(?:, in (?P<function>\w++))?'),
    re.compile(r"at (?:[\w.@]++/)*+(?P<function>[\w$.<>]{1,300}+)\((?P<path>\w++\.\w++):(?P<line>\d{1,7}+)\)"),
    re.compile(
        r"(?:at (?:async |new )?(?P<function>[\w$.<>]{1,200}+) ?(?:\([^()\n]{0,200}+\) in |\()(?:[\w-]{1,20}+:)?)?"
        rf"{_PATH}(?::(?:line )?|\(| on line | line )(?P<line>\d{{1,7}}+)(?::in [`'](?:[\w:]++[#.])?(?P<method>\w++))?"
    ),
)
_LINE_NUMBER = re.compile(r"\.\w++(?::(?:line )?|\(| on line | line )\d")
_ENDING = re.compile(rf"\.(?i:{'|'.join(sorted(SOURCE_ENDINGS))})(?!\w)")
_FILE = re.compile(r"(?<![\w./\\@-])[\w./\\@-]{3,300}+(?:#L(\d{1,7}+))?")
_BLOB = re.compile(r"https?://[^\s/]++/[^\s/]++/[^\s/]++/blob/[^\s/]++/")
_ADDRESS = re.compile(r"https?://\S++")
_SPAN = re.compile(r"`([^`\n]{2,200}+)`")
_NAME = re.compile(r"(?<![\w$])[A-Za-z_][\w$]{2,80}+(\()?")
_COMPOUND = re.compile(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_+[A-Za-z]")
_QUOTED = re.compile(
    r"[`\"“'‘:](?:(?<=[`\"“])([^`\"“”\n]{10,500}+)|(?<=['‘])(?<!\w.)([^'’\n]{10,500}+)"
    r"|(?i:(?<=error:)|(?<=exception:)|(?<=says:)|(?<=message:))(.++))"
)


@dataclass(frozen=True, slots=True)
class Place:
    parts: tuple[str, ...]  # of the path, in lower case
    line: int | None = None
    function: str | None = None


@dataclass(frozen=True, slots=True)
class Name:
    text: str
    in_title: bool
    is_compound: bool  # `loadProfile` names one thing; `load` could be anything


@dataclass(frozen=True, slots=True)
class Clues:
    frames: list[Place]  # innermost first
    files: list[Place]
    names: list[Name]
    subjects: dict[str, str]  # the title's plain words and pairs of words, by key
    quoted: list[list[str]]  # the words of each clause of the logs and quotations
    prose: list[str]


def find_clues(reading: Reading) -> Clues:
    title, logs = reading.title[:300], _ends(reading.logs)
    prose = _ADDRESS.sub(" ", _BLOB.sub(" ", _ends(reading.prose)))
    own = f"{title}\n{prose}"
    names = {name_key(name.text): name for name in (*_names(prose, in_title=False), *_names(title, in_title=True))}
    quotations = (match[match.lastindex or 0] for match in _QUOTED.finditer(own))
    return Clues(
        frames=list(dict.fromkeys(_frames(logs)))[:MAX_FRAMES],
        files=list(dict.fromkeys([*_frames(own), *_files(own)]))[:MAX_NAMES],
        names=sorted(names.values(), key=lambda name: not name.in_title)[:MAX_NAMES],
        subjects=_subjects(title),
        quoted=clause_words("\n".join([logs, *quotations])),
        prose=words(own),
    )


def _ends(text: str) -> str:
    half = MAX_CHARACTERS // 2
    return text if len(text) <= MAX_CHARACTERS else f"{text[:half]}\n{text[-half:]}"


def _parts(path: str) -> tuple[str, ...]:
    return tuple(part for part in path.lower().replace("\\", "/").split("/") if part.strip("."))


def _is_source(path: str) -> bool:
    stem, _, ending = path.rpartition(".")
    return bool(stem) and ending.lower() in SOURCE_ENDINGS


def _frames(text: str) -> Iterator[Place]:
    python, jvm, other = _FRAMES
    for match in reversed(list(python.finditer(text))):
        if _is_source(match["path"]):
            yield Place(_parts(match["path"]), int(match["line"]), match["function"])
    for match in jvm.finditer(text):
        *package, function = match["function"].split(".")
        yield Place(_parts("/".join([*package[:-1], match["path"]])), int(match["line"]), function)
    if not _LINE_NUMBER.search(text):
        return
    for match in other.finditer(jvm.sub("", "\n".join(filter(_LINE_NUMBER.search, text.split("\n"))))):
        if _is_source(match["path"]):
            function = (match["function"] or match["method"] or "").rpartition(".")[2]
            yield Place(_parts(match["path"]), int(match["line"]), function or None)


def _files(text: str) -> Iterator[Place]:
    if not _ENDING.search(text):
        return
    for match in _FILE.finditer(" ".join([word for word in text.split() if "." in word])):
        path = match[0].partition("#")[0].rstrip(".")
        if "." in path and _is_source(path) and name_key(path) not in COMMON_WORDS:  # "Node.js" is no file
            yield Place(_parts(path), int(match[1]) if match[1] else None)


def _names(text: str, in_title: bool) -> Iterator[Name]:
    in_spans = {match[0] for span in _SPAN.findall(text) if " " not in span for match in _NAME.finditer(span)}
    unusual = [word for word in text.split() if not (word.isalpha() and (word.islower() or word.istitle()))]
    for match in islice(_NAME.finditer(" ".join(unusual)), 2_000):
        name = match[0].rstrip("(")
        is_compound = bool(_COMPOUND.search(name))
        if (is_compound or match[1] or match[0] in in_spans) and name_key(name) not in COMMON_WORDS:
            yield Name(name, in_title, is_compound)


def _subjects(title: str) -> dict[str, str]:
    plain = words(_NAME.sub(lambda name: "a" if _COMPOUND.search(name[0]) else name[0], title))
    telling = [word for word in plain if len(word) > 2 and not word.isdigit() and name_key(word) not in COMMON_WORDS]
    pairs = [" ".join(pair) for pair in pairwise(plain) if pair[0] in telling or pair[1] in telling]
    return {name_key(text): text for text in (*pairs, *telling) if min(map(len, text.split())) > 2}
