"""Splitting a task that is more than half a day's work, where the text gives its steps."""

from collections import Counter
from dataclasses import replace

from bot.extract.grammar import mid_sentence, protect
from bot.tasks.breakdown.draft import MOST_ITEMS, Draft
from bot.tasks.breakdown.matching import Matcher
from bot.tasks.breakdown.naming import named, reads_as_command

MOST_HOURS = 4
TOO_LARGE = 'A "complex" task may take more than four hours. To split it, list its steps under it and parse again.'


def in_steps(drafts: list[Draft]) -> list[Draft]:
    times_named = Counter(text.casefold() for draft in drafts for text in (draft.name, *draft.subtasks))
    return [part for draft in drafts for part in (_steps(draft, times_named) if _is_too_large(draft) else [draft])]


def _is_too_large(draft: Draft) -> bool:
    is_large = draft.hours > MOST_HOURS if draft.hours else len(draft.subtasks) > MOST_ITEMS
    return is_large and len(draft.subtasks) > 1 and all(reads_as_command(step, True) for step in draft.subtasks)


def _steps(whole: Draft, times_named: Counter[str]) -> list[Draft]:
    """The last step waits for the others and takes the whole's place, so that what waited for it waits for all."""
    steps, criteria, name = whole.subtasks, whole.criteria, whole.name
    whole.hours = whole.hours and whole.hours / len(steps)
    whole.notes.insert(0, f"A step towards: {name}")
    parts = [*(replace(whole, key=None, code=[], follows=[*whole.follows]) for _ in steps[1:]), whole]
    for part, step in zip(parts, steps, strict=True):
        part.name, part.description, part.criteria, part.subtasks = named(protect(step)), step, [], []
        if times_named[step.casefold()] > 1:
            part.name += f" ({mid_sentence(name)})"
    whole.follows += parts[:-1]
    matcher = Matcher(parts)
    for criterion in criteria:
        (matcher.best(criterion, parts, 0.25) or whole).criteria.append(criterion)
    return parts
