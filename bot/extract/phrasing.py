"""Turning each shape of clause into an imperative, with the note's own words. None means that it names no work."""

import re

from bot.extract.grammar import (
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    mid_sentence,
    words_of,
)
from bot.extract.verbs import IDLE, VERB_OF_NOUN, base_form, gerund, is_past, is_verb

ADVERBS = (
    r"(?:(?:also|still|just|then|first|now|soon|next|maybe|perhaps|even|all|always|instead|at least|at some point|later|further|therefore|too"
    r"|in the future|for example|of course|(?!apply|reply|supply|rely|multiply|comply)[a-z]{3,}ly),? )*"
)
_LEADING_ADVERBS = re.compile(f"^{ADVERBS}")
_PREAMBLE = re.compile(
    rf"{ADVERBS}(?:(?:try (?:to|and)|attempt to|go ahead and|make sure (?:to|we)|be sure to|remember to|(?:don't|do not) forget to|help(?: me| us)?(?: to)?"
    r"|(?:start|begin|continue|proceed|look|aim|plan|want|need|have|like|wish|hope|decide|work|take|find time|take some time) to"
    rf"|do (?:a better job|better|more) (?:of|at|to)|take (?:an?|the) (?:action|ai) to) {ADVERBS})*",
    re.IGNORECASE,
)
_BEFORE_GERUND = re.compile(
    r"(?:be|start|begin|continue|keep|try|(?:be |start |continue |keep )?(?:work|focus)(?:ing)? (?:on|towards?)|invest in|go ahead with|proceed with) (?=[a-z-]+ing\b)",
    re.IGNORECASE,
)
_MULLING = re.compile(r"(?:think (?:more )?(?:about|of)|give some thought to) ", re.IGNORECASE)
_REWORDED = [
    (re.compile(pattern, re.IGNORECASE), verb)
    for pattern, verb in (
        (r"(?:be )?work(?:ing)? towards? ", "work towards "),
        (r"(?:be )?(?:work|focus)(?:ing)? on ", "work on "),
        (r"be able to ", "make it possible to "),
        (r"(?:take|have) a (?:closer |quick )?look (?:at|into) ", "look into "),
        (r"see (?=if|whether|how|what)", "check "),
        (r"get rid of ", "remove "),
        (r"setup ", "set up "),
        (r"cleanup ", "clean up "),
        (r"backup ", "back up "),
        (r"email to ", "email "),
    )
]
_CHORE = re.compile(r"(?:do|perform|make) (?:an? |the |some )?(?:\w+ )?(?=(\w+) (?:of|to|into|on) )", re.IGNORECASE)
_IMPROVED = re.compile(r"(?:an? |some )?(?:much |far )?(?:better|improved|nicer) ", re.IGNORECASE)
_QUANTITY = re.compile(
    r"(?:much (?:\w+ ){0,3}way of|some (?:kind|sort|form) of|some|any|enough|a lot of|lots of|a bunch of|maybe|possibly|perhaps|also) ",
    re.IGNORECASE,
)
_ABILITY = re.compile(r"(?:an? |the )?(?:ability|possibility) to ", re.IGNORECASE)
_FAULT = re.compile(
    r"\b(?:bugs?|crash(?:es)?|leaks?|regressions?|typos?|race conditions?|deadlocks?|segfaults?|broken|flaky|flakiness|wrong|incorrect|failing|glitch(?:es)?"
    r"|overflow|panic|vulnerability|(?:error|failure|exception|timeout|hang|freeze)s? (?:when|on|in|after|during|while))\b(?! (?:report|track|triage|detect|bount|templ|bash))",
    re.IGNORECASE,
)
_WRITTEN = re.compile(
    r"\b(?:docs?|documentation|guides?|tutorials?|blog post|post|runbooks?|playbooks?|rfc|proposal|readme|faq|write-?up|announcement|notes)$",
    re.IGNORECASE,
)
_PEOPLE = re.compile(
    r"\b(?:volunteers?|someone|somebody|people|owner|maintainers?|reviewers?|contributors?|mentors?|help)$",
    re.IGNORECASE,
)
_HEAD = re.compile(r" (?:for|of|on|in|to|with|about|that|which|when|from|so)\b|[,:;.(]| - ")
_USERS = re.compile(
    r"(?:\w+ ){0,2}(?:users?|customers?|admins?|people|developers?|clients|operators?|authors?|members?|maintainers?|contributors?|visitors?|one)",
    re.IGNORECASE,
)
_EXPECTATION = re.compile(
    r"(?:be (?:\w+ly |quite |pretty |much |very |more |a lot )?(?:fine|ok|okay|enough|sufficient|simple|trivial|straightforward|doable|ready|done|out|safe|good|back"
    r"|noted|clear|obvious|rare|unaffected|harmless|a (?:small|simple|quick|last)|no|(?:easy|easier|possible)(?! to| for))|help|suffice|take|land|arrive|go|come|happen|improve|fix|solve"
    r"|resolve|reduce|mean|make (?:it|this|things)|(?:allow|let|give|get) us|have (?:been|had|\w+ed)|now|already|matter|see|know|(?:not )?(?:affect|change|be a problem)|work(?: fine| now|\W*$))\b",
    re.IGNORECASE,
)
_PASSIVE = re.compile(rf"(?:be|get) {ADVERBS}(?:better )?(\S+?)(?=[,.;!?]?(?: |$))(.*)", re.DOTALL)
_STATES = frozenset("base use interest require limit relate expect leave consider".split())


