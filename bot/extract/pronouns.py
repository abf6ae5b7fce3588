"""Making a name stand alone: "it" and "this" give way to what the note says they are."""

import re
from dataclasses import replace

from bot.extract.clauses import NOUN_PHRASE, main_verb
from bot.extract.data import word_list
from bot.extract.faults import from_complaint, reports_a_fault
from bot.extract.grammar import (
    FUNCTION_WORDS,
    is_command,
    is_plural,
    is_statement,
    mid_sentence,
    protect,
    reveal,
    stems,
    words_of,
)
from bot.extract.phrasing import IMPROVED
from bot.extract.proposal import Action, Strength
from bot.extract.shortening import LONGEST_NAME, without_tail_at
from bot.extract.tagging import Tagged, tagged
from bot.extract.titles import WHEN, title_from, with_topic

_EMPTY = FUNCTION_WORDS | word_list("empty")
_GENERIC = _EMPTY | word_list("generic")
_MAY_POINT = re.compile(r"\b(?:it|its|them|they|their|this|that|these|those|such|same|similar|ones?)\b")
_EMPTY_IT = re.compile(r"it (?:\w+ )?(?:(?:im)?possible|easy|easier|clear|clearer|hard|harder|convenient|obvious|so)\b")
_A_MATTER = re.compile(
    r"(?:this|that) (?:issue|problem|idea|one|work|feature|change|situation|behaviou?r)\b(?! \w+s\b)"
)
_POINTS_BACK = re.compile(
    r"^(?:\S+ ){1,3}(?:such|a similar|the same) \w|^\S+ (?:its|their) |\b(?:an?|the) [\w-]+ ones?$"
    r"|^(?!Talk|Speak|Re(?:ply|spond)|Switch|Move|Upgrade|Update|Migrate|Commit|Contribute|Write|Agree)\S+ to "
    r"|\bthere(?:$| (?:and|too|as|with|by|instead)\b)"
)
_ONLY_A_VERB = re.compile(rf"([A-Z][a-z]+) (?:{WHEN})")  # "Stabilize by the end of the year"
_TAKEN_AS_KNOWN = re.compile(r"Do |.*\bthe [a-z]")
_FOR_IT = re.compile(r" for (?:this|that|it|them)$")
_NEXT_CLAUSE = re.compile(
    r"(?:,? (?:and|so|but)|[,;]| ->?) (?=we\b|i\b|it\b|they\b|this\b|let's|someone|need|should|consider \w+ing"
    r"|\w+ (?:it|them)\b)"
)
_TOPIC_NOISE = re.compile(
    r"^(?:\d+(?:\.\d+|[.)]) |(?:issue|pr|discussion|topic|rfc|proposal): |#\d+ |[\[(][\w @-]+[\])] )+"
    r"|(?: -)? [@#][\w-]+|[\"“”]",
    re.IGNORECASE,
)
_NO_TOPIC = re.compile(
    r"^@|^(?:day|week) -?\d|^(?:(?:other|further|proposed|suggested) )?"
    r"(?:changes?|features|group|items|outlook|questions|reply|steps|thoughts|approach(?:es)?)$"
    r"|\b(?:report|notes|post-?mortem|retro\w*)\b|^process$|^(?:\d\d?\w* [a-z]+|[a-z]+ \d\d?(?:st|nd|rd|th)?)$"
    r"|\b(?:meeting|minutes|summary|conclusion|updates?|status|details|overview|other|misc\w*|sync|stand-?up"
    r"|planning|\w+day|implementation(?: plan)?|solution"
    r"|discussion|general|introduction|description|analysis|proposals?|triage|technical)\W*$|^\W*$",
    re.IGNORECASE,
)
_NO_THING = re.compile(
    r"\b(?:\w*things?|stuff|problems?|ideas?|issues?|work|ways?|times?|lot|reasons?|examples?|cases?|people|users|"
    r"point|day|reports?|part|result|goal|plan|question|bit|number|one)$|^(?:no|some|any|many|most|another|such) "
    r"|^[\d@]",
    re.IGNORECASE,
)
_THING = re.compile(rf"{NOUN_PHRASE.pattern}(?:C{NOUN_PHRASE.pattern}(?=R?F))?")
# It opens the sentence, and is left out of a name that can do without it.
_CIRCUMSTANCE = re.compile(r"(?:While|When|On|During) (?!.{0,20}\b(?:it|this|that|\w+day|other hand)\b)[^,]{8,50}(?=,)")
_MENDS = ("Fix ", "Address ", "Resolve ", "Investigate ", "Look into ", "Debug ")
_HERE = word_list("here")
_LONGEST_THING = 6  # words


