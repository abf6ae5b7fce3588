"""The namers of cues that follow a subject: "the parser" should, needs, could or does not."""

import re

from bot.extract import faults, phrasing
from bot.extract.grammar import mid_sentence
from bot.extract.namers import NOT_A_THING, VAGUE, Wording, first_word, verb, work_verb
from bot.extract.phrasing import without_adverbs
from bot.extract.requirements import USERS, from_need, from_requirement
from bot.extract.verbs import (
    DESCRIPTIVE,
    IMPROVING,
    is_verb,
    is_work_verb,
)

_CONSEQUENCES = frozenset(["affect", "benefit", "break", "cause", "help", "lead", "occur", "require"])
_STAND_IN = re.compile(
    r"(?:an? |the |such (?:an? )?|any )?(?:(?:future|later|follow-?up|separate|subsequent|next) (?:\w+ )?(?:rfc"
    r"|proposal|work|version|release|pr|change|extension|iteration|spec|design)s?(?: of .+)?|rfc)",
    re.IGNORECASE,
)


def limitation(said: Wording) -> str | None:
    return f"extend {mid_sentence(said.subject)} beyond {said.rest}" if said.named else None


def ideal(said: Wording) -> str | None:
    if "ideally" not in said.cue.string[: said.cue.end()].lower():
        return None
    return verb(said) if said.subject.lower() == "we" else requirement(said)


def ability(said: Wording) -> str | None:
    opens_the_sentence = said.cue.string.startswith(said.subject)
    return from_requirement(said.subject, f"be able to {said.rest}") if opens_the_sentence else None


def requirement(said: Wording) -> str | None:
    if said.subject.lower() in ("it", "they") and is_work_verb(first_word(without_adverbs(said.rest))):
        return from_requirement(said.subject, said.rest)
    if said.subject.lower() in VAGUE:
        return _passive(said)
    if _STAND_IN.fullmatch(said.subject):
        return verb(said)
    is_forecast = phrasing.from_gerund(said.subject) and said.subject.count(" ") > 1 and said.cue[0] == " should "
    is_advice = USERS.fullmatch(said.subject) and not re.match(r"be |get |see |have ", without_adverbs(said.rest))
    if not said.named or is_advice or (is_forecast and not said.rest.startswith("be ")):
        return None
    return from_requirement(said.subject, ("not " if said.cue[0].endswith("n't ") else "") + said.rest)


def _passive(said: Wording) -> str | None:
    phrase = phrasing.from_passive(said.subject, without_adverbs(said.rest))
    is_work = is_work_verb(first_word(phrase)) and first_word(phrase) not in DESCRIPTIVE - {"accept", "show"}
    return phrase if is_work and said.subject.lower() != "which" else None


def improvement(said: Wording) -> str | None:
    if _STAND_IN.fullmatch(said.subject):
        return work_verb(said)
    phrase = _passive(said)
    if first_word(phrase) in IMPROVING:
        return phrase
    better = re.match(
        r"be (?:much |a lot )?(?:better|clearer|faster|simpler|easier|smarter|shorter|smaller|more \w+)(?=\W*$|,)",
        without_adverbs(said.rest),
    )
    return from_requirement(said.subject, said.rest) if better and said.named else None


def potential(said: Wording) -> str | None:
    if said.subject.lower().endswith(("people", "users", "user", "others")):
        return None
    if said.named and said.rest.startswith("become "):
        return from_requirement(said.subject, said.rest.replace("become", "be", 1))
    if said.named and re.match(r"(?:have|gain|get) (?:an?|its own|their own) ", said.rest):
        return requirement(said)
    predicate = without_adverbs(said.rest)
    if said.named and predicate.startswith(("be made to ", "be able to ")):
        return from_requirement(said.subject, predicate.partition(" to ")[2])
    if not said.named or predicate.startswith(("be ", "have ")):
        return _passive(said)
    action = first_word(predicate)
    return requirement(said) if (is_verb(action) or predicate != said.rest) and action not in _CONSEQUENCES else None


def subject(said: Wording) -> str | None:
    return (phrasing.from_gerund(said.subject) or phrasing.from_noun_phrase(said.subject)) if said.named else None


def fronted(said: Wording) -> str | None:
    """ "Offline mode" is something that we want to "look into"."""
    action = re.match(r"([a-z]+(?: (?:into|at|on|up|about|with))?)\b(.*)", said.rest)
    return phrasing.from_verb_phrase(f"{action[1]} {mid_sentence(said.subject)}{action[2]}") if action else None


def benefit(said: Wording) -> str | None:
    """ "Caching the index" "would save time"."""
    return (
        phrasing.from_gerund(said.subject)
        if not re.match(r"have|not|be(?! \w+er)|require|break|mean", said.rest)
        else None
    )


def need(said: Wording) -> str | None:
    is_dependency = said.rest[:1].isupper() and said.rest.partition(" ")[0][1:].islower()  # "The build needs Docker"
    is_dependency |= re.match(r"\S+ v?\d+\.\d", said.rest) is not None
    is_work = said.named and not is_dependency and not re.match(r"(?:more )?(?:eyes|help|time)\b", said.rest)
    return from_need(said.subject, said.rest) if is_work else None


def state(said: Wording) -> str | None:
    return faults.from_state(said.subject, said.cue["state"].lower(), said.rest) if said.named else None


def misbehaviour(said: Wording) -> str | None:
    return faults.from_misbehaviour(said.subject, said.rest) if said.named else None


def gap(said: Wording) -> str | None:
    if not (said.named or said.subject.lower() == "we") or NOT_A_THING.match(said.rest):
        return None
    lacking = said.cue["verb"] or "have"
    if lacking != "have" and (not is_work_verb(lacking) or lacking in DESCRIPTIVE):
        return None
    return faults.from_gap(said.subject, lacking, said.rest)


def shortfall(said: Wording) -> str | None:
    return faults.from_shortfall(said.subject, said.rest) if said.named else None