def without_adverbs(phrase: str) -> str:
    return _LEADING_ADVERBS.sub("", phrase)


def from_verb_phrase(phrase: str) -> str | None:
    """What follows "we should": "also try to add a cache"."""
    phrase = phrase[len(preamble[0]) :] if (preamble := _PREAMBLE.match(phrase)) else phrase
    if (before := _BEFORE_GERUND.match(phrase)) and (name := from_gerund(phrase[before.end() :])):
        return name
    if mulling := _MULLING.match(phrase):
        return "evaluate " + phrase[mulling.end() :]
    for pattern, verb in _REWORDED:
        if found := pattern.match(phrase):
            return verb + phrase[found.end() :]
    if (chore := _CHORE.match(phrase)) and chore[1] in VERB_OF_NOUN:
        return from_noun_phrase(phrase[chore.end() :])
    verb, _, rest = phrase.partition(" ")
    verb = verb.lower() if verb.isupper() or verb.istitle() else verb
    if verb == "get" and rest.startswith(("a ", "an ")) and not re.search(r"\w+ed\b| from ", rest[:60]):
        return from_noun_phrase(rest)
    if verb == "have":
        return _from_having(rest)
    plain = verb.rstrip(",").split("/")[0]
    if not rest or plain in IDLE or (plain in FUNCTION_WORDS and plain != "do") or not plain.replace("-", "").isalpha():
        return None
    if not is_verb(plain) and (
        is_past(plain)
        or plain.endswith(("ing", "s"))
        or plain in ("never", "go", "better", "either", "otherwise", "most", "yet", "already", "often")
    ):
        return None
    if plain == "keep" and rest.startswith(("in mind", "an eye", "you", "going", "it", "that", "this")):
        return None
    return f"{verb} {rest}"


def _from_having(rest: str) -> str | None:
    words = words_of(rest[:120])
    if not words or is_past(words[0]) or words[0] in ("been", "to", "no", "it", "this", "that"):
        return None
    if any(word in ("support", "use", "show", "return", "run", "do", "be") for word in words[2:5]):
        return f"make {rest}"
    if re.match(r"(?:\w+ ){0,3}(?:person|people|someone|somebody|team|reviewers?|everyone) ", rest):
        return f"have {rest}"
    return from_noun_phrase(rest)


def from_gerund(phrase: str) -> str | None:
    """ "Adding a cache and documenting it"; not "Logging improvements", where the gerund is a noun."""
    first, _, rest = phrase.partition(" ")
    verb = base_form(first) if first.lower().endswith("ing") else None
    if not verb or not rest or verb == first.lower():
        return None
    second = words_of(rest[:60])[:1]
    if second and (
        second[0] in VERB_OF_NOUN
        or second[0] == "started"
        or second[0] in ("of", "support", "for", "layer", "strategy", "system")
    ):
        return None
    return from_verb_phrase(f"{verb} {_NEXT_GERUND.sub(_base_of_next, rest)}")


_NEXT_GERUND = re.compile(
    r"(^(?:and|or) |,? and |, )([a-z]+ing)(?= (?:the|an?|it|them|our|its|all|more|new)\b)|^(and |or )([a-z]+ing)\b"
)


def _base_of_next(found: re.Match[str]) -> str:
    word = found[2] or found[4]
    return (found[1] or found[3]) + (base_form(word) or word)


