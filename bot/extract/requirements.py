"""What something should do or needs, as an imperative. None means that it names no work."""

import re

from bot.extract.grammar import (
    PREPOSITIONS,
    is_plural,
    mid_sentence,
    words_of,
)
from bot.extract.phrasing import IMPROVED, from_noun_phrase, from_passive, joined, without_adverbs
from bot.extract.tagging import usual_tags
from bot.extract.verbs import IDLE, VERB_OF_NOUN, base_form, gerund, is_past

USERS = re.compile(
    r"(?:\w+ ){0,2}(?:users?|customers?|admins?|administrators|people|developers?|clients|operators?|authors?|members?"
    r"|maintainers?"
    r"|contributors?|visitors?|one)",
    re.IGNORECASE,
)
_LONGEST_SUBJECT = 56
_NO_SUBJECT = re.compile(r"^(?:we|I|us|that) |^\* |^only$| (?:we|I)$| if ")  # The clause was cut in the wrong place.
_EXPECTATION = re.compile(
    r"(?:be (?:\w+ly |quite |pretty |much |very |more |a lot )?(?:fine|ok|okay|enough|sufficient|simple|trivial"
    r"|straightforward|doable|ready|done|out|safe|good|back"
    r"|noted|clear|obvious|rare|unaffected|harmless|promising|invisible|acceptable|useful|helpful|a (?:small|simple"
    r"|quick|last)|no"
    r"|(?:easy|easier|possible)(?! to"
    r"| for)|(?!\w+ed)\w+ (?:by )?(?:next|this|soon|tomorrow|shortly))|help|suffice|take|land|arrive|go(?! in"
    r"| through)|come(?! from)"
    r"|happen"
    r"|improve|fix|solve"
    r"|resolve|reduce|mean|make (?:it|this|things)|(?:allow|let|give|get) us|have (?:been|had|\w+ed)|now|already"
    r"|matter|see|know|(?:not )?(?:affect|change|be (?:a problem|too|hard|difficult))|work(?: fine| now|\W*$))\b",
    re.IGNORECASE,
)


def from_requirement(subject: str, predicate: str) -> str | None:
    """ "The API" must "validate tokens"."""
    predicate = without_adverbs(predicate).removeprefix("learn to ")
    if len(subject) > _LONGEST_SUBJECT:  # What it should do matters more than which ones.
        subject = re.split(r" (?:that|which|who|within|in|on|for|from|with) ", subject)[0]
    subject = mid_sentence(subject)
    if _EXPECTATION.match(predicate) or not predicate or _NO_SUBJECT.search(subject):
        return None
    verb, _, rest = predicate.partition(" ")
    if verb in ("not", "never"):
        banned, _, rest = without_adverbs(rest).partition(" ")
        if banned in ("have", "need") or not banned.rstrip(".,").isalpha() or usual_tags(banned)[:1] == "J":
            return None
        return f"prevent {subject} from {gerund(banned.rstrip('.,'))} {rest}"
    predicate = re.sub("^be able to (?=allow |let )", "", predicate)
    if predicate.startswith("be able to "):
        return f"allow {subject} to {predicate[11:]}"
    if name := from_passive(subject, predicate):
        return name
    if predicate.startswith("be treated as") or is_past(verb):
        return None
    if (passive := re.match(r"(only )?be (?=[a-z]+ed\b)", predicate)) and not predicate.startswith("be based"):
        return (
            f"ensure {subject} {'are' if is_plural(subject) else 'is'} {passive[1] or ''}{predicate[passive.end() :]}"
        )
    if better := re.match(r"do a better job (?:of|at) ([a-z]+ing) ", predicate):
        return f"make {subject} better at {predicate[better.start(1) :]}"
    if switch := re.match(r"be (on|off)(?: by default|\W*$)", predicate):
        return f"turn {subject} {rest[: len(switch[0]) - 3]}"
    if verb == "be":
        return (
            f"make {subject} {rest}"
            if rest.partition(" ")[0] not in PREPOSITIONS - {"per", "like", "as"}
            else f"put {subject} {rest}"
        )
    if (
        verb in ("include", "have", "contain", "get", "gain", "offer")
        and rest
        and not re.match(r"no |\w+ing \w+ \w", rest)
    ):
        return joined("add", rest, "to", subject)
    if verb == "go" and rest.startswith(("in ", "into ")):
        return f"put {subject} {rest}"
    if verb == "use" and rest:
        return joined("use", rest, "for", subject)
    if verb.rstrip(".,") in IDLE - {
        "fail",
        "say",
        "note",
        "stay",
        "remain",
        "wait",
        "remember",
        "end",
        "survive",
        "live",
    }:
        return None
    return f"{'have' if USERS.fullmatch(subject) or verb == 'make' else 'make'} {subject} {predicate}"


def from_need(subject: str, need: str) -> str | None:
    """ "The docs" need "updating", or "a search box"."""
    first = (words_of(need[:60]) or [""])[0]
    if USERS.fullmatch(subject):
        return from_noun_phrase(need)
    subject = mid_sentence(subject)
    chore = re.match(
        r"(?:an? |some |more |a lot of )?(?:\w+ )??([\w-]+)( up)?(?=[.,;!]|$| (?:before|after|to|because|since|as|so|-"
        r"|and|too|for) ?)",
        need,
    )
    if subject.partition(" ")[0].endswith("ing") and " " in subject:
        return None
    if re.match(r"(?:an? |more )?(?:new )?(?:owner|maintainer|volunteer|reviewer)s?\b", need):
        return joined("find", need, "for", subject)
    if chore and chore[1] == "approval":
        return f"get approval for {subject}"
    if chore and chore[1] in ("work", "love", "attention", "polish", "improvement"):
        return f"improve {subject}"
    if chore and (
        verb := VERB_OF_NOUN.get(chore[1])
        or (chore[1].endswith(("ing", "update", "fix", "refresh", "bump")) and base_form(chore[1]))
    ):
        return (
            f"{verb}{chore[2] or ''} {subject}"
            if chore.start(1) < 8 or not chore[1].endswith("ing")
            else joined("add", need, "to", subject)
        )
    if first in PREPOSITIONS or first in ("no", "it", "this", "that", "them", "not"):
        return None
    if improved := IMPROVED.match(need):
        return joined("improve", need[improved.end() :], "in", subject)
    return joined("add", need, "to", subject)
