"""Labels and priority, from the words of an item."""

import re
from collections.abc import Sequence

from bot.extract.data import load_table
from bot.extract.proposal import Confidence, Priority

_TABLE = load_table("labels")
_AREAS, _KINDS, _PRIORITIES = (
    {name: re.compile(rf"\b(?:{words})\b") for name, words in _TABLE[part].items()}
    for part in ("areas", "kinds", "priorities")
)
_GROUP = re.compile(r"^(?:area|kind|type|component|category|topic) ?[/:-] ?")
_ADDS = (
    "add ",
    "implement ",
    "support ",
    "allow ",
    "introduce ",
    "create ",
    "build ",
    "improve ",
    "let ",
    "make it possible ",
)


def labels_for(text: str, topic: str = "") -> tuple[str, ...]:
    """`topic`, such as the heading above, tells the area when the text does not."""
    text = text.lower()
    areas = _matching(_AREAS, text) or _matching(_AREAS, topic.lower())
    kinds = _matching(_KINDS, text) or (("feature",) if text.startswith(_ADDS) else ())
    return areas + kinds


def repository_labels(suggested: Sequence[str], existing: Sequence[str]) -> list[str]:
    """The repository's own label for each suggestion that has one, such as "area/docs" for documentation."""
    by_meaning = {_GROUP.sub("", name.casefold()): name for name in existing} | {
        name.casefold(): name for name in existing
    }
    spellings = ([label.casefold(), *_TABLE["synonyms"].get(label, [])] for label in suggested)
    found = (next((by_meaning[word] for word in words if word in by_meaning), None) for words in spellings)
    return list(dict.fromkeys(name for name in found if name))


def stated_priority(text: str) -> Priority | None:
    text = text.lower().replace("’", "'")
    text, is_low = _PRIORITIES["low"].subn("", text)  # First, since "not urgent" holds "urgent".
    if _PRIORITIES["critical"].search(text):
        return "critical"
    return "high" if _PRIORITIES["high"].search(text) else "low" if is_low else None


def usual_priority(confidence: Confidence, labels: tuple[str, ...]) -> Priority:
    """For an item whose note does not say how urgent it is."""
    if confidence == "ALTERNATIVE":
        return "low"
    return "high" if "security" in labels and confidence == "RECOMMENDED" else "medium"


def _matching(patterns: dict[str, re.Pattern[str]], text: str) -> tuple[str, ...]:
    return tuple(name for name, pattern in patterns.items() if pattern.search(text))
