"""The forms in which names and messages from code and from an issue are compared."""

import re
from enum import IntEnum
from zlib import crc32

OPENING_WORDS = 3
GAP = " … "  # where a message has a placeholder

_CLAUSE_END = re.compile(r"[.:!?\]] |\n|\\n")
_COLOUR = re.compile(r"(?:\x1b|\\x1b|\\u001b|\\033)?\[[\d;]{1,20}+m")
_WORD = re.compile(r"[^\W_]+")


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def clauses(text: str) -> list[str]:
    return _CLAUSE_END.split(_COLOUR.sub("", text))


def name_key(name: str) -> str:
    """The same for `UserProfile`, `user_profile` and "user profiles"."""
    key = "".join(words(name))
    return key if key.endswith("ss") else key.removesuffix("s")


class Strength(IntEnum):
    """How unlikely it is that another program printed the same words."""

    OPENING = 0  # a few words before a placeholder
    WHOLE = 1  # a short message, all of it
    LONG = 2  # or several short parts, in their order


def opening_key(message_words: list[str], start: int = 0) -> int:
    """Messages are filed under their first words, so that a text needs one look-up a word."""
    return crc32(" ".join(message_words[start : start + OPENING_WORDS]).encode())
