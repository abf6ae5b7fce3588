"""A task's tags, priority and complexity."""

import re

from bot.extract.labels import labels_for
from bot.tasks.breakdown import words
from bot.tasks.breakdown.draft import Draft
from bot.tasks.breakdown.ordering import DOCUMENTATION, closing_stage
from bot.tasks.breakdown.sizing import MOST_HOURS
from bot.tasks.values import Priority

_MINOR, _HARD, _CHORE = (words.pattern("effort", name) for name in ("minor", "hard", "chore"))


def tags_of(draft: Draft, shares_its_sentence: bool) -> tuple[str, ...]:
    """A sentence that asks for several things says nothing about the area of any one."""
    if draft.name.startswith("Verify the "):
        labels: tuple[str, ...] = ("testing",)
    elif quality := re.fullmatch(r"Meet the (\w+) requirements", draft.name):
        labels = (quality[1],)
    else:
        said = "" if shares_its_sentence else re.sub(r"\([^()]*\)", "", draft.description[:200])
        labels = labels_for(f"{draft.name} {said}", draft.place.area)
    kind = (
        "documentation" if closing_stage(draft.name) == DOCUMENTATION else "chore" if _CHORE.match(draft.name) else ""
    )
    labels = tuple(dict.fromkeys(label for label in (*labels, kind) if label and not (kind and label == "feature")))
    return (*(labels or ("feature",)), *([f"phase-{draft.phase}"] if draft.phase else []))


def priority_of(draft: Draft, blocks_others: bool, is_core: bool) -> Priority:
    if draft.priority:
        return draft.priority
    labels = labels_for(draft.name)
    if closing_stage(draft.name) == DOCUMENTATION:
        return "low"
    if blocks_others or "security" in labels:
        return "high"
    if _MINOR.search(draft.name):
        return "low"
    return "high" if is_core and not {"performance", "testing"} & set(labels) else "medium"


def complexity_of(draft: Draft, shares_its_sentence: bool) -> str:
    """Simple is about an hour, moderate up to four, and complex more."""
    said = "" if shares_its_sentence else draft.description[:200]
    hard = {word.lower() for word in _HARD.findall(f"{draft.name} {said}")}
    vague = draft.name.startswith(("Implement", "Build", "Meet")) + bool(draft.phase) + draft.is_whole_issue
    hours = draft.hours or 1 + 0.4 * (len(draft.criteria) + len(draft.subtasks)) + 1.25 * len(hard) + 0.75 * vague
    return "simple" if hours <= 1.5 else "moderate" if hours <= MOST_HOURS else "complex"
