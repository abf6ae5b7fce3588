"""What a source file defines, which errors it reports and where it handles them. One set of patterns, all languages."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.codebase.keys import GAP, OPENING_WORDS, Strength, clauses, name_key, opening_key, words
from bot.codebase.vocabulary import COMMON_WORDS, FILLER, SYSTEM_MESSAGES

MAX_PER_FILE = 2_000
TELLING_WORDS = 4
MAX_MESSAGE_WORDS = 30
MINIFIED_LINE_LENGTH = 500

_MODIFIER = (
    r"(?:export|default|public|private|protected|internal|static|final|abstract|async|pub(?:\(\w++\))?|unsafe|open"
    r"|override|sealed|data|partial|virtual|inline|suspend|declare|local|extern|synchronized)"
)
_BY_KEYWORD = (
    r"(?:def|defp|defmodule|class|interface|struct|enum(?: class)?|trait|record|module|protocol|object|type"
    r"|function\*?|fn|fun|sub|func(?: \([^)\n]{1,80}+\))?) ++(?:self\.)?([A-Za-z_$][\w$]*+)"
    r"(?= ?[(<:{=\[\n]| [a-z]++ ?[\w{\n])"
)
_NOT_A_DEFINITION = (
    r"(?!(?:if|else|for|foreach|while|switch|catch|return|throw|new|await|using|lock|case|do|when|function)\b)"
)
_BY_SHAPE = (
    r"(?:const|let|var) ++([\w$]++)[^=\n]{0,80}+= ++"
    r"(?:async|function|\([^()\n]{0,200}+\)[^=\n]{0,80}+=>|\(\{?\n|\w++ =>)"
    rf"|{_NOT_A_DEFINITION}(?:[\w:<>\[\],.?]++[ *&]++){{0,4}}(?:\w++::)*+{_NOT_A_DEFINITION}([A-Za-z_]\w*+)"
    r"\([^;(){}\"']{0,400}+\)[\w :<>\[\],.|?]{0,80}+\s{0,20}+\{"
)
_DEFINITION = re.compile(rf"\n[ \t]*+(?:{_MODIFIER} ++)*+{_BY_KEYWORD}")
_BRACED_DEFINITION = re.compile(rf"\n[ \t]*+(?:{_MODIFIER} ++)*+(?:{_BY_KEYWORD}|{_BY_SHAPE})")
_ALWAYS_BY_KEYWORD = (".py", ".pyi", ".pyx", ".rb", ".go", ".rs", ".ex", ".exs", ".php", ".lua")

# Comments and docstrings are matched only to be passed over. Adjacent strings are one message.
_STRING = r"""(?:"(?:[^"\\\n]++|\\.){0,200}+"|'(?:[^'\\\n]++|\\.){0,200}+'|`[^`]{0,500}+`)"""
_LITERAL = re.compile(
    rf"""(?=["'`#/])(?:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z)|/\*[\s*].*?(?:\*/|\Z)|(?:# |//)[^\n]*+"""
    rf"""|({_STRING}(?:\s*+\+?\s*+f?{_STRING})*+))""",
    re.DOTALL,
)
_SEAM = re.compile(r"""(["'])\s*+\+?\s*+f?\1(?<!\1\1)""")
_PLACEHOLDER = re.compile(r"[$#]?\{[^{}]{0,100}+\}|%(?:\(\w++\))?[-+#\d.$]*+l{0,2}[a-zA-Z@]|\$\w++|\\\(\w++\)|\\[rt]")
_REPORTS = re.compile(r"raise|throw|err|exception|panic|fatal|fail|abort|warn|bail|invariant|reject|\bdie\b")
_COMPLAINS = re.compile(
    r"\b(?:error|fail\w*|cannot|can t|could not|couldn t|unable|invalid|not (?:found|allowed|supported|exist)|unknown"
    r"|unexpected|unsupported|missing|denied|timed out|expired|must|already|wrong|incorrect|declined|too \w+)\b"
)
_HANDLER = re.compile(
    r"\n[ \t}]*+(?:except\b[^\n]{0,200}:|catch ?[({]|rescue\b|if err != nil|Err\(\w++\) =>|\.catch\()"
)


@dataclass(frozen=True, slots=True)
class Fragment:
    """Fixed words of one clause of a message, in the parts that its placeholders leave."""

    parts: list[list[str]]
    strength: Strength

    @property
    def key(self) -> int:
        return opening_key(max(self.parts, key=len))

    @property
    def text(self) -> str:
        return GAP.join(map(" ".join, self.parts))


@dataclass(frozen=True, slots=True)
class Outline:
    lines: int
    definitions: list[tuple[str, int]]  # name and line
    messages: list[tuple[Fragment, int]]  # with the line
    handles_exceptions: bool


def outline(path: str, source: str) -> Outline | None:
    """None for what no person wrote: minified or binary content."""
    text = "\n" + source.replace("\r\n", "\n")
    lines = text.count("\n")
    if len(text) > lines * MINIFIED_LINE_LENGTH or "\0" in text:
        return None
    pattern = _DEFINITION if path.endswith(_ALWAYS_BY_KEYWORD) else _BRACED_DEFINITION
    definitions = [(match[match.lastindex or 0], line) for match, line in _numbered(pattern, text)]
    messages = [(fragment, line) for match, line in _numbered(_LITERAL, text) for fragment in _fragments(match)]
    return Outline(lines, definitions[:MAX_PER_FILE], messages[:MAX_PER_FILE], bool(_HANDLER.search(text)))


def _numbered(pattern: re.Pattern[str], text: str) -> Iterator[tuple[re.Match[str], int]]:
    line = counted = 0
    for match in pattern.finditer(text):
        if match.lastindex:
            start = match.start(match.lastindex)
            line += text.count("\n", counted, start)
            counted = start
            yield match, line


def _fragments(literal: re.Match[str]) -> Iterator[Fragment]:
    """The fixed parts of a string, if it is an error message."""
    if len(literal[1].split(maxsplit=1)) < 2:
        return
    before = literal.string[max(0, literal.start() - 120) : literal.start()].rstrip("f \t\n").rpartition("\n")[2]
    message = _SEAM.sub("", literal[1][:2_000])
    if not (_REPORTS.search(before.lower()) or _COMPLAINS.search(" ".join(words(message)))):
        return
    for number, clause in enumerate(clauses(message)):
        parts = [words(part)[:MAX_MESSAGE_WORDS] for part in _PLACEHOLDER.split(clause)]
        fixed = [part for part in parts if part]
        if long := [part for part in fixed if len(_content(part)) >= TELLING_WORDS]:
            yield from (Fragment([part], Strength.LONG) for part in long)
            continue
        content = [word for part in fixed for word in _content(part)]
        if len(content) < 2 or COMMON_WORDS.issuperset(map(name_key, content)):
            continue
        if len(fixed) > 1 and len(content) > 2 and max(map(len, fixed)) >= OPENING_WORDS:
            yield Fragment(fixed, Strength.LONG)
        elif number == 0 and len(_content(parts[0])) >= 2:
            yield Fragment(parts[:1], Strength.WHOLE if len(parts) == 1 else Strength.OPENING)


def _content(part: list[str]) -> list[str]:
    return [] if " ".join(part) in SYSTEM_MESSAGES else [word for word in part if word not in FILLER and word.isalpha()]
