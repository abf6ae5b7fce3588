"""Finding the turns of phrase of data/cues.toml in a sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from bot.extract.data import load_table
from bot.extract.faults import BROKEN_STATES, POOR_STATES
from bot.extract.grammar import subject_before
from bot.extract.namers import COMPLAINTS, NAMERS, Wording
from bot.extract.phrasing import ADVERBS
from bot.extract.proposal import Confidence, Strength


@dataclass(frozen=True, slots=True)
class Cue:
    pattern: str
    namer: str
    confidence: Confidence
    strength: Strength
    reason: str
    follows_subject: bool

    @property
    def is_complaint(self) -> bool:
        return self.namer in COMPLAINTS


@dataclass(frozen=True, slots=True)
class Hit:
    cue: Cue
    start: int  # of its clause
    end: int  # of the cue
    words: str
    phrase: str  # an imperative, still untrimmed


_TABLE = load_table("cues")
_FRAGMENTS = {"ADVERBS": ADVERBS, "BROKEN_STATES": BROKEN_STATES, "POOR_STATES": POOR_STATES, **_TABLE["fragments"]}
_CUES = [
    Cue(row["pattern"], row["namer"], row["means"][0], Strength[row["means"][1]], row["means"][2], "subject" in row)
    for row in _TABLE["cues"]
]
_TRIGGERED: dict[str, list[int]] = {}
for _place, _row in enumerate(_TABLE["cues"]):
    for _word in _row["words"].split():
        _TRIGGERED.setdefault(_word, []).append(_place)

_MOST_REPEATS = 6
_LETTERS = re.compile(r"[a-z]+")
_SUPPOSED = re.compile(
    r"\b(?:if|when|whenever|whether|unless|until|once|because|since|before|after|where|what|how|why|while|so that|as"
    r"|whatever|which|things?(?: that)?|(?:don't|do not|not) (?:think|believe|sure)(?: that)?|(?:is|are) (?:this "
    r"|it )?something(?: that)?) $",
    re.IGNORECASE,
)


def hits(sentence: str, floor: Strength) -> Iterator[Hit]:
    """Each cue in a protected sentence that leads to a name, from left to right."""
    triggers = _TRIGGERED.keys() & _LETTERS.findall(sentence.lower())
    places = {place for word in triggers for place in _TRIGGERED[word] if _CUES[place].strength >= floor}
    found = [
        (match.start(), place, match)
        for place in places
        for match in islice(_compiled(place).finditer(sentence), _MOST_REPEATS)
    ]
    for start, place, match in sorted(found, key=lambda each: each[:2]):
        cue, subject = _CUES[place], ""
        if cue.follows_subject:
            start, subject = subject_before(sentence, start)
            if not subject:
                continue
        elif _SUPPOSED.search(sentence, max(0, start - 28), start):
            continue
        if phrase := NAMERS[cue.namer](Wording(subject, match, sentence[match.end() :])):
            yield Hit(cue, start, match.end(), match[0].strip(), phrase)


@cache
def _compiled(place: int) -> re.Pattern[str]:
    return re.compile(_expanded(_CUES[place].pattern), re.IGNORECASE)


def _expanded(pattern: str) -> str:
    return re.sub(r"\{([A-Z_]+)\}", lambda name: f"(?:{_expanded(_FRAGMENTS[name[1]])})", pattern)
