"""Reading the files that users hand to a command."""

import json
from collections.abc import Iterator
from typing import Any, TextIO

import click

from bot.errors import UserError

TEXT_FILE = click.File(encoding="utf-8-sig")


def read_text(file: TextIO) -> str:
    try:
        return file.read()
    except UnicodeDecodeError as error:
        raise _not_utf8(file) from error


def read_rows(file: TextIO, *required: str) -> Iterator[dict[str, Any]]:
    """Each object of a JSON Lines file. `title` and `body` are always strings; empty rows are skipped."""
    try:
        for number, line in enumerate(file, 1):
            if line.strip():
                yield _row(line, f"{file.name}, line {number}", required)
    except UnicodeDecodeError as error:
        raise _not_utf8(file) from error


def _row(line: str, place: str, required: tuple[str, ...]) -> dict[str, Any]:
    try:
        parsed = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{place}: not valid JSON ({error})") from error
    if not isinstance(parsed, dict):
        raise UserError(f"{place}: expected one JSON object a line")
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
