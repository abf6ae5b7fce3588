"""For each kind of cue, the imperative that its clause implies. None means that the clause is not work after all."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from bot.extract import phrasing
from bot.extract.data import word_list
from bot.extract.grammar import FUNCTION_WORDS, PRONOUNS, is_command, is_statement
from bot.extract.markers import is_person
from bot.extract.phrasing import without_adverbs
from bot.extract.requirements import USERS, from_requirement
from bot.extract.tagging import usual_tags
from bot.extract.verbs import (
    DESCRIPTIVE,
    HUMAN,
    NO_PROMISE,
    NOUN_LIKE,
    VERB_OF_NOUN,
    base_form,
    is_verb,
    is_work_verb,
)

VAGUE = word_list("vague")
_SPEAKERS = word_list("speakers")
_TAKES_AN_INFINITIVE = re.compile(r"\b(?:ways?|option|ability|able|time|place|tool\w*|help|support|work)$")
_EFFORT = re.compile(r"\b(?:work|focus)(?:ing)? on |^get .* (?:working|running|merged|fixed|ready)\b")
_THE_DOCUMENT = re.compile(
    r"\baction items?$|^this (?:rfc|proposal|spec|section|document|doc|list|report|post|note|template)$",
    re.IGNORECASE,
)
NOT_A_THING = re.compile(
    r"(?:\w+ ){0,2}(?:time|ideas?|plans?|need|reason|point|doubt|objections?|updates?|consensus|evidence|guarantee"
    r"|problem|issue|difference|impact|choice|answer|quorum"
    r"|agreement|meeting|interest|intention|harm|rush|longer|luck|indication|concerns?|feedback|input|thoughts|changes?"
    r"|action|chance|sense|proof|possibilities|world|dates?|deadline)\b(?! (?:limit|zone|track|templ|form|check))"
    r"|(?:\w+ )?(?:your|you)\b"
    r"|(?:to|not|no|nothing|any(?:one|body|thing)|is|are|was|and|or|but|here|now|if|when|both)\b|\W*$",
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
            subject not in VAGUE
            and not subject.startswith("such ")
            and subject not in _SPEAKERS
            and not _THE_DOCUMENT.search(subject)
        )


Namer = Callable[[Wording], str | None]
COMPLAINTS = frozenset(("state", "misbehaviour", "gap", "shortfall", "absence", "request", "limitation", "obstacle"))


def first_word(phrase: str | None) -> str:
    return phrase.partition(" ")[0] if phrase else ""


def verb(said: Wording) -> str | None:
    return phrasing.from_verb_phrase(said.rest)


def work_verb(said: Wording) -> str | None:
    phrase = verb(said)
    return phrase if is_work_verb(first_word(phrase)) and first_word(phrase) not in DESCRIPTIVE else None


def promise(said: Wording) -> str | None:
    """ "We will use X" describes a design, and "we will discuss X" a meeting."""
    if re.match(r"have (?!to|an? )|be able|only|make sure|ensure|continue", without_adverbs(said.rest)):
        return None
    phrase = verb(said)
    return None if first_word(phrase) in NO_PROMISE and not _EFFORT.search(said.rest[:90]) else phrase


def offer(said: Wording) -> str | None:
    return phrasing.from_verb_phrase(re.sub("^take (?!on |over )", "take on ", said.rest))


def thing(said: Wording) -> str | None:
    wanted = re.match(r"(?!an? |some|more )(\S+(?: \S+){0,4}?) (not )?to (([a-z]+) .+)", said.rest)
    is_wish = wanted and "want" in said.cue[0] and wanted[4] not in FUNCTION_WORDS - {"have", "do"}
    is_clause = wanted and (wanted[4] == "be" or wanted[2] or is_wish or is_verb(wanted[4]))
    if wanted and USERS.fullmatch(wanted[1]) and wanted[4] != "be" and "want" in said.cue[0]:
        return None
    if (
        wanted
        and is_clause
        and wanted[1] not in ("someone", "somebody")
        and not _TAKES_AN_INFINITIVE.search(wanted[1])
        and not _is_a_purpose(wanted, said)
    ):
        return None if wanted[1] in PRONOUNS else from_requirement(wanted[1], (wanted[2] or "") + wanted[3])
    if (
        is_command(bare := without_adverbs(said.rest)) and first_word(bare) not in NOUN_LIKE
    ):  # "We need figure out", with its "to" forgotten
        return verb(said)
    if re.match(r"one (?:for|of|in|to)\b|one\W*$", said.rest):
        return None
    if re.match(r"some(?:one|body) to ", said.rest):
        return f"find {said.rest}"
    return None if NOT_A_THING.match(said.rest) else phrasing.from_noun_phrase(said.rest)


def _is_a_purpose(wanted: re.Match[str], said: Wording) -> bool:
    """ "We need logs to debug it", unlike "we want logs to rotate"."""
    return wanted[1].endswith("s") and wanted[4] != "be" and not wanted[2] and "want" not in said.cue[0]


def request(said: Wording) -> str | None:
    if ability := re.match(r"(?:a way|the ability) to ", said.rest):
        return f"allow {first_word(said.cue[0]).lower()} to {said.rest[ability.end() :]}"
    return thing(said)


def doing(said: Wording) -> str | None:
    return phrasing.from_gerund(said.rest) or thing(said)


def anything(said: Wording) -> str | None:
    if said.cue[0].startswith("said"):
        return promise(said)
    if wish := re.match(r"for ((?:\S+ ){1,4}?)to ", said.rest):
        who, predicate = wish[1].strip(), said.rest[wish.end() :]
        is_ours = who in ("us", "someone", "everyone") or is_person(who)
        is_ours |= first_word(predicate) in HUMAN and who.isalpha() and not usual_tags(who)  # a handle
        return phrasing.from_verb_phrase(predicate) if is_ours else from_requirement(who, predicate)
    if said.cue[0].endswith("planning "):
        return phrasing.from_verb_phrase(said.rest[3:]) if said.rest.startswith("to ") else thing(said)
    if opening := re.match(r"(?:to|we(?: should| could| will)?) ", said.rest):
        return phrasing.from_verb_phrase(said.rest[opening.end() :])
    if re.search(r"(?:possibility|idea|improvement|extension) \w+ be $", said.cue[0]) and re.match("an? ", said.rest):
        return thing(said)
    if said.cue[0].endswith("to consider is ") and not is_statement(said.rest.removeprefix("that ")):
        return f"consider {said.rest}"
    return phrasing.from_gerund(said.rest) or (verb(said) if is_work_verb(first_word(said.rest)) else None)


def undertaking(said: Wording) -> str | None:
    """ "Our focus is" "garbage collection"."""
    if said.cue[0].lower().startswith(("focus", "priorit")) and not said.rest.startswith(("to ", "not ")):
        topic = said.rest.removeprefix("on ")
        return phrasing.from_gerund(topic) or phrasing.from_noun_phrase(topic, "work on")
    return anything(said)


def possibility(said: Wording) -> str | None:
    if " not " in said.cue[0]:
        return f"make it im{said.rest}" if said.rest.startswith("possible") else None
    return f"make it {said.rest}"


def unfinished(said: Wording) -> str | None:
    return anything(said) or phrasing.from_noun_phrase(said.rest, "finish")


def remainder(said: Wording) -> str | None:
    verb = VERB_OF_NOUN.get(said.cue["kind"] or "") or ("work on" if "next" in said.cue[0].lower() else "finish")
    return anything(said) or phrasing.from_noun_phrase(said.rest, verb)


def deferred(said: Wording) -> str | None:
    work = re.split(r" (?:to|for|as) (?:an? )?(?:separate|future|later|follow)", said.rest)[0]
    return phrasing.from_gerund(work) or phrasing.from_noun_phrase(work, "work on")


def obstacle(said: Wording) -> str | None:
    return f"make it {'possible' if 'possible' in said.cue[0] else 'easier'} to {said.rest}"


def evaluation(said: Wording) -> str | None:
    return f"evaluate {said.rest}"


def decision(said: Wording) -> str | None:
    return ("find out " if said.rest.startswith("why") else "decide ") + re.sub(r"^if ", "whether ", said.rest)


def wish(said: Wording) -> str | None:
    return anything(said) or thing(said)


def weak_spot(said: Wording) -> str | None:
    return f"improve {said.rest}"


def undone(said: Wording) -> str | None:
    """ "We haven't yet" "implemented deletion"."""
    done, _, rest = said.rest.partition(" ")
    base = base_form(done)
    return f"{base} {rest}" if base and is_work_verb(base) and base not in DESCRIPTIVE else None


def supposition(said: Wording) -> str | None:
    """What follows "it would be nice if"."""
    if there := re.match(r"there (?:was|were|is) (.+)", said.rest):
        return phrasing.from_noun_phrase(there[1])
    if modal := re.match(r"((?:\S+ ){2,8}?)(?:would|could) (?=be [a-z]+ed\b)", said.rest):
        return from_requirement(modal[1].strip(), said.rest[modal.end() :])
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


def user_ability(said: Wording) -> str | None:
    return f"allow {first_word(said.cue[0]).lower()} to {said.rest}"


def bug(said: Wording) -> str | None:
    fault = re.sub(r"^(?:critical|serious|nasty|small|minor|major|weird) ", "", said.rest)
    thing, *symptom = re.split(r"(?::| [-–—]) ", fault, maxsplit=1)
    return f"fix the {thing} where {symptom[0]}" if symptom and is_statement(symptom[0]) else f"fix the {fault}"


def absence(said: Wording) -> str | None:
    if said.rest.startswith("more "):  # "No more merging on Fridays" opens a rule. Elsewhere something has run out.
        return None if said.cue.start() else f"stop {said.rest.removeprefix('more ')}"
    return thing(said) if " " in said.rest else None
