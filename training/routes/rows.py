"""The rows that the routing model learns from."""

import csv
import json
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bot.classify.classifier import classify
from bot.classify.result import Workflow
from bot.route.signals import form
from bot.text.reading import Reading, read_issue
from bot.text.words import tokens

HERE = Path(__file__).parent
VECTORS = HERE / "vectors.npz"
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


def lexicon() -> dict[str, list[str]]:
    groups = tomllib.loads((HERE / "lexicon.toml").read_text(encoding="utf-8"))
    return {name: words.split() for name, words in groups.items()}


def common_words(issue_files: list[Path]) -> list[str]:
    """The usual spelling of each stem that two projects use, or an example."""
    texts = [(WRITTEN, row.reading) for row in written()]
    for file in issue_files:
        with file.open(encoding="utf-8") as lines:
            texts += [(issue["project"], read_issue(issue["title"], issue["body"])) for issue in map(json.loads, lines)]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    projects = defaultdict(set)
    for project, reading in texts:
        for word in tokens(f"{reading.title} {reading.prose[:1_500]}"):
            if word.isalpha() and word.isascii() and 1 < len(word) < 18:
                spellings[form(word)][word] += 1
                projects[form(word)].add(project)
    common = (stem for stem, used_in in projects.items() if len(used_in) > 1 or WRITTEN in used_in)
    return sorted(spellings[stem].most_common(1)[0][0] for stem in common)
