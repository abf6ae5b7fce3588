"""Where a task file states its fields in Markdown, such as `**Status**: done`, and not in front matter."""

import re
from collections.abc import Iterator

from bot.tasks.spellings import KNOWN_KEYS, WORDS, plain, read_priority, read_status

_KEY = r"([A-Za-z][A-Za-z _-]{0,20})"
_VALUE = r"[`*]*+((?:(?![ \t](?:[·•] |\*\*[A-Za-z ]{2,20}(?::\*\*|\*\*:)))[^|\r\n])*)"
_LINE = re.compile(
    rf"(?:^\ufeff?(?:> ?)?(?:[-*] )?|[|·•] |(?<=[ \t])(?=\*\*))(?:\*\*)?{_KEY}(?::\*\*|\*\*:|:)[ \t]*{_VALUE}",
    re.MULTILINE,
)
_ROW = re.compile(rf"^\| *\**{_KEY}:?\**:? *\| *+{_VALUE}(?=\|[ \t]*\r?$)(?!\|\s*\|[ :]*-)", re.MULTILINE)
_HEADED = re.compile(
    rf"^#{{2,3}} [^\w\n]{{0,4}}(status|priority|dependencies(?=: *\w))(?::?[ \t]*\r?\n\s*(?![\s#])|: *(?=\S)){_VALUE}",
    re.MULTILINE | re.IGNORECASE,
)
_SECTION = re.compile(r"^##+([^\r\n]*)", re.MULTILINE)
_LEAD = re.compile(r"(?:> ?)?(?:[-*] )?")
_DEPENDENCIES = re.compile(
    r"^(?:#{2,3} [^\w\n]{0,4}|\*\*)(?:dependencies|depends on|blocked by|prerequisites)[:* \t]*\r?\n\s*"
    r"((?:[^\r\n]+\r?\n?)(?:[-*+] [^\r\n]*\r?\n?)*)",
    re.MULTILINE | re.IGNORECASE,
)
_TASK_IN_LIST = re.compile(
    r"^(?:[-*+] )?(?:\[[ x]\] )?[*`\[]*(?:(?:depends on|requires|blocked by)[:* ]+)?[*`\[]*"
    r"((?:tasks?[-_ ]?#?|t-?(?=\d\d)|#|(?=0\d))\d++(?:\.\d+)*+(?:(?:, ?| ?[-–] ?| and )\d+\b)*+)(?!.*\boptional)",
    re.MULTILINE | re.IGNORECASE,
)


def labelled_fields(text: str) -> Iterator[re.Match[str]]:
    """Each has a known key as its first group and the value as its second. The most reliable come first."""
    starts = list(_SECTION.finditer(text))
    ends = [*(section.start() for section in starts), len(text)]
    yield from _known(text, 0, ends[0], ())
    for section, end in zip(starts, ends[1:], strict=True):
        if plain(section[1]).removeprefix("task") in WORDS["field_sections"]:
            yield from _known(text, section.end(), end, ("id", "name", "description"))
    for match in _HEADED.finditer(text):
        # Further down, "Status" may be a part of what is to be built.
        is_field = read_status(match[2]) or read_priority(match[2]) or match[0].startswith("## ")
        if is_field and not _LINE.match(match[2].lstrip("-* ")):
            yield match


def listed_dependencies(text: str) -> list[str]:
    """The tasks in a "Dependencies" section. Such a section also names libraries and knowledge."""
    section = _DEPENDENCIES.search(text)
    return _TASK_IN_LIST.findall(section[1]) if section else []


def lead_of(line: str) -> str | None:
    """The bullet or quotation mark before a line of fields. None for a heading's value or a table's row."""
    lead = _LEAD.match(line)
    return lead[0] if lead and _LINE.match(line) and not line.startswith("|") else None


def is_one_field(line: str) -> bool:
    return _LINE.fullmatch(line) is not None


def _known(text: str, start: int, end: int, besides: tuple[str, ...]) -> Iterator[re.Match[str]]:
    for pattern in (_LINE, _ROW):
        for match in pattern.finditer(text, start, end):
            if KNOWN_KEYS.get(plain(match[1]), "") not in ("", *besides):
                yield match
