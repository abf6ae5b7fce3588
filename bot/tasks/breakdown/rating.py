"""A task's tags, priority and complexity."""

from bot.extract.labels import labels_for
from bot.tasks.breakdown import words
from bot.tasks.breakdown.draft import Draft
from bot.tasks.breakdown.ordering import DOCUMENTATION, closing_stage
from bot.tasks.values import Priority

_MINOR, _HARD = words.pattern("effort", "minor"), words.pattern("effort", "hard")


def tags_of(draft: Draft) -> tuple[str, ...]:
    labels = labels_for(f"{draft.name} {draft.description[:200]}", draft.place.area)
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


def complexity_of(draft: Draft) -> str:
    """Simple is about an hour, moderate two or three, and complex four or more."""
    hard = {word.lower() for word in _HARD.findall(f"{draft.name} {draft.description[:200]}")}
    vague = draft.name.startswith(("Implement", "Build", "Meet")) or bool(draft.phase)
    hours = draft.hours or 1 + 0.4 * (len(draft.criteria) + len(draft.subtasks)) + 1.25 * len(hard) + 0.75 * vague
    return "simple" if hours <= 1.5 else "moderate" if hours < 4 else "complex"
