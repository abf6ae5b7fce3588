"""Sentences of a block's text, whether it is hard-wrapped or typed one thought a line."""

import re
import sys
from itertools import pairwise

CODE_SPAN = re.compile(r"`[^`\n]{1,200}`")

_STOP = re.compile(r"(?<![.!?…])[.!?…]++[\"'”’)\]]*+ ")
_ABBREVIATION = re.compile(
    r"(?:\b(?:e\.?g|i\.?e|vs|cf|approx|incl|esp|resp|fig|mrs?|dr|prof|w\.r\.t|a\.k\.a|u\.s)|^\d{1,2}|^[a-z])$",
    re.IGNORECASE,
)
_ENDS_A_LIST = re.compile(r"(?:\betc|\bal|\binc|\.\.)$", re.IGNORECASE)
_UNFINISHED = re.compile(
    r"(?:[,;(/&-]|\b(?:a|an|and|are|as|at|be|but|by|for|from|if|in|into|is|its|like|new|of|on|or|our|than|that|the"
    r"|their|to|use|using|via|was|when|which|will|with))$"
)
_OWN_LINE = re.compile(
    r"\[?@?[\w'’.-]+(?: [\w'’.-]+){0,2}(?: ?\([^()]{1,40}\))?\]?:(?: |$)"
    r"|(?:TODO|FIXME)\b|\(?\w[.)] |[^\w\s`(\"“'\[@]"
)
_SPEAKER = re.compile(r"(?:@[\w-]+|[A-Z]\w+)(?::| [-–—]) ")
_SHORTEST_WRAP = 58


def sentences(text: str) -> list[str]:
    """Each is one line. Code spans, abbreviations and short asides in brackets are never cut."""
    if "\n" not in text and not _STOP.search(text):
        return [line] if (line := text.strip()) else []
    return [sentence for thought in _thoughts(text) for sentence in _split(thought)]


def mask_code(text: str) -> str:
    """The same length, with the inside of each code span blanked so that no pattern reads it as prose."""
    return CODE_SPAN.sub(lambda span: "`" + "X" * (len(span[0]) - 2) + "`", text) if "`" in text else text


def _thoughts(text: str) -> list[str]:
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    unpunctuated = not any(line[-1] in ".," or ". " in line for line in lines)
    # Where people take turns, a line that ends well short of the longest was ended on purpose.
    takes_turns = sum(bool(_SPEAKER.match(line)) for line in lines[:50]) > 1
    width = max(map(len, lines), default=0) - 12 if takes_turns else 0
    if unpunctuated and _is_ragged(lines):
        width = sys.maxsize
    thoughts: list[list[str]] = []
    for line in lines:
        if thoughts and _continues(thoughts[-1][-1], line, unpunctuated, width):
            thoughts[-1].append(line)
        else:
            thoughts.append([line])
    return [" ".join(thought) for thought in thoughts]


def _is_ragged(lines: list[str]) -> bool:
    """Whether several lines end far short of the longest, which wrapping would not leave."""
    width = max(map(len, lines), default=0)
    return sum(len(line) + len(following.partition(" ")[0]) < width - 20 for line, following in pairwise(lines)) > 2


def _continues(previous: str, line: str, unpunctuated: bool, width: int) -> bool:
    if _UNFINISHED.search(previous[-8:]):
        return True
    if previous.endswith(":") or (_OWN_LINE.match(line) and not line[0].islower()):
        return False
    if width and (_SPEAKER.match(line) or len(previous) + len(line.split(" ", 1)[0]) < width):
        return False
    next_word_fitted = len(previous) + len(line.split(" ", 1)[0]) < _SHORTEST_WRAP
    if line[0].isupper() or line[0] == "@":
        return not next_word_fitted and not unpunctuated
    return not (next_word_fitted and unpunctuated and (previous[0].islower() or " " not in previous))


def _split(thought: str) -> list[str]:
    masked = mask_code(thought)
    found, start = [], 0
    for stop in _STOP.finditer(masked):
        before = masked[max(start, stop.start() - 12) : stop.start()]
        lower_case_follows = masked[stop.end() : stop.end() + 1].islower()
        if masked[stop.start()] == "." and _ABBREVIATION.search(before):
            continue
        if lower_case_follows and _ENDS_A_LIST.search(before + stop[0][:-2]):
            continue
        nearby = masked[max(start, stop.end() - 160) : stop.end()]
        if nearby.count("(") > nearby.count(")") and ")" in masked[stop.end() : stop.end() + 160]:
            continue
        if lower_case_follows and stop[0][-2] in ')"”':
            continue
        found.append(thought[start : stop.end() - 1])
        start = stop.end()
    return [sentence for sentence in (*found, thought[start:]) if sentence.strip()]
