"""The forms in which names and messages from code and from an issue are compared."""

import re
from enum import IntEnum
from zlib import crc32

from bot.text.words import letters_and_digits

OPENING_WORDS = 3
GAP = " … "  # where a message has a placeholder

_CLAUSE_ENDS = (". ", ": ", "! ", "? ", "] ", "\\n")
_COLOUR_CODE = re.compile(r"\[[\d;]{1,20}+m")
_COLOUR = re.compile(rf"(?:\x1b|\\x1b|\\u001b|\\033)?{_COLOUR_CODE.pattern}")


def words(text: str) -> list[str]:
    return letters_and_digits(text.lower()).split()


def clauses(text: str) -> list[str]:
    return _by_clause(text).split("\n")


def clause_words(text: str) -> list[list[str]]:
    """The words of each clause that has several, without repeats."""
    lines = dict.fromkeys(letters_and_digits(_by_clause(text).lower()).split("\n"))
    return [clause for clause in map(str.split, lines) if len(clause) > 1]


def _by_clause(text: str) -> str:
    if _COLOUR_CODE.search(text):
        text = _COLOUR.sub("", text)
    for end in _CLAUSE_ENDS:
        text = text.replace(end, "\n")
    return text


def name_key(name: str) -> str:
    """The same for `UserProfile`, `user_profile` and "user profiles"."""
    key = name.lower() if name.isalnum() else "".join(words(name))
    return key if key.endswith("ss") else key.removesuffix("s")


class Strength(IntEnum):
    """How unlikely it is that another program printed the same words."""

    OPENING = 0  # a few words before a placeholder
    WHOLE = 1  # a short message, all of it
    LONG = 2  # or several short parts, in their order


def opening_key(message_words: list[str]) -> int:
    """Messages are filed under their first words, so that a text needs one look-up a word."""
    return crc32(" ".join(message_words[:OPENING_WORDS]).encode())


def opening_keys(text_words: list[str]) -> list[int]:
    """For each word but the last, the key of a message that would start there."""
    runs = [*zip(*(text_words[skip:] for skip in range(OPENING_WORDS)), strict=False), text_words[-2:]]
    return list(map(crc32, map(str.encode, map(" ".join, runs))))
