"""Text as its reader sees it."""

import unicodedata

_JOINERS = "\u200c\u200d"  # some scripts and emoji need them


def as_seen(text: str) -> str:
    """Without the invisible characters in which instructions for an agent can hide from whoever approves."""
    if text.isascii():
        return text
    kept = "".join(letter for letter in text if letter in _JOINERS or unicodedata.category(letter) != "Cf")
    return unicodedata.normalize("NFC", kept).replace("\u00a0", " ")
