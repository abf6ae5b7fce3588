"""A row of a table of requirements, tasks or endpoints."""

import re
from dataclasses import dataclass

from bot.tasks.breakdown import words
from bot.tasks.breakdown.entries import FINISHED, KEY, Entry, hours_from, key_from, priority_from, read_entry

_MEANINGS = words.patterns("columns")


@dataclass(frozen=True, slots=True)
class Row:
    entry: Entry
    criteria: list[str]
    finished: bool


def read_row(cells: tuple[tuple[str, str], ...]) -> Row | None:
    """None for a table of something other than work."""
    row: dict[str, str] = {}
    for title, cell in cells:
        meaning = next((meaning for meaning, titles in _MEANINGS.items() if titles.fullmatch(title.strip())), "")
        if cell.strip("-–— "):
            row.setdefault("detail" if meaning == "name" and "name" in row else meaning, cell)
    if "path" in row:
        row["name"] = "`" + f"{row.get('method', '')} {row['path']}".replace("`", "").strip() + "`"
    if re.fullmatch(KEY, row.get("name", "")):
        row["key"] = row.pop("name")
    if "name" not in row and ("key" in row or "phase" in row):
        row["name"] = row.pop("detail", "")
    if not row.get("name"):
        return None
    entry = read_entry(row["name"])
    if "detail" in row:
        entry.label, entry.detail = entry.text, row["detail"]
    entry.key = key_from(row["key"]) if "key" in row else entry.key
    entry.priority = priority_from(row.get("priority", "")) or entry.priority
    entry.hours = hours_from(row.get("estimate", ""))
    entry.needs = row.get("needs", entry.needs)
    entry.phase = phase[0] if (phase := re.search(r"\d+", row.get("phase", ""))) else None
    criteria = [part.strip("-• ") for part in re.split(r"\n|; ", row.get("criteria", "")) if part.strip("-• ")]
    return Row(entry, criteria, any(FINISHED.match(row.get(column, "")) for column in ("status", "priority", "phase")))
