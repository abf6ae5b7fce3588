"""Making a name stand alone: "it" and "this" give way to what the note says they are."""

import re
from dataclasses import replace

from bot.extract.data import word_list
from bot.extract.faults import from_complaint
from bot.extract.grammar import (
    AUXILIARIES,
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
from bot.extract.proposal import Action, Strength
from bot.extract.titles import LONGEST_NAME, title_from, with_topic
from bot.extract.verbs import base_form, is_past

_EMPTY = FUNCTION_WORDS | word_list("empty")
_GENERIC = _EMPTY | word_list("generic")
_FOLLOWS_A_PRONOUN = r"(?=$|,| `| (?:" + "|".join(sorted(FUNCTION_WORDS - {"that"})) + r"|up|out|away|works|\w+ly)\b)"
# Further in, or after a noun with its article, "it" stands for something that the name itself mentions.
_PRONOUN = re.compile(
    r"^(?:\S+ (?:(?:and|or) \w+ )?(?:(?!the |an? |and )\S+ ){0,2}?(?:(?:an? |the )?\w+ (?:for|to|of|on|about) )?)"
    r"(?P<near>it(?! (?:\w+ )?(?:(?:im)?possible|easy|easier|clear|clearer|harder|convenient|so)\b)|them|they)\b(?!')"
    rf"|(?<!like )\b(?P<far>this|these|those|that(?=$| (?:to|in|for|with|into)\b))"
    rf"(?: (?:issue|problem|idea|one|work|feature|change))?{_FOLLOWS_A_PRONOUN}"
)
_POINTS_BACK = re.compile(r"^(?:\S+ ){1,4}(?:this|these|those|such|a similar|the same) \w|\b(?:an?|the) [\w-]+ ones?$")
_NEXT_CLAUSE = re.compile(
    r"(?:,? (?:and|so|but)|[,;]| ->?) (?=we\b|it\b|they\b|this\b|let's|someone|need|should|\w+ (?:it|them)\b)"
)
_OPENING = re.compile(r"(?:[\w@-]+: )?(?:(?:\w+ly|now|today|also|but|however|when|whenever|once|if|after),? )*", re.I)
_OUR_OBJECT = re.compile(r"(?:we|i|there) (?:\w+ ){0,2}?(\w+) ((?:the|an?|our) \S+(?: \S+)?|\w+s)(?= \w+ |\W*$)", re.I)
_TOPIC_NOISE = re.compile(
    r"^(?:\d+[.)] |(?:issue|pr|discussion|topic|rfc|proposal): |#\d+ |[\[(][\w @-]+[\])] )+|(?: -)? [@#][\w-]+|[\"“”]",
    re.IGNORECASE,
)
_NO_TOPIC = re.compile(
    r"^@|\b(?:report|notes|post-?mortem|retro\w*)\b|^process$|^(?:\d\d?\w* [a-z]+|[a-z]+ \d\d?(?:st|nd|rd|th)?)$"
    r"|\b(?:meeting|minutes|summary|conclusion|updates?|status"
    r"|details|overview|other|misc\w*"
    r"|discussion|general|introduction|description|analysis|proposals?|triage|technical)\W*$|^\W*$",
    re.IGNORECASE,
)
_NO_THING = re.compile(r",|\b(?:\w*things?|stuff|problems?|ideas?|issues?|work|way|time)$")
_QUALIFIER = re.compile(r" (?:in|on|for|with|of|to|from|and) |[:,]")
_LONGEST_THING = 5  # words


def is_vague(name: str) -> bool:
    """Whether a name says too little to stand alone, like "Fix this"."""
    verb, _, rest = name.partition(" ")
    if not verb.isascii():
        return False
    return _EMPTY.issuperset(re.findall(r"\w+", rest.lower())) or (
        verb == "Do" and rest.startswith(("it", "this", "that", "so", "the same"))
    )


def dangles(name: str) -> bool:
    """Whether it has a pronoun for something outside it."""
    return _PRONOUN.search(protect(name)) is not None


def resolved(action: Action, previous: str, topic: str) -> Action:
    """With the pronoun replaced, where the clause before or the topic above agrees with it, or else with the topic."""
    name = action.name
    if not (previous or topic or _NEXT_CLAUSE.search(action.sentence)):
        return action
    vague, pronoun = is_vague(name), _PRONOUN.search(protect(name))
    is_generic = _GENERIC.issuperset(words_of(name)[1:])
    if not (vague or pronoun or is_generic or _POINTS_BACK.search(name)):
        return action
    clause = _NEXT_CLAUSE.search(action.sentence)
    before = protect(action.sentence[: clause.start()] if clause else previous)
    topic = _plain_topic(topic)
    if vague and name.startswith(("Fix ", "Address ", "Resolve ")) and (complaint := from_complaint(before)):
        name = title_from(complaint)
    elif pronoun and not name.startswith("Do ") and (thing := _meant(pronoun, action, before, topic)):
        thing = thing.removesuffix(" " + name.partition(" ")[0].lower())  # "Support" and "TLS support"
        name = name[: pronoun.start(pronoun.lastgroup or 0)] + thing + name[pronoun.end() :]
    elif vague and is_command(topic) and action.strength >= Strength.STATED:
        name = topic
    elif topic and not vague and topic.lower() not in name.lower():
        name = with_topic(name, topic)
    return replace(action, name=name) if len(name) <= LONGEST_NAME else action


def _meant(pronoun: re.Match[str], action: Action, before: str, topic: str) -> str:
    """ "It" tends to be the last subject, and "this" the matter in hand."""
    word = pronoun["near"] or pronoun["far"]
    is_only_a_remark = is_vague(action.name) and action.strength == Strength.IMPLIED
    has_moved_on = word == "it" and before and not stems(before) & stems(topic)
    things = [_subject_of(before), "" if is_only_a_remark or has_moved_on else _as_thing(topic)]
    if word in ("this", "that"):
        return things[1] or (things[0] if is_vague(action.name) else "")
    return next((thing for thing in things if thing and is_plural(thing) == (word != "it")), "")


def _subject_of(clause: str) -> str:
    """The thing that a clause is about, if it is short and plain."""
    opening = _OPENING.match(clause)
    clause = clause[opening.end() if opening else 0 : 200]
    if (ours := _OUR_OBJECT.match(clause)) and base_form(ours[1]):
        words = ours[2].rstrip(".").split(" ")
        words = words[:2] if words[-1] in FUNCTION_WORDS else words
    else:
        words = [word for word in clause.split(" ") if not word.startswith("(")]
        verb = next((place for place, word in enumerate(words[: _LONGEST_THING + 1]) if _is_finite(word)), 0)
        words = words[:verb]
    if not words or FUNCTION_WORDS & set(words[1:]) or words[0].lower() in FUNCTION_WORDS - {"the", "our", "a", "an"}:
        return ""
    thing = mid_sentence(" ".join(words))
    return "" if _NO_THING.search(thing) else reveal(re.sub("^an? ", "the ", thing))


def _is_finite(word: str) -> bool:
    return word in AUXILIARIES or word in ("takes", "take", "seems", "looks", "feels", "needs", "only", "still")


def _plain_topic(topic: str) -> str:
    topic = _TOPIC_NOISE.sub("", topic[:160]).strip()
    return "" if _NO_TOPIC.search(topic) else title_from(protect(topic))


def _as_thing(topic: str) -> str:
    """ "OTLP export in the ecosystem" is about "OTLP export"."""
    if not topic or is_statement(topic) or is_command(topic, among_work=True):
        return ""
    head = _QUALIFIER.split(topic, 1)[0]
    thing = head if " " in head and topic.count(" ") > 3 else topic
    first = (words_of(thing) or ["it"])[0]
    if thing.count(" ") >= _LONGEST_THING or first in FUNCTION_WORDS - {"the"} or is_past(thing.rpartition(" ")[2]):
        return ""
    return mid_sentence(thing)