def is_vague(name: str) -> bool:
    """Whether a name says too little to stand alone, like "Fix this"."""
    verb, _, rest = name.partition(" ")
    if not verb.isascii():
        return False
    return _EMPTY.issuperset(re.findall(r"\w+", re.sub(r"^doing ", "", rest.lower()))) or (
        verb == "Do" and re.match(r"(?:it|this|that|so|the same)\b", rest) is not None
    )


def dangles(name: str) -> bool:
    """Whether it has a pronoun for something outside it."""
    return _pronoun(name) is not None


def resolved(action: Action, previous: str, topic: str, in_discussion: bool) -> Action:
    """With the pronoun replaced, where the clause before or the topic above agrees with it, or else with the topic.

    `in_discussion` of a topic, people leave more unsaid than in a list of work: "Kim will update the tracking issue".
    """
    name = action.name
    if only_a_verb := _ONLY_A_VERB.fullmatch(name):
        name = f"{only_a_verb[1]} this"
        action = replace(action, name=name)
    vague, pronoun = is_vague(name), _pronoun(name)
    pointed = None if pronoun else _pointed_at(name)
    telling = [word for word in words_of(name)[1:] if word not in _GENERIC]
    is_generic = not telling or (in_discussion and len(telling) == 1 and _TAKEN_AS_KNOWN.match(name) is not None)
    if not (vague or pronoun or pointed or is_generic or _POINTS_BACK.search(name)):
        return action
    clause = _NEXT_CLAUSE.search(action.sentence)
    before = protect(action.sentence[: clause.start()] if clause else previous)[:300]
    topic = _plain_topic(topic)
    if vague and name.startswith(_MENDS) and reports_a_fault(before, strictly=False):
        name = _mending(name, before)
    elif (
        pronoun and not _is_a_deed(name, pronoun[0]) and (thing := _meant(name[slice(*pronoun)], action, before, topic))
    ):
        thing = thing.removesuffix(" " + name.partition(" ")[0].lower())  # "Support" and "TLS support"
        name = _fitted(name[: pronoun[0]] + thing + name[pronoun[1] :])
    elif pointed and (thing := _fuller(name[slice(*pointed)], before)):
        name = name[: pointed[0]] + thing + name[pointed[1] :]
    elif vague and is_command(topic) and action.strength >= Strength.STATED:
        name = topic
    elif (span := pronoun or pointed) and len(head := without_tail_at(protect(name), span[0])) < len(name):
        name = name[: len(head)]
    elif not vague:
        if pointed:
            name = f"{name[: pointed[0]]}the {name[pointed[0] :].partition(' ')[2]}"
        if not pronoun and (where := _CIRCUMSTANCE.match(action.sentence)) and len(name + where[0]) < LONGEST_NAME:
            return replace(action, name=f"{name} {mid_sentence(where[0])}")
        about = topic if pronoun or pointed or is_generic or not (is_statement(topic) or is_command(topic)) else ""
        about = about or (next(iter(_things_in(before)), "").removeprefix("the ") if pronoun else "")
        if about and not stems(about) <= stems(name):
            name = with_topic(name, about)
        elif not about and name.count(" ") > 4:
            name = _FOR_IT.sub("", name)
    return replace(action, name=name) if len(name) <= LONGEST_NAME else action


def _is_a_deed(name: str, pronoun: int) -> bool:
    """In "show how to do this", no noun can take the place of the pronoun."""
    return name.startswith("Do ") or name.endswith((" do ", " doing "), 0, pronoun)


def _fitted(name: str) -> str:
    return title_from(protect(name)) if len(name) > LONGEST_NAME else name


def _mending(name: str, complaint: str) -> str:
    verb = next(verb for verb in _MENDS if name.startswith(verb))
    return title_from(verb + (from_complaint(complaint) or name).partition(" ")[2])


def _pronoun(name: str) -> tuple[int, int] | None:
    """After a noun of the name itself, "it" stands for that noun."""
    if not _MAY_POINT.search(name):
        return None
    said = tagged(protect(name))
    for place, word in enumerate(said.words[1:], 1):
        start = said.starts[place]
        if matter := _A_MATTER.match(said.text, start):
            return matter.span()
        if word == "them" and place == 1 and said.tags[2:3] == "T":  # "Send them the form": people
            continue
        if word in ("it", "them", "they") and not _EMPTY_IT.match(said.text, start):
            if "N" not in said.tags[1:place] or re.fullmatch("[TJNIO]*I", said.tags[1:place]):
                return start, start + len(word)
        elif word in ("this", "these", "those", "that") and _stands_alone(said, place):
            return start, start + len(word)
    return None