def from_noun_phrase(phrase: str, verb: str = "add") -> str | None:
    """ "Better filtering", "Migration of the database", "Dark mode"."""
    while quantity := _QUANTITY.match(phrase):
        phrase = phrase[quantity.end() :]
    phrase = re.sub(r"^(?=(?:good |easy )?way )", "a ", mid_sentence(phrase)).replace("a easy", "an easy")
    if not phrase or (words_of(phrase[:40]) or ["to"])[0] in PREPOSITIONS | {
        "it",
        "them",
        "you",
        "us",
        "that",
        "this",
        "one",
    }:
        return None
    if ability := _ABILITY.match(phrase):
        return "make it possible to " + phrase[ability.end() :]
    if (improved := _IMPROVED.match(phrase)) and not phrase.startswith(("way", "ways"), improved.end()):
        return (
            "improve "
            + ("the " if phrase.startswith(("a ", "an ")) else "")
            + re.sub(r"^(\w+) - (?=by|for|of|in|on)", r"\1 ", phrase[improved.end() :])
        )
    bare = re.sub(r"^(?:an?|the|more|further|full|complete) ", "", phrase)
    first, _, rest = bare.partition(" ")
    if first in VERB_OF_NOUN and rest.startswith(("of ", "to " if first.startswith("improve") else "of ")):
        return f"{VERB_OF_NOUN[first]} {rest[3:]}"
    if first in VERB_OF_NOUN and rest.startswith(("to ", "from ", "into ")):
        return f"{VERB_OF_NOUN[first]} {rest.removeprefix('into ')}"
    if re.match(r"(?:documentation|docs) (?:work|updates?)\b", bare):
        return re.sub(r"^\w+ \w+(?: to do)?(?: (?:on|for|about))?", "document", bare)
    head = _HEAD.split(phrase, 1)[0].rstrip("?!")
    thing, _, last = head.rpartition(" ")
    if last in VERB_OF_NOUN and thing and thing.split()[-1] not in DETERMINERS and last not in _THINGS_TOO:
        return f"{VERB_OF_NOUN[last]} {re.sub(r'^an? ', 'the ', thing)}{phrase[len(head) :]}"
    if verb == "add":
        if re.match(r"(?:faster|fewer|less) ", phrase):
            return ("speed up " if first == "faster" else "reduce ") + rest
        if first in ("missing", "no"):
            return f"add {rest if first == 'no' else phrase}"
        verb = (
            "fix"
            if _FAULT.search(phrase[: len(head) + 8])
            else "write"
            if _WRITTEN.search(head)
            else "find"
            if _PEOPLE.search(head)
            else verb
        )
        if verb == "add" and re.search(
            r"\b(?:interviews?|meetings?|retro|workshops?|awards|session|review|audit|training|hackathon)$", head
        ):
            verb = "arrange"
        if verb == "add" and re.search(r"\b(?:rules|policy|process|guidelines|criteria|plan|strategy)$", head):
            verb = "define"
    return f"{verb} {phrase}"


_THINGS_TOO = frozenset(
    "addition analysis audit automation conversion creation documentation evaluation implementation introduction replacement review upgrade migration adoption".split()
)


def from_requirement(subject: str, predicate: str) -> str | None:
    """ "The API" must "validate tokens"."""
    predicate = without_adverbs(predicate)
    subject = mid_sentence(subject)
    if _EXPECTATION.match(predicate) or not predicate:
        return None
    verb, _, rest = predicate.partition(" ")
    if verb in ("not", "never"):
        banned, _, rest = without_adverbs(rest).partition(" ")
        if banned in ("have", "need") or not banned.rstrip(".,").isalpha():
            return None
        return f"prevent {subject} from {gerund(banned.rstrip('.,'))} {rest}"
    if predicate.startswith("be able to "):
        return f"allow {subject} to {predicate[11:]}"
    if name := from_passive(subject, predicate):
        return name
    if predicate.startswith("be treated as") or is_past(verb):
        return None
    if verb == "be":
        return f"make {subject} {rest}" if rest.partition(" ")[0] not in PREPOSITIONS else f"put {subject} {rest}"
    if verb in ("include", "have", "contain", "get", "gain", "offer") and rest:
        return joined("add", rest, "to", subject)
    if verb == "use" and rest:
        return joined("use", rest, "for", subject)
    if verb.rstrip(".,") in IDLE - {"fail", "stay", "remain", "wait", "remember", "end", "survive", "live"}:
        return None
    return f"{'have' if _USERS.fullmatch(subject) else 'make'} {subject} {predicate}"


def from_passive(subject: str, predicate: str) -> str | None:
    """ "The parser" could "be split in two"."""
    passive = _PASSIVE.match(predicate)
    if not passive or not (is_past(passive[1]) or passive[1] in ("split", "set", "put", "cut", "run", "reset", "read")):
        return None
    verb = base_form(passive[1])
    if verb is None or verb in _STATES:
        return None
    rest = passive[2]
    if re.match(r" by (?![a-z]+ing |default)", rest):
        return f"have {mid_sentence(subject)} {passive[1]}{rest}"
    if (second := re.match(r" (and|or) ([a-z]+ed)\b", rest)) and (other := base_form(second[2])):
        verb, rest = f"{verb} {second[1]} {other}", rest[second.end() :]
    if particle := re.match(r" (?:up|out|down|into(?=\W*$)|at(?=\W*$))\b", rest):
        verb, rest = verb + particle[0], rest[particle.end() :]
    return f"{verb} {mid_sentence(subject)}{rest}"


