"""What neighbouring sentences do to an item: they name its subject, go on about it, or take it back."""

import re
from dataclasses import replace

from bot.extract.data import word_list
from bot.extract.faults import from_complaint
from bot.extract.grammar import FUNCTION_WORDS, is_command, is_statement, mid_sentence, protect, reveal, stems, words_of
from bot.extract.proposal import Action, Strength
from bot.extract.titles import LONGEST_NAME, title_from, with_topic

_POINTER = re.compile(
    r"^(\S+(?: (?:[a-z]+ing|up|out|into|on|at|about|with|(?:and|or) \w+|(?:an? )?\w+ (?:for|to|of|on|about)))?) "
    r"(it|them|(?:this|that|these|those)(?: (?:issue|problem|idea|one|work|feature|change|further|more))?)"
    r"(?=$| (?:to|in|on|for|with|from|into|as|by|up|out|across|at|more|\w+ly"
    r"|\w+er)\b(?<!\bever))(?! (?:\w+ )?(?:possible|easy|easier|clear|clearer|harder)\b)"
)
_EMPTY = FUNCTION_WORDS | word_list("empty")
_NEW_TOPIC = re.compile(
    r"\b(?:also|another|additionally|in addition|finally|separately|as well|too|second(?:ly)?|third|lastly|next|then"
    r"|plus|other)\b",
    re.IGNORECASE,
)
_WITHDRAWN = re.compile(
    r"\b(?:decided (?:against|not to)|(?:was|were|is|got|we) rejected|ruled (?:it |this |that )?out|not worth (?:it|the"
    r"|doing)|won't (?:do|fix|be doing|pursue)|not going to (?:do|happen|pursue)"
    r"|(?:already|now|since been) (?:been )?(?:done|fixed|implemented|exists|shipped|merged|resolved)|(?:this|that"
    r"|it) (?:was|has been|is) (?:done|fixed|resolved|merged)|never ?mind|scratch that|no longer (?:needed|necessary"
    r"|relevant)"
    r"|(?:unfortunately|but|however),? (?:this|that|it) (?:does not|doesn't|won't|will not|wouldn't|would not) work"
    r"|(?:is|that's|it's) out of scope|let's not)\b|^(?:no[,.:]|nope|rejected\b|done\W*$|done (?:in|by)\b|fixed (?:in"
    r"|by)\b)"
)
_TOPIC_NOISE = re.compile(r"^(?:\d+[.)] |(?:issue|pr|discussion|topic|rfc|proposal): |#\d+ |\[\w+\] )+", re.IGNORECASE)
_NO_TOPIC = re.compile(
    r"^@|\breport\b|\b(?:notes|meeting|summary|conclusion|updates?|status|report|details|overview|other|misc\w*)\W*$"
    r"|^\W*$",
    re.IGNORECASE,
)
_LOOSE_PRONOUN = re.compile(
    r"^(?:\S+ ){1,4}?(?:it(?! (?:\w+ )?(?:possible|easy|easier|clear|harder))|them|this|these)(?:$| `| (?:to|in|on|for"
    r"|with|from|into|as|by|up|out|across|behind|more|will|is|\w+ly)\b)"
)
_CUE_CLAUSE = re.compile(r"(?:,? (?:and|so|but)|[,;]| -) (?=we\b|it\b|this\b|let's|someone|need|should)")
_OUR_OBJECT = re.compile(r"(?:When|Whenever|If|After|Once) we \w+ ((?:the |new )?\w+s)\b")
_DESCRIBED = re.compile(r"(?:\w+, )?((?:\S+ ){0,4}?\S+) (?:is|are|takes?|seems?|looks?|feels?) (?!\w+ed by)")
_LAST_OBJECT = re.compile(
    r"\b(?:find|use|have|see|understand|like|about|cover|support|include|handle"
    r"|address) ([^\s,.]+(?: [^\s,.]+){1,3})\W*$"
)
_ASIDE = re.compile(r" \(.*\)")
_ANOTHER_IDEA = re.compile(
    r"(?:maybe|perhaps|what (?:if|about)|how about|should we|could we|we (?:may|might)|might|similarly)\b",
    re.IGNORECASE,
)
_ANY_TOPIC = re.compile(
    r"^\S+(?: up| out| together)? (?:an? similar |(?:an? |the |more )?(?:initial |new |first )?(?:issue|PR|proposal"
    r"|docs?|tests?|report|RFC|strawman)$)"
)


def is_withdrawn(sentence: str, within: int = 40) -> bool:
    """Whether it takes back what came before. Words further in than `within` are about something else."""
    found = _WITHDRAWN.search(sentence[: within + 60].replace("’", "'").lower())
    return found is not None and found.start() <= within


