"""The patterns of words.toml."""

import re
import tomllib
from pathlib import Path

_TABLES: dict[str, dict[str, str]] = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))


def source(table: str, name: str) -> str:
    return "(?:" + "".join(line.lstrip() for line in _TABLES[table][name].splitlines()) + ")"


def pattern(table: str, name: str) -> re.Pattern[str]:
    return re.compile(source(table, name), re.IGNORECASE)


def patterns(table: str) -> dict[str, re.Pattern[str]]:
    return {name: pattern(table, name) for name in _TABLES[table]}
