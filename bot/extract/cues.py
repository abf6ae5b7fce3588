"""Finding the turns of phrase of data/cues.toml in a sentence."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice

from bot.extract import namers, subjects
from bot.extract.data import load_table
from bot.extract.faults import BROKEN_STATES, POOR_STATES
from bot.extract.grammar import subject_before
from bot.extract.namers import COMPLAINTS, Namer, Wording
from bot.extract.phrasing import ADVERBS
from bot.extract.proposal import Confidence, Strength
from bot.extract.tagging import tagged, usual_tags


@dataclass(frozen=True, slots=True)
class Cue:
    pattern: str
    namer: str
    confidence: Confidence
    strength: Strength
    reason: str
    follows_subject: bool

    @property
    def name(self) -> Namer:
        function: Namer = getattr(subjects if self.follows_subject else namers, self.namer)
        return function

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

_MOST_TRIGGERS = 12
_MOST_REPEATS = 4
_BEFORE, _AFTER = 40, 70  # how many characters a cue may reach from the word that triggers it
_LETTERS = re.compile(r"[a-z]+")
_A_TIME = re.compile(r"(?:day|week|month|quarter|year|sprint|tomorrow|term|next time) $", re.IGNORECASE)
_SUPPOSED = re.compile(
    r"\b(?:if|when|whenever|whether|unless|until|once|because|since|before|after|where|what|how|why|while|so that|as"
    r"|whatever|which|things?(?: that)?|(?:don't|doesn't|not) (?:think|believe|sure|seem|mean)(?: that)?|(?:is"
    r"|are) (?:this "
    r"|it )?something(?: that)?) $",
    re.IGNORECASE,
)


def hits(sentence: str, floor: Strength) -> Iterator[Hit]:
    """Each cue in a protected sentence that leads to a name, from left to right."""
    lowered = sentence.lower()
    near: dict[int, tuple[int, int]] = {}  # for each cue, its first and last trigger
    for word in list(filter(_TRIGGERED.__contains__, dict.fromkeys(_LETTERS.findall(lowered))))[:_MOST_TRIGGERS]:
        start, end = lowered.find(word), lowered.rfind(word)
        for place in _TRIGGERED[word]:
            earlier = near.get(place, (start, end))
            near[place] = min(start, earlier[0]), max(end, earlier[1])
    found = [
        (match.start(), place, match)
        for place, (start, end) in near.items()
        if _CUES[place].strength >= floor
        for match in islice(_compiled(place).finditer(sentence, max(0, start - _BEFORE), end + _AFTER), _MOST_REPEATS)
    ]
    for start, place, match in sorted(found, key=lambda each: each[:2]):
        cue, subject = _CUES[place], ""
        if cue.follows_subject:
            start, subject = subject_before(sentence, start)
            if not subject:
                continue
        elif cue.is_complaint and sentence.endswith((", as ", "because ", "since "), 0, start):
            pass  # the cause of some trouble
        elif _SUPPOSED.search(sentence, max(0, start - 28), start) or _is_about_a_noun(sentence, start):
            continue
        if phrase := cue.name(Wording(subject, match, sentence[match.end() :])):
            yield Hit(cue, start, match.end(), match[0].strip(), phrase)


def _is_about_a_noun(sentence: str, start: int) -> bool:
    """ "The files we need to keep are small" asks for nothing."""
    if not start or not sentence.startswith(("we ", "I ", "that we "), start) or not sentence[start - 2].isalpha():
        return False
    if usual_tags(sentence[: start - 1].rpartition(" ")[2].lower())[:1] not in ("", "N", "V", "F"):
        return False
    said = tagged(sentence[:300])
    place = bisect_left(said.starts, start)
    if not 0 < place < len(said.tags):
        return False
    is_subject = re.search(r"(?:^|,)R?T?[JR]*N+(?:IT?J*N+)?S?$", said.tags[:place]) and not _A_TIME.search(
        sentence, 0, start
    )
    lacks_an_object = said.tags[place - 1] == "N" and re.match(r"S?O[FR]+(?:V?ZV|G)R*(?:$|[,IF])", said.tags[place:])
    is_thought = said.words[place - 1] == "think" and re.search("NOF$", said.tags[:place])
    goes_on = any(word in ("is", "are", "was", "were") for word in said.words[place:])
    return bool(is_thought or (lacks_an_object and place > 4) or (is_subject and goes_on))


@cache
def _compiled(place: int) -> re.Pattern[str]:
    return re.compile(rf"(?!\B\w)(?:{_expanded(_CUES[place].pattern)})", re.IGNORECASE)  # never within a word


def _expanded(pattern: str) -> str:
    return re.sub(r"\{([A-Z_]+)\}", lambda name: f"(?:{_expanded(_FRAGMENTS[name[1]])})", pattern)