def _stands_alone(said: Tagged, place: int) -> bool:
    following = (*said.words, "")[place + 1]
    if said.words[place - 1] == "like" or (said.words[place] == "those" and following in ("that", "who", "of", "in")):
        return False
    if said.words[place] == "that":
        return said.tags[place - 1] in "VI" and said.tags[place + 1 : place + 2] in ("", "I", "Z")
    is_verb_next = (
        said.words[place] == "this" and is_plural(following) and said.tags[place - 1] != "V"
    )  # "how this interacts"
    return following[:1] == "`" or is_verb_next or not re.match("R?[JDG]*N|J$|G$", said.tags[place + 1 :])


def _pointed_at(name: str) -> tuple[int, int] | None:
    """ "This check", which an earlier sentence may call "the timeout check"."""
    if not _MAY_POINT.search(name):
        return None
    said = tagged(protect(name))
    for found in NOUN_PHRASE.finditer(said.tags, 1):
        if said.words[found.start()] in ("this", "these", "those", "that") and found[0][0] == "T":
            start, words = said.starts[found.start()], said.between(*found.span())
            is_here = said.words[found.end() - 1] in _HERE or said.words[found.end() - 1] in said.words[: found.start()]
            return None if is_here else (start, start + len(words))
    return None


def _fuller(pointed: str, before: str) -> str:
    said, head = tagged(before), pointed.rpartition(" ")[2].lower()
    for found in NOUN_PHRASE.finditer(said.tags):
        thing = _definite(said.between(*found.span()))
        if said.words[found.end() - 1] == head and stems(thing) > stems(pointed) and "other" not in thing.split():
            return thing if thing.startswith("the ") else f"the {thing}"
    return ""


def _meant(word: str, action: Action, before: str, topic: str) -> str:
    """ "It" tends to be the last subject, and "this" the matter in hand."""
    is_only_a_remark = is_vague(action.name) and action.strength == Strength.IMPLIED
    has_moved_on = word == "it" and before and not stems(before) & stems(topic)
    matter, things = "" if is_only_a_remark or has_moved_on else _as_thing(topic), _things_in(before)
    if word.startswith(("this", "that")):
        return matter
    things = [matter if stems(thing) < stems(matter) else thing for thing in things]  # "keys" under "Hardware keys"
    things = [thing for thing in things if not stems(thing) & stems(action.name)]  # not "tests for the test suite"
    return next((thing for thing in (*things, matter) if thing and is_plural(thing) == (word != "it")), "")


def _things_in(clause: str) -> list[str]:
    """Its subject and its object, if they are short and plain."""
    said = tagged(clause)
    verb = main_verb(said) or said.tags.find("F")  # "Once panes can be dragged"
    if verb < 1:
        return []
    start = max(said.tags.rfind(",", 0, verb), said.tags.rfind("S", 0, verb)) + 1
    start += 2 * (said.words[start + 1 : start + 2] == ("of",) and said.tags[start] != "N")  # "Many of the"
    subject = _THING.search(said.tags, start, verb + 2)
    thing = re.compile(rf"[FVDGRZ]+({NOUN_PHRASE.pattern})(?![NF])").match(said.tags, verb)
    spans = (
        [subject.span()] if subject and subject.end() <= verb and "I" not in said.tags[start : subject.start()] else []
    )
    spans += [thing.span(1)] if thing and (not spans or said.words[verb] not in ("is", "are", "was", "were")) else []
    things = (said.between(*span) for span in spans if span[1] - span[0] <= _LONGEST_THING)
    return [_definite(thing) for thing in things if not _NO_THING.search(thing)]


def _definite(thing: str) -> str:
    return reveal(re.sub(r"^(?:an?|some|this|that|these|those) ", "the ", mid_sentence(thing)))


def _plain_topic(topic: str) -> str:
    topic = _TOPIC_NOISE.sub("", topic[:160]).strip()
    if _NO_TOPIC.search(topic) or topic.endswith("?"):
        return ""
    plain = title_from(protect(topic))
    return topic[0] + plain[1:] if topic[0].lower() == plain[:1].lower() else plain


def _as_thing(topic: str) -> str:
    """ "OTLP export in the ecosystem" is about "OTLP export"."""
    topic = IMPROVED.sub("", topic, 1) if IMPROVED.match(topic) else topic  # What is there now is not "better".
    said = tagged(protect(topic))
    head = NOUN_PHRASE.match(said.tags)
    if not head or main_verb(said) is not None or is_command(topic, among_work=True) or "D" in said.tags[head.end() :]:
        return ""
    thing = said.between(*head.span()) if head.end() > 1 and len(said.tags) > 4 else topic
    return "" if thing.count(" ") >= _LONGEST_THING - 1 or ":" in thing else reveal(mid_sentence(thing))
