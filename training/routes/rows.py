"""The rows that the routing model learns from."""

import csv
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bot.classify.classifier import classify
from bot.classify.result import Workflow
from bot.text.reading import Reading, read_issue

HERE = Path(__file__).parent
MEANINGS = HERE / "meanings.npz"
WRITTEN = "written"


@dataclass(frozen=True)
class Row:
    reading: Reading
    project: str
    agent: str
    complexity: str
    flags: frozenset[str]

    @cached_property
    def task_type(self) -> Workflow:
        return classify(self.reading).task_type


def labelled(issue_files: Sequence[Path]) -> list[Row]:
    """An issue without an `id` is known by its file's folder and its line, as in "nlbse24:12"."""
    issues = {}
    for file in issue_files:
        with file.open(encoding="utf-8") as lines:
            for number, issue in enumerate(map(json.loads, lines), 1):
                issues[issue.get("id", f"{file.resolve().parent.name}:{number}")] = issue
    with (HERE / "labels.tsv").open(encoding="utf-8") as lines:
        labels = list(csv.DictReader(lines, delimiter="\t"))
    if missing := [label["id"] for label in labels if label["id"] not in issues]:
        raise SystemExit(f"{len(missing)} labelled issues are in none of these files, such as {missing[0]}")
    return [
        Row(
            read_issue(issue["title"], issue["body"]),
            issue["project"],
            label["agent"],
            label["complexity"],
            frozenset(label["flags"].split()) - {"-"},
        )
        for label in labels
        for issue in [issues[label["id"]]]
    ]


def written() -> Iterator[Row]:
    heading: list[str] = []
    texts = (file.read_text(encoding="utf-8") for file in sorted(HERE.glob("examples/*.txt")))
    for line in "\n".join(texts).splitlines():
        if line.startswith("[") and line.endswith("]"):
            heading = line.strip("[]").split()
        elif line:
            title, _, body = line.partition(" | ")
            yield Row(read_issue(title, body), WRITTEN, heading[0], heading[1], frozenset(heading[2:]))
