"""Commands in a comment. Only lines of its own paragraphs count: not quotes, lists, code or HTML comments."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

import pyromark

MENTION = "@"
HELP = "triagist"
MAX_COMMANDS = 10
_MOST_CANDIDATES = 300  # lines that open like a command or a mention; looking for a typo in each is slow

_START = re.compile(r"([/@])([a-z][\w-]*)(?:\[bot\])?[,:.!]?(?=\s|$)", re.IGNORECASE)
_NAME = re.compile(r"[^\S\n]*/?([\w-]+)(?=\s|$)")
_MAY_HOLD_ONE = re.compile(r"^\ufeff?[ \t]*[/@]", re.MULTILINE)
_QUOTED_LINE = re.compile(r"^ {0,3}>.*|^On .{1,200} wrote:\r?$", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Call:
    name: str  # a known command, or MENTION
    arguments: str  # the rest of its line
    text: str  # the rest of its line and all lines up to the next command
    mistyped_as: str | None = None


def may_hold_a_call(body: str) -> bool:
    return _MAY_HOLD_ONE.search(body) is not None


def find_calls(body: str, known: Collection[str], bot_names: Collection[str]) -> list[Call]:
    if not may_hold_a_call(body):
        return []
    source = body.removeprefix("\ufeff").replace("\r\n", "\n").encode()
    found: list[tuple[int, int, str, str | None]] = []
    lines = (
        (start, _START.match(source[start : start + 100].decode(errors="ignore"))) for start in _line_starts(source)
    )
    for start, match in islice(((start, match) for start, match in lines if match), _MOST_CANDIDATES):
        if named := _resolve(match[1], match[2].lower(), known, bot_names):
            found.append((start, start + len(match[0].encode()), *named))
            if len(found) > MAX_COMMANDS:
                break
    ends = [start for start, *_ in found[1:]] + [len(source)]
    return [
        _call(name, source[after:end].decode(), typed, known)
        for (_, after, name, typed), end in zip(found, ends, strict=False)
    ]


def own_words(reply: str) -> str:
    """A reply without what it quotes, which is often our own comment with every type in it."""
    return _QUOTED_LINE.sub("", reply).strip()


def _call(name: str, rest: str, typed: str | None, known: Collection[str]) -> Call:
    if name in (MENTION, HELP) and (match := _NAME.match(rest)) and (word := _spelling(match[1])) in known:
        name, rest = word, rest[match.end() :]
    elif name == MENTION and rest.strip().lower().strip("/?!.") == "help":
        name = HELP
    return Call(name, " ".join(rest.partition("\n")[0].split()), rest.strip(), typed)


def _resolve(sign: str, word: str, known: Collection[str], bot_names: Collection[str]) -> tuple[str, str | None] | None:
    if sign == "@":
        return (MENTION, None) if word in bot_names else None
    if (name := _spelling(word)) in known:
        return name, None
    # The first letter keeps other bots' commands out: `/ask` is no slip for `/task`.
    similar = get_close_matches(name, [command for command in known if command[0] == name[0]], 1, 0.82)
    return (similar[0], word) if similar else None


def _spelling(word: str) -> str:
    return word.lower().replace("_", "-")


def _line_starts(source: bytes) -> Iterator[int]:
    depth, in_paragraph, at_line_start = 0, False, False
    for event, span in pyromark.events_with_range(source.decode()):
        if at_line_start and isinstance(event, dict) and "Text" in event:
            start = span["start"]
            indent = source[source.rfind(b"\n", 0, start) + 1 : start]
            if len(indent) < 4 and not indent.strip(b" "):
                yield start
        at_line_start = in_paragraph and depth == 1 and event in ("SoftBreak", "HardBreak")
        if isinstance(event, dict) and "Start" in event:
            if depth == 0:
                # A line of dashes under a command makes it a heading, which its author did not mean.
                kind = event.get("Start")
                in_paragraph = at_line_start = kind == "Paragraph" or (isinstance(kind, dict) and "Heading" in kind)
            depth += 1
        elif isinstance(event, dict) and "End" in event:
            depth -= 1
