"""The learner's quality.

python benchmarks/learning.py labels NLBSE_TRAIN   # cross-validation on {project, title, body, label}
python benchmarks/learning.py replay TYPES_EVAL    # {id, project, title, body, type}; ids end in a number
"""

import json
import random
import re
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.metrics import f1_score

from bot.classify.classifier import classify
from bot.classify.result import WORKFLOWS
from bot.learn.adaptation import Case, learn_adaptation
from bot.learn.choice import learn_choice
from bot.learn.features import features_of
from bot.learn.labeller import learn_labels
from bot.learn.meaning import features_with_meaning
from bot.text.reading import read_issue

DECISIONS = (0, 10, 20, 30, 40, 50, 75)


def by_project(path):
    projects = defaultdict(list)
    with Path(path).open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            projects[row["project"]].append(row)
    return projects


def labels(path):
    projects = by_project(path)
    scores, applied, right = [], 0, 0
    for project, rows in projects.items():
        examples = list(features_with_meaning(((row["title"], row["body"]) for row in rows), threads=2))
        truth = [row["label"] for row in rows]
        scores.append(f1_score(truth, learn_choice(examples, truth).held_out, average="macro"))
        print(f"{project:24} leave-one-out F1 {scores[-1]:.3f}")
        for fold in range(5):
            known = [at for at in range(len(rows)) if at % 5 != fold]
            labeller, _ = learn_labels([examples[at] for at in known], [[truth[at]] for at in known], ["*"])
            for at in range(fold, len(rows), 5):
                suggested = labeller.suggest(examples[at], []) if labeller else []
                applied, right = applied + len(suggested), right + (truth[at] in suggested)
    print(f"mean F1 {np.mean(scores):.3f}")
    issues = sum(map(len, projects.values()))
    print(f"learn_labels, 5-fold: labels {applied / issues:.0%} of issues, {right / applied:.1%} of them rightly")


def replay(path):
    """The first issues of each project are decided; errors are counted on all that follow the first 75."""
    projects = {
        project: [_case(row) for row in sorted(rows, key=lambda row: int(re.findall(r"\d+", row["id"])[-1]))]
        for project, rows in by_project(path).items()
        if len(rows) >= 100
    }
    later = sum(len(cases) - DECISIONS[-1] for cases in projects.values())
    print("| Errors after this many issues | Later issues |", " | ".join(map(str, DECISIONS)), "|")
    for habit, accepts in (("every issue decided", 1), ("errors and one in ten others decided", 0.1)):
        errors = {name: [_errors(cases, count, accepts) for count in DECISIONS] for name, cases in projects.items()}
        for name, counts in errors.items() if accepts == 1 else ():
            print(f"| {name} | {len(projects[name]) - DECISIONS[-1]} |", " | ".join(map(str, counts)), "|")
        shares = (f"{total / later:.1%}" for total in np.sum(list(errors.values()), axis=0))
        print(f"| All, {habit} | {later} |", " | ".join(shares), "|")


def _case(row):
    shipped = classify(read_issue(row["title"], row["body"])).probabilities
    return Case(features_of(row["title"], row["body"]), shipped, WORKFLOWS.index(row["type"]))


def _errors(cases, count, accepts):
    chance = random.Random(0)
    known = [
        case
        if np.argmax(case.shipped) != case.decided or chance.random() < accepts
        else Case(case.features, case.shipped, None)
        for case in cases[:count]
    ]
    adaptation = learn_adaptation(known)[0] if any(case.decided is not None for case in known) else None
    return sum(
        np.argmax(adaptation.adapt(case.features, case.shipped) if adaptation else case.shipped) != case.decided
        for case in cases[DECISIONS[-1] :]
    )


if __name__ == "__main__":
    {"labels": labels, "replay": replay}[sys.argv[1]](*sys.argv[2:])