def from_need(subject: str, need: str) -> str | None:
    """ "The docs" need "updating", or "a search box"."""
    first = (words_of(need[:60]) or [""])[0]
    if _USERS.fullmatch(subject):
        return from_noun_phrase(need)
    subject = mid_sentence(subject)
    chore = re.match(
        r"(?:an? |some |more |a lot of )?(?:\w+ )??([\w-]+)( up)?(?=[.,;!]|$| (?:before|after|to|because|since|as|so|-|and|too|for) ?)",
        need,
    )
    if subject.partition(" ")[0].endswith("ing") and " " in subject:
        return None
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
    if improved := _IMPROVED.match(need):
        return joined("improve", need[improved.end() :], "in", subject)
    return joined("add", need, "to", subject)


_OBJECT_END = re.compile(
    r"[,;:!?](?: |$)|\.(?: |$)| [-–—] | \(| (?:because|since|so|which|but|when|if|instead|rather|as|before|after|yet|too|at all|anymore)\b"
)


def joined(verb: str, thing: str, preposition: str, place: str) -> str:
    """ "Add a search box to the docs". The place goes after the thing and before what is said about it."""
    end = _OBJECT_END.search(thing)
    if end and end[0] == ", " and re.match(r"(?:[^,]{1,25}, ){0,5}[^,]{0,25}\b(?:and|or) ", thing[end.end() :]):
        end = re.compile(r"[.;!?](?: |$)").search(thing)
    head, tail = (thing[: end.start()], thing[end.start() :]) if end else (thing, "")
    if len(head.split()) > 7 or f" {preposition} " in head:
        return f"make {place} {'have' if verb == 'add' else verb} {thing}"
    return f"{verb} {re.sub(r'^(?:any|some) ', '', head)} {preposition} {place}{tail}"


_ASKS_HOW = re.compile(
    r"(how|what|where|when|which(?: \w+)?|who) (?:should|do|can|could|will|would|shall) (?:we|i) (?:want to |need to |best )?(.+)",
    re.IGNORECASE,
)


def from_question(question: str) -> str | None:
    """An open question: "How should we version the API?"."""
    question = question.rstrip("?")
    if how := _ASKS_HOW.match(question):
        return f"decide {how[1].lower()} to {how[2]}"
    if re.match(
        r"(?:whether|how to|what to|where to) |(?:what|who) (?:happens|owns|should (?:happen|own|be))",
        question,
        re.IGNORECASE,
    ):
        return f"decide {mid_sentence(question)}"
    if what := re.match(r"(?:what|which|who)(?: is| are|'s) (.+)", question, re.IGNORECASE):
        return f"determine {what[1]}"
    opening = re.match(
        r"((?:how(?: many \w+| long| much| often)?|what|where|when|which \w+) )?(should|can|could|will|would|is|are|does|do) ",
        question,
        re.IGNORECASE,
    )
    if not opening:
        return None
    words, auxiliary = question[opening.end() :].split(" "), opening[2].lower()
    linking = auxiliary in ("is", "are")
    first = 2 if words[0].lower() in DETERMINERS - {"this", "that"} else 1
    verbs = (n for n in range(first, min(len(words), 7)) if _starts_predicate(words[n], linking))
    place = first if words[0] in ("we", "it", "there", "this", "they") else next(verbs, None)
    if place is None or words[0] == "you":
        return None
    clause = [*words[:place], *([] if auxiliary == "do" else [auxiliary]), *words[place:]]
    return f"decide {(opening[1] or 'whether ').lower()}{' '.join(clause)}"


def _starts_predicate(word: str, linking: bool) -> bool:
    if linking:
        return (
            word in DETERMINERS
            or is_past(word)
            or word.endswith(("able", "ible", "enough", "worth", "necessary", "ing"))
        )
    return word in ("be", "also", "need", "stay", "live", "remain", "look", "behave") or is_verb(word)


def from_entry(entry: str, verb: str = "add") -> str | None:
    """An entry in a list of work that is neither a command nor a statement."""
    first = entry.partition(" ")[0]
    if verb == "add" and first.lower().endswith("ing"):
        return from_gerund(entry) or from_noun_phrase(entry, verb)
    return from_noun_phrase(entry, verb)
