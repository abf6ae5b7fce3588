"""The one place that makes users' text safe to show: it pings nobody, links nothing and closes nothing."""

import html
import re

COMMENT_LIMIT = 65_536

_MARKUP = re.compile(r"[\\`*_\[\]|~$]")
_LIVE = re.compile(r"[@#]|GH-(?=\d)|:(?=//)|www(?=\.)|:(?=[\w+-]+:)", re.IGNORECASE)
_BLOCK_START = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")
_BACKTICKS = re.compile(r"`+")
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_WORD_JOINER = "\u2060"


def shorten(words: str, limit: int) -> str:
    return words if len(words) <= limit else words[: limit - 1].rstrip() + "…"


def printable(words: str) -> str:
    """For a terminal, which other people's words must not be able to drive."""
    return _CONTROL.sub("\ufffd", words)


def inert(words: str) -> str:
    """For places without Markdown that still act on mentions and references: commit messages."""
    return _LIVE.sub(lambda match: match[0] + _WORD_JOINER, words)


def text(words: str, limit: int = 300) -> str:
    """One line of Markdown that shows exactly these words, also inside a table or a list."""
    line = inert(shorten(" ".join(words.split()), limit))
    line = html.escape(_MARKUP.sub(r"\\\g<0>", line), quote=False).replace("#", r"\#")
    return _BLOCK_START.sub(r"\1\\\2", line)


def code(words: str, limit: int = 300) -> str:
    line = shorten(" ".join(words.split()), limit) or " "
    ticks = _longer_run(line, 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"{ticks}{line}{ticks}"


def quote(words: str, limit: int = 2_000) -> str:
    return "\n".join(f"> {text(line, limit)}".rstrip() for line in shorten(words.strip(), limit).splitlines())


def fenced(words: str, language: str = "") -> str:
    ticks = _longer_run(words, 3)
    return f"{ticks}{language}\n{words.rstrip()}\n{ticks}"


def folded(summary: str, markdown: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{markdown}\n\n</details>"


def _longer_run(words: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in _BACKTICKS.findall(words))])
