"""The word tables of the extractor."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any


@cache
def load_table(name: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def word_list(name: str, table: str = "words") -> frozenset[str]:
    return frozenset(load_table(table)[name].split())


def load_rows(name: str) -> dict[str, str]:
    """A learned table of two columns, written by training/notes."""
    cells = iter(Path(__file__).with_name(f"{name}.tsv").read_text(encoding="utf-8").replace("\n", "\t").split("\t"))
    return dict(zip(cells, cells, strict=False))
