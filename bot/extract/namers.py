"""For each kind of cue, the imperative that its clause implies. None means that the clause is not work after all."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bot.extract import faults, phrasing
from bot.extract.data import word_list
from bot.extract.grammar import PRONOUNS, mid_sentence
from bot.extract.phrasing import without_adverbs
from bot.extract.requirements import USERS, from_need, from_requirement
from bot.extract.verbs import DESCRIPTIVE, IMPROVING, NO_PROMISE, base_form, is_verb, is_work_verb

_VAGUE = word_list("vague")
_SPEAKERS = word_list("speakers")
_CONSEQUENCES = frozenset(["affect", "benefit", "break", "cause", "help", "lead", "occur", "require"])
_STAND_IN = re.compile(
    r"(?:an? |the |such (?:an? )?|any )?(?:(?:future|later|follow-?up|separate|subsequent|next) (?:\w+ )?(?:rfc"
    r"|proposal|work|version|release|pr|change|extension|iteration|spec|design)s?(?: of .+)?|rfc)",
    re.IGNORECASE,
)
_TAKES_AN_INFINITIVE = re.compile(r"\b(?:ways?|option|ability|able|time|place|tool\w*|help|support|work)$")
_THE_DOCUMENT = re.compile(
    r"\baction items?$|^this (?:rfc|proposal|spec|section|document|doc|list|report|post|note|template)$",
    re.IGNORECASE,
)
_NOT_A_THING = re.compile(
    r"(?:\w+ ){0,2}(?:time|ideas?|plans?|need|reason|point|doubt|objections?|updates?|consensus|evidence|guarantee"
    r"|problem|issue|difference|impact|choice|answer|quorum"
    r"|agreement|meeting|interest|intention|harm|rush|longer|luck|indication|concerns?|feedback|input|thoughts|changes?"
    r"|action|possibilities|world|dates?|deadline)\b(?! (?:limit|zone|track|templ|form|check))"
    r"|(?:\w+ )?(?:your|you)\b|(?:to|not|no|nothing|is|are|was|and|or|but|here|now)\b|\W*$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Wording:
    subject: str
    cue: re.Match[str]
    rest: str

    @property
    def named(self) -> bool:
        """Whether the subject is a thing that a title can mention."""
        subject = self.subject.lower()
        return (
            subject not in _VAGUE
            and not subject.startswith("such ")
            and subject not in _SPEAKERS
            and not _THE_DOCUMENT.search(subject)
        )


Namer = Callable[[Wording], str | None]
NAMERS: dict[str, Namer] = {}
COMPLAINTS = frozenset(("state", "misbehaviour", "gap", "shortfall", "absence", "request", "limitation", "obstacle"))


def _namer(function: Namer) -> Namer:
    NAMERS[function.__name__] = function
    return function


def _first(phrase: str | None) -> str:
    return phrase.partition(" ")[0] if phrase else ""


@_namer
def verb(said: Wording) -> str | None:
    return phrasing.from_verb_phrase(said.rest)


@_namer
def work_verb(said: Wording) -> str | None:
    phrase = verb(said)
    return phrase if is_work_verb(_first(phrase)) and _first(phrase) not in DESCRIPTIVE else None


@_namer
def promise(said: Wording) -> str | None:
    """ "We will use X" describes a design, and "we will discuss X" a meeting."""
    if re.match(r"have (?!to|an? )|be able|only|make sure|ensure|continue", without_adverbs(said.rest)):
        return None
    phrase = verb(said)
    return None if _first(phrase) in NO_PROMISE else phrase


@_namer
def thing(said: Wording) -> str | None:
    wanted = re.match(r"(?!an? |some|more )(\S+(?: \S+){0,4}?) to (([a-z]+) .+)", said.rest)
    is_clause = wanted and (wanted[3] == "be" or (is_verb(wanted[3]) and not wanted[1].endswith("s")))
    if wanted and USERS.fullmatch(wanted[1]) and wanted[3] != "be" and "want" in said.cue[0]:
        return None
    if wanted and is_clause and not _TAKES_AN_INFINITIVE.search(wanted[1]):
        return None if wanted[1] in PRONOUNS else from_requirement(wanted[1], wanted[2])
    if someone := re.match(r"some(?:one|body) to ", said.rest):
        return phrasing.from_verb_phrase(said.rest[someone.end() :])
    return None if _NOT_A_THING.match(said.rest) else phrasing.from_noun_phrase(said.rest)


@_namer
def request(said: Wording) -> str | None:
    return thing(said)


@_namer
def doing(said: Wording) -> str | None:
    return phrasing.from_gerund(said.rest) or thing(said)


@_namer
def anything(said: Wording) -> str | None:
    if said.cue[0].startswith("said"):
        return promise(said)
    if wish := re.match(r"for ((?:\S+ ){1,4}?)to ", said.rest):
        who, predicate = wish[1].strip(), said.rest[wish.end() :]
        return phrasing.from_verb_phrase(predicate) if who in ("us", "someone") else from_requirement(who, predicate)
    if said.cue[0].endswith("planning "):
        return phrasing.from_verb_phrase(said.rest[3:]) if said.rest.startswith("to ") else thing(said)
    if opening := re.match(r"(?:to|we(?: should| could| will)?) ", said.rest):
        return phrasing.from_verb_phrase(said.rest[opening.end() :])
    return phrasing.from_gerund(said.rest) or (verb(said) if is_work_verb(_first(said.rest)) else None)


@_namer
def undertaking(said: Wording) -> str | None:
    """ "Our focus is" "garbage collection"."""
    if said.cue[0].lower().startswith(("focus", "priority")) and not said.rest.startswith(("to ", "not ")):
        topic = said.rest.removeprefix("on ")
        return phrasing.from_gerund(topic) or phrasing.from_noun_phrase(topic, "work on")
    return anything(said)


@_namer
def possibility(said: Wording) -> str | None:
    if " not " in said.cue[0]:
        return f"make it im{said.rest}" if said.rest.startswith("possible") else None
    return f"make it {said.rest}"


@_namer
def unfinished(said: Wording) -> str | None:
    return anything(said) or phrasing.from_noun_phrase(said.rest, "finish")


@_namer
def remainder(said: Wording) -> str | None:
    return anything(said) or phrasing.from_noun_phrase(
        said.rest, "work on" if "next" in said.cue[0].lower() else "finish"
    )


@_namer
def obstacle(said: Wording) -> str | None:
    return f"make it {'possible' if 'possible' in said.cue[0] else 'easier'} to {said.rest}"


@_namer
def evaluation(said: Wording) -> str | None:
    return f"evaluate {said.rest}"


@_namer
def decision(said: Wording) -> str | None:
    return ("find out " if said.rest.startswith("why") else "decide ") + re.sub(r"^if ", "whether ", said.rest)


@_namer
def limitation(said: Wording) -> str | None:
    return f"extend {mid_sentence(said.subject)} beyond {said.rest}" if said.named else None


@_namer
def wish(said: Wording) -> str | None:
    return anything(said) or thing(said)


@_namer
def weak_spot(said: Wording) -> str | None:
    return f"improve {said.rest}"


@_namer
def ideal(said: Wording) -> str | None:
    if "ideally" not in said.cue.string[: said.cue.end()].lower():
        return None
    return verb(said) if said.subject.lower() == "we" else requirement(said)


@_namer
def undone(said: Wording) -> str | None:
    """ "We haven't yet" "implemented deletion"."""
    done, _, rest = said.rest.partition(" ")
    base = base_form(done)
    return f"{base} {rest}" if base and is_work_verb(base) and base not in DESCRIPTIVE else None


@_namer
def supposition(said: Wording) -> str | None:
    """What follows "it would be nice if"."""
    if there := re.match(r"there (?:was|were|is) (.+)", said.rest):
        return phrasing.from_noun_phrase(there[1])
    words = said.rest.split(" ")
    for place, word in enumerate(words[1:7], 1):
        base = (
            "be" if word in ("was", "were") else "" if word in ("could", "would", "can", "should") else base_form(word)
        )
        if base is not None and (words[0] == "we" or base != word) and not word.endswith("ing"):
            subject, predicate = " ".join(words[:place]), " ".join([base, *words[place + 1 :]]).strip()
            if subject.lower() in _SPEAKERS:
                return phrasing.from_verb_phrase(predicate)
            if not word.endswith("s") or word == "was":
                able = word in ("could", "can") and not predicate.startswith("be ") and "that" not in said.cue[0]
                return from_requirement(subject, f"be able to {predicate}" if able else predicate)
    return None


@_namer
def user_ability(said: Wording) -> str | None:
    return f"allow {_first(said.cue[0]).lower()} to {said.rest}"


@_namer
def ability(said: Wording) -> str | None:
    opens_the_sentence = said.cue.string.startswith(said.subject)
    return from_requirement(said.subject, f"be able to {said.rest}") if opens_the_sentence else None


@_namer
def bug(said: Wording) -> str | None:
    fault = re.sub(r"^(?:critical|serious|nasty|small|minor|major|weird) ", "", said.rest)
    return "fix the " + re.sub(r"^(bug|regression)(?::| [-–—]) ", r"\1 where ", fault)


@_namer
def absence(said: Wording) -> str | None:
    return thing(said) if " " in said.rest else None


@_namer
def requirement(said: Wording) -> str | None:
    if said.subject.lower() in _VAGUE:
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
    is_work = is_work_verb(_first(phrase)) and _first(phrase) not in DESCRIPTIVE - {"accept", "show"}
    return phrase if is_work and said.subject.lower() != "which" else None


@_namer
def improvement(said: Wording) -> str | None:
    if _STAND_IN.fullmatch(said.subject):
        return work_verb(said)
    phrase = _passive(said)
    if _first(phrase) in IMPROVING:
        return phrase
    better = re.match(
        r"be (?:much |a lot )?(?:better|clearer|faster|simpler|easier|smarter|more \w+)(?=\W*$|,)",
        without_adverbs(said.rest),
    )
    return from_requirement(said.subject, said.rest) if better and said.named else None


@_namer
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
    action = _first(predicate)
    return requirement(said) if (is_verb(action) or predicate != said.rest) and action not in _CONSEQUENCES else None


@_namer
def subject(said: Wording) -> str | None:
    return (phrasing.from_gerund(said.subject) or phrasing.from_noun_phrase(said.subject)) if said.named else None


@_namer
def benefit(said: Wording) -> str | None:
    """ "Caching the index" "would save time"."""
    return (
        phrasing.from_gerund(said.subject)
        if not re.match(r"have|not|be(?! \w+er)|require|break|mean", said.rest)
        else None
    )


@_namer
def need(said: Wording) -> str | None:
    is_dependency = said.rest[:1].isupper() and said.rest.partition(" ")[0][1:].islower()  # "The build needs Docker"
    return from_need(said.subject, said.rest) if said.named and not is_dependency else None


@_namer
def state(said: Wording) -> str | None:
    return faults.from_state(said.subject, said.cue["state"].lower(), said.rest) if said.named else None


@_namer
def misbehaviour(said: Wording) -> str | None:
    return faults.from_misbehaviour(said.subject, said.rest) if said.named else None


@_namer
def gap(said: Wording) -> str | None:
    if not (said.named or said.subject.lower() == "we") or _NOT_A_THING.match(said.rest):
        return None
    lacking = said.cue["verb"] or "have"
    if lacking != "have" and (not is_work_verb(lacking) or lacking in DESCRIPTIVE):
        return None
    return faults.from_gap(said.subject, lacking, said.rest)


@_namer
def shortfall(said: Wording) -> str | None:
    return faults.from_shortfall(said.subject, said.rest) if said.named else None
