"""What a heading says about the section under it."""

import re
from functools import lru_cache

from bot.tasks.breakdown import words

_ROLES = words.patterns("sections")
_QUALIFIER = words.pattern("headings", "qualifier")
_AREA = words.pattern("headings", "area")
_QUALITY = words.pattern("headings", "quality")
_PHASE = re.compile(
    rf"\W*(?:\d+[.)] )?{words.source('headings', 'phase')}s? ?"
    r"(\d+(?:\.\d+)?|(?-i:[A-F]|I{1,3}|IV|V)\b|one|two|three|four|five)"
    r"(?:[-–]\d+)?(?:$|\s*[:.(–—-]| (?-i:[A-Z]))",
    re.IGNORECASE,
)
OPTION = re.compile(rf"\b{words.source('headings', 'option')} #?(\d|(?-i:[A-E]))\b", re.IGNORECASE)
_CHOICE = words.pattern("phrases", "choice")
_DECORATION = re.compile(r"^\W*(?:\d+(?:\.\d+)*[.)]? |[A-Z][.)] |[IVX]+\. )?\W*|\([^()]*\)|[^\w)`]+$")


def bare(heading: str) -> str:
    """Without numbering, emoji and asides."""
    return " ".join(_DECORATION.sub("", _DECORATION.sub("", heading[:120].replace("’", "'"))).split())


@lru_cache(maxsize=512)
def _role(heading: str) -> str | None:
    plain = heading[found.end() :] if (found := _QUALIFIER.match(heading)) else heading
    for text in dict.fromkeys((heading, plain)):
        for role, pattern in _ROLES.items():
            if pattern.fullmatch(text):
                return role
    return None


def role_of(heading: str) -> str | None:
    heading = bare(heading).lower()
    if len(heading.split()) > 12:
        return None
    parts = re.split(r",? (?:and|&) | ?/ ?|, | [-–—] ", heading)
    roles = [_role(part) for part in parts] if len(parts) > 1 else []
    if roles and all(roles):  # "Goals and non-goals" has its own labels inside
        return roles[0]
    return _role(heading) or (roles[0] if roles and roles[0] not in ("aside", "parts") else None)


def phase_of(heading: str) -> str | None:
    found = _PHASE.match(heading)
    return found[1].lower() if found else None


def is_area(heading: str) -> bool:
    return _AREA.fullmatch(bare(heading)) is not None


def is_quality(heading: str) -> bool:
    return _QUALITY.fullmatch(bare(heading)) is not None


def chosen_option(sentences: list[str]) -> str | None:
    """The number or letter in "we went with option B" or "Option B (recommended)". The last word counts."""
    for sentence in reversed(sentences):
        if (choice := _CHOICE.search(sentence)) and not re.search(r"(?:not|n't) $", sentence[: choice.start()]):
            before = list(OPTION.finditer(sentence, 0, choice.start()))
            if option := OPTION.search(sentence, choice.end()) or (before[-1] if before else None):
                return option[1].lower()
    return None
