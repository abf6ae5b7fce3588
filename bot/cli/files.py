"""Reading the files that users hand to a command."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

import click

from bot.errors import UserError

TEXT_FILE = click.File(encoding="utf-8-sig")
_EXPECTED = "Write one JSON object a line, or one array of them, and nothing else."


def read_text(file: TextIO) -> str:
    try:
        return file.read()
    except UnicodeDecodeError as error:
        raise _not_utf8(file) from error


def read_rows(file: TextIO, *required: str) -> Iterator[dict[str, Any]]:
    """Each object of a JSON Lines file, or of one JSON array. `title` and `body` are always strings."""
    try:
        for number, line in enumerate(file, 1):
            if line.lstrip().startswith("["):  # as `gh issue list --json` writes
                for place, item in enumerate(_parsed(line + file.read(), file, number), 1):
                    yield _row(item, f"{file.name}, item {place}", required)
            elif line.strip():
                yield _row(_parsed(line.rstrip(), file, number), f"{file.name}, line {number}", required)
    except UnicodeDecodeError as error:
        raise _not_utf8(file) from error


def _parsed(text: str, file: TextIO, first_line: int) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        place = f"{file.name}, line {first_line + error.lineno - 1}"
        raise UserError(f"{place}: not valid JSON at column {error.colno}. {_EXPECTED}") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{file.name}, line {first_line}: a number is too long, or the nesting too deep") from error


def _row(parsed: object, place: str, required: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(parsed, dict):
        raise UserError(f"{place}: not an object. {_EXPECTED}")
    row = {key.strip().lower(): value for key, value in parsed.items()}
    if "title" not in row and "body" not in row:
        raise UserError(f'{place}: needs a "title" or a "body"')
    for key in required:
        if row.get(key) in (None, ""):
            raise UserError(f'{place}: "{key}" is missing')
    for key in ("title", "body"):
        row[key] = row.get(key) or ""
        if not isinstance(row[key], str):
            raise UserError(f'{place}: "{key}" must be text')
    return row


def _not_utf8(file: TextIO) -> UserError:
    return UserError(f"{file.name} is not UTF-8 text. Save it as UTF-8 and try again.")
