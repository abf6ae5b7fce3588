"""Users' text whose `code spans` should still look like code."""

from bot.render import escape


def with_code(words: str, limit: int = 300) -> str:
    """One line of Markdown. All that is outside a pair of backticks is escaped."""
    line = escape.shorten(" ".join(words.split()), limit)
    parts = line.split("`")
    if len(parts) % 2 == 0 or not all(part.strip() for part in parts[1::2]) or not all(parts[2:-1:2]):
        return escape.text(line, limit)
    return "".join(escape.code(part, limit) if place % 2 else _spaced(part, limit) for place, part in enumerate(parts))


def _spaced(words: str, limit: int) -> str:
    if not words.strip():
        return words
    return " " * words.startswith(" ") + escape.text(words, limit) + " " * words.endswith(" ")