def leans_on_context(action: Action) -> bool:
    """Whether it is a passing thought about something said before it, like "We could name this `shell`"."""
    return action.confidence != "RECOMMENDED" and _LOOSE_PRONOUN.search(action.name) is not None


def is_vague(name: str) -> bool:
    """Whether a name says too little to stand alone, like "Fix this"."""
    verb, _, rest = name.partition(" ")
    if not verb.isascii():
        return False
    return _EMPTY.issuperset(re.findall(r"\w+", rest.lower())) or (
        verb == "Do" and rest.startswith(("it", "this", "that", "so", "the same"))
    )


def resolved(action: Action, previous: str, topic: str) -> Action:
    """With what "it" or "this" stands for, where the clause before or the topic above makes that plain."""
    if " they " in action.name and (things := _OUR_OBJECT.match(action.sentence)):
        return replace(action, name=title_from(protect(action.name.replace(" they ", f" {things[1]} ", 1))))
    vague = is_vague(action.name)
    pointer = _POINTER.match(action.name)
    if not vague and not _LOOSE_PRONOUN.search(action.name) and not _ANY_TOPIC.search(action.name):
        return action
    cue = _CUE_CLAUSE.search(action.sentence)
    before = protect(action.sentence[: cue.start()] if cue else previous)
    topic = (
        title_from(protect(_TOPIC_NOISE.sub("", topic[:160]).strip('"“”')))
        if topic and not _NO_TOPIC.search(topic)
        else ""
    )
    name = None
    if (
        pointer
        and pointer[1] != "Do"
        and (
            thing := _antecedent(before, pointer[2])
            or (vague and action.strength != Strength.IMPLIED and _as_thing(topic))
        )
    ):
        name = f"{pointer[1]} {thing}{action.name[pointer.end() :]}"
    elif vague and action.name.startswith(("Fix ", "Address ", "Resolve ")) and (complaint := from_complaint(before)):
        name = title_from(complaint)
    elif vague and is_command(topic) and action.strength >= Strength.STATED:
        name = topic
    elif topic and not vague:
        name = with_topic(action.name, topic)
    return replace(action, name=name) if name and len(name) <= LONGEST_NAME else action


def merged(first: Action, second: Action, distance: int, in_one_entry: bool) -> Action | None:
    """One action for both, if the second, `distance` sentences later, only goes on about the first."""
    if distance == 0 or second.strength == Strength.ASSIGNED:
        return None
    ours, theirs = stems(first.name.partition(" ")[2]), stems(second.name.partition(" ")[2])
    refers_back = is_vague(second.name) or (_LOOSE_PRONOUN.search(second.name) is not None and len(theirs) < 4)
    if (
        refers_back
        or ours == theirs
        or (distance < 3 and (ours < theirs or theirs < ours) and min(len(ours), len(theirs)) > 1)
    ):
        firmer = distance == 1 and second.confidence == "RECOMMENDED" != first.confidence
        return replace(first, confidence=second.confidence, rationale=second.rationale) if firmer else first
    if _NEW_TOPIC.search(second.sentence[:60]) and not (in_one_entry and second.confidence == "ALTERNATIVE"):
        return None
    if first.is_complaint and not second.is_complaint and distance <= 2 and second.strength >= Strength.IMPLIED:
        related = stems(first.sentence) & stems(second.sentence)
        return second if in_one_entry or related or first.strength == Strength.FAINT else None
    if in_one_entry:
        return second if first.strength == Strength.FAINT < second.strength else first
    if second.confidence == "ALTERNATIVE" and distance < 3 and not _ANOTHER_IDEA.match(second.sentence):
        return first
    return first if second.strength == Strength.FAINT and distance == 1 else None


def _antecedent(clause: str, pronoun: str) -> str:
    """The one thing that a short clause is about, if it agrees in number."""
    found = _DESCRIBED.match(clause) or _LAST_OBJECT.search(clause)
    thing = reveal(_ASIDE.sub("", found[1])) if found else ""
    words = words_of(thing)
    if not words or FUNCTION_WORDS & set(words[1:]) or words[0] in FUNCTION_WORDS - {"the", "our"}:
        return ""
    is_plural = words[-1].endswith("s") and not words[-1].endswith("ss")
    return mid_sentence(thing) if is_plural == pronoun.startswith(("them", "these", "those")) else ""


def _as_thing(topic: str) -> str:
    if not topic or topic.count(" ") > 6 or is_statement(topic) or is_command(topic, among_work=True):
        return ""
    return "" if words_of(topic)[0] in FUNCTION_WORDS - {"the"} else mid_sentence(topic)
