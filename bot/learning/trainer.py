"""The child process that trains. It reads one JSON job, and writes a line of JSON and then the model's bytes."""

import json
import os
import sys
from dataclasses import asdict
from typing import Any

from bot.classify.classifier import classify
from bot.classify.result import WORKFLOWS, Evidence
from bot.learn.adaptation import Adaptation, Case, learn_adaptation
from bot.learn.encoder import encoder
from bot.learn.features import features_of
from bot.learn.labeller import Labeller, learn_labels
from bot.learn.meaning import features_with_meaning
from bot.learn.packing import pack
from bot.text.reading import read_issue


def _types(job: dict[str, Any]) -> tuple[Adaptation | None, dict[str, Any]]:
    fixed_text, cases = frozenset(job["fixed_text"]), []
    for issue in job["issues"]:
        reading = read_issue(issue["title"], issue["body"], fixed_text)
        shipped = classify(reading, Evidence(tuple(issue["labels"]), issue["type"])).probabilities
        decided = WORKFLOWS.index(issue["decided"]) if issue["decided"] else None
        cases.append(Case(features_of(issue["title"], issue["body"]), shipped, decided))
    adaptation, trial = learn_adaptation(cases)
    return adaptation, asdict(trial)


def _labels(job: dict[str, Any]) -> tuple[Labeller | None, dict[str, Any]]:
    examples = list(features_with_meaning(((issue["title"], issue["body"]) for issue in job["issues"]), threads=1))
    encoder.cache_clear()  # The fit needs the room.
    labeller, quality = learn_labels(examples, [issue["labels"] for issue in job["issues"]], job["patterns"])
    return labeller, {"patterns": job["patterns"], "labels": [asdict(label) for label in quality]}


def main() -> None:
    os.nice(10)
    model, report = {"types": _types, "labels": _labels}[sys.argv[1]](json.load(sys.stdin.buffer))
    sys.stdout.buffer.write(json.dumps(report).encode() + b"\n" + (pack(model) if model else b""))


if __name__ == "__main__":
    main()
