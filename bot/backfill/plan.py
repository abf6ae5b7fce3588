"""What a backfill would do with each open issue."""

from dataclasses import dataclass
from typing import Literal

from bot.classify.classifier import classify
from bot.classify.result import Evidence, Workflow
from bot.config.repository import RepoConfig
from bot.extract.notes import looks_like_notes
from bot.github.events import Issue
from bot.text.reading import read_issue

# `label` becomes `labelled` once that is done; `left` is for an issue that changed hands meanwhile.
Action = Literal["label", "labelled", "unsure", "has-label", "ignored", "left"]


@dataclass(slots=True)
class Step:
    number: int
    title: str
    task_type: Workflow
    confidence: int
    label: str
    action: Action


def plan(issue: Issue, config: RepoConfig, fixed_text: frozenset[str]) -> Step:
    others = tuple(name for name in issue.label_names if not config.labels.meaning(name))
    is_notes = looks_like_notes(issue.title, issue.body)
    evidence = Evidence(others, issue.type.name if issue.type else None, is_notes=is_notes)
    result = classify(read_issue(issue.title, issue.body, fixed_text), evidence, rules=config.classifier == "rules")
    author = issue.user
    action: Action
    if others != issue.label_names:
        action = "has-label"
    elif config.ignores(issue.title, author.login, others) or (author.is_bot and not config.trusts(author.login)):
        action = "ignored"
    else:
        action = "label" if result.confidence >= config.thresholds.high else "unsure"
    label = config.labels.of(result.task_type)
    return Step(issue.number, issue.title, result.task_type, result.confidence, label, action)
