"""The labelled issues that the type model learns from, and how much each counts."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bot.classify.model import OUTCOMES
from bot.cli.files import read_rows
from bot.errors import UserError
from bot.text.reading import Reading, read_issue

HERE = Path(__file__).parent
EXAMPLE_FILES = sorted(HERE.glob("examples/*.jsonl"))
MEANINGS = HERE / "meanings.npz"
WRITTEN = "model-written"

_SAME_AS = {"bug": "development", "feature": "development"}
_WEIGHT_BY_ORIGIN = {WRITTEN: 2.0, "title-regex": 0.35}
_DEVELOPMENT_WEIGHT = 0.85  # trackers are mostly development, which would drown the other types
_FULL_WEIGHT_ROWS = 100  # more rows of one type from one project teach the project, not the type
_UNNAMED_GROUPS = 10


@dataclass(frozen=True, slots=True)
class Row:
    reading: Reading
    outcome: int
    project: str
    origin: str
    weight: float


def load_rows(files: Sequence[Path]) -> list[Row]:
    lines = (HERE / "relabels.jsonl").read_text(encoding="utf-8").splitlines()
    relabels = {entry["issue"]: entry["type"] for entry in map(json.loads, lines)}
    rows = [row for path in (*files, *EXAMPLE_FILES) for row in _rows_of(path, relabels)]
    sizes = Counter((row.project, row.outcome) for row in rows)
    return [
        replace(row, weight=row.weight * min(1, (_FULL_WEIGHT_ROWS / sizes[row.project, row.outcome]) ** 0.5))
        for row in rows
    ]


def _rows_of(path: Path, relabels: dict[str, str | None]) -> Iterator[Row]:
    with path.open(encoding="utf-8-sig") as file:
        for number, entry in enumerate(read_rows(file)):
            project = str(entry.get("project") or f"group {number % _UNNAMED_GROUPS}")
            given = str(entry.get("type") or entry.get("label") or "").strip().lower()
            digest = hashlib.sha256(f"{project}\n{entry['title']}".encode(errors="replace")).hexdigest()[:12]
            name = relabels.get(digest, _SAME_AS.get(given, given))
            if name is None:  # too ambiguous to learn from
                continue
            if name not in OUTCOMES:
                raise UserError(f'{path}: the "type" of {entry["title"]!r} must be one of {", ".join(OUTCOMES)}')
            origin = str(entry.get("label_origin", ""))
            weight = _WEIGHT_BY_ORIGIN.get(origin, 1.0) * (_DEVELOPMENT_WEIGHT if name == "development" else 1.0)
            yield Row(read_issue(entry["title"], entry["body"]), OUTCOMES.index(name), project, origin, weight)
