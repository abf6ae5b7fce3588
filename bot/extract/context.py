"""What neighbouring sentences do to an item: they name its subject, go on about it, or take it back."""

import re
from dataclasses import replace

from bot.extract.grammar import AUXILIARIES, FUNCTION_WORDS, is_statement, mid_sentence, protect, stems, words_of
from bot.extract.proposal import Action, Strength
from bot.extract.titles import LONGEST_NAME, title_from
from bot.extract.verbs import base_form

_POINTER = re.compile(
    r"^(\S+(?: (?:up|out|into|on|at|about|with|(?:and|or) \w+|(?:an? )?\w+ (?:for|to|of|on|about)))?) "
    r"(it|them|(?:this|that|these|those)(?: (?:issue|problem|idea|one|work|feature|change|further|more))?)"
    r"(?=$| (?:to|in|on|for|with|from|into|as|by|up|out|across|at|more|\w+ly|\w+er)\b(?<!\bever))(?! (?:\w+ )?(?:possible|easy|easier|clear|clearer|harder)\b)"
)
_EMPTY = stems(
    "thing things stuff something anything issue issues problem problems way ways work better more further properly same one ones idea ideas it so few lot bit sure"
    " progress forward best right good well everything details out up back down changes future time happen possible"
)
_NEW_TOPIC = re.compile(
    r"\b(?:also|another|additionally|in addition|finally|separately|as well|too|second(?:ly)?|third|lastly|next|then|plus|other)\b",
    re.IGNORECASE,
)
_WITHDRAWN = re.compile(
    r"\b(?:decided (?:against|not to)|(?:was|were|is|got|we) rejected|ruled (?:it |this |that )?out|not worth (?:it|the|doing)|won't (?:do|fix|be doing|pursue)|not going to (?:do|happen|pursue)"
    r"|(?:already|now|since been) (?:been )?(?:done|fixed|implemented|exists|shipped|merged|resolved)|(?:this|that|it) (?:was|has been|is) (?:done|fixed|resolved|merged)|never ?mind|scratch that|no longer (?:needed|necessary|relevant)"
    r"|(?:unfortunately|but|however),? (?:this|that|it) (?:does not|doesn't|won't|will not|wouldn't|would not) work|(?:is|that's|it's) out of scope|let's not)\b|^(?:no[,.:]|nope|rejected\b|done\W*$|done (?:in|by)\b|fixed (?:in|by)\b)",
    re.IGNORECASE,
)
_TOPIC_NOISE = re.compile(r"^(?:\d+[.)] |(?:issue|pr|discussion|topic|rfc|proposal): |#\d+ |\[\w+\] )+", re.IGNORECASE)
_FIRMNESS = {"ALTERNATIVE": 0, "DEFAULT": 1, "RECOMMENDED": 2}


def is_withdrawn(sentence: str) -> bool:
    return _WITHDRAWN.search(sentence[:300].replace("’", "'")) is not None


def is_vague(name: str) -> bool:
    """Whether a name says too little to stand alone, like "Fix this"."""
    verb, _, rest = name.partition(" ")
    return not stems(rest) - _EMPTY or (verb == "Do" and rest.startswith(("it", "this", "that", "so", "the same")))


def resolved(action: Action, previous: str, topic: str) -> Action:
    """With "it" or "this" replaced by the subject of the sentence before, or else by the topic above."""
    pointer = _POINTER.match(action.name)
    if not pointer or pointer[1] == "Do":
        return action
    before_it = action.sentence[
        : max(0, action.sentence.find(f" {pointer[2]}", action.sentence.find(action.name.split()[0][1:])))
    ]
    subject = (
        _subject(before_it)
        or (_subject(previous) if pointer[2] in ("it", "them") or is_vague(action.name) else "")
        or _as_subject(topic)
    )
    name = f"{pointer[1]} {subject}{action.name[pointer.end() :]}"
    return replace(action, name=name) if subject and len(name) <= LONGEST_NAME else action


def merged(first: Action, second: Action, distance: int, in_one_entry: bool) -> Action | None:
    """One action for both, if the second only goes on about the first."""
    if distance == 0 or second.strength == Strength.ASSIGNED or (distance > 3 and not in_one_entry):
        return None
    ours, theirs = stems(first.name.partition(" ")[2]), stems(second.name.partition(" ")[2])
    same_work = (
        bool(theirs)
        and len(ours & theirs) * 3 >= 2 * min(len(ours), len(theirs))
        and (ours <= theirs or theirs <= ours)
    )
    if not same_work and _NEW_TOPIC.search(second.sentence[:60]) and not is_vague(second.name):
        return None
    firmer = _FIRMNESS[second.confidence] > _FIRMNESS[first.confidence]
    if same_work or is_vague(second.name) or _POINTER.match(second.name):
        return replace(first, confidence=second.confidence, rationale=second.rationale) if firmer else first
    if (
        first.rationale.startswith(("A gap", "A reported"))
        and second.strength >= Strength.IMPLIED
        and distance == 1
        and not second.rationale.startswith("A reported")
    ):
        return second if in_one_entry or stems(first.sentence) & stems(second.sentence) else None
    if in_one_entry:
        return second if firmer and first.strength == Strength.FAINT else first
    goes_on = second.strength == Strength.FAINT or (
        second.confidence == "ALTERNATIVE"
        and not second.sentence.lower().startswith(("we ", "maybe", "should", "what"))
    )
    return first if goes_on and distance == 1 else None


def _subject(sentence: str) -> str:
    """The subject of a plain statement, if it is short and certain."""
    words = sentence.split(" ")[:8]
    for place, word in enumerate(words[1:], 1):
        if word in AUXILIARIES or (
            word.endswith("s")
            and (base_form(word) or word in ("takes", "fails"))
            and is_statement(" ".join(words[: place + 2]))
            and not is_statement(" ".join(words[:place]))
            and words[place + 1 : place + 2] != ["are"]
        ):
            plain = (
                not FUNCTION_WORDS & set(words_of(" ".join(words[:place]))) - {"the", "our"}
                and "," not in "".join(words[:place])
                and ":" not in "".join(words[:place])
            )
            return (
                mid_sentence(" ".join(words[:place]))
                if plain and words[place - 1].lower() not in ("the", "our")
                else ""
            )
    return ""


def _as_subject(topic: str) -> str:
    topic = title_from("On " + protect(_TOPIC_NOISE.sub("", topic[:120])))[3:]
    first = topic.partition(" ")[0].lower()
    if (
        not topic
        or topic.count(" ") > 6
        or is_statement(topic)
        or re.search(
            r"\b(?:notes|meeting|summary|discussion|conclusion|updates?|status|report)\b", topic, re.IGNORECASE
        )
    ):
        return ""
    return "" if base_form(first) == first or first in FUNCTION_WORDS - {"the"} else mid_sentence(topic)
