"""Turning each shape of clause into an imperative, with the note's own words. None means that it names no work."""

import re

from bot.extract.clauses import AUXILIARIES, NOUN_PHRASE, is_surely_finite, main_verb
from bot.extract.data import word_list
from bot.extract.grammar import (
    COMPOUND_NOUNS,
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    PRONOUNS,
    PROPER_NAMES,
    is_plural,
    is_statement,
    mid_sentence,
    words_of,
)
from bot.extract.tagging import tagged, usual_tags
from bot.extract.verbs import IDLE, NOUN_LIKE, VERB_OF_NOUN, base_form, is_past, is_verb, is_work_verb

ADVERBS = (
    r"(?:(?:also|still|just|then|first|now|soon|next|maybe|perhaps|even|all|always|instead|at least|at some point|later"
    r"|further|therefore|too"
    r"|in the future|for example|of course|(?!apply|reply|supply|rely|multiply|comply)[a-z]{3,}ly),? )*"
)
_LEADING_ADVERBS = re.compile(f"^{ADVERBS}")
_PREAMBLE = re.compile(
    rf"{ADVERBS}(?:(?:try (?:to|and)|attempt to|go ahead and|make sure (?:to|we)|be sure to|remember to|(?:don't"
    r"|do not) forget to|help(?: me| us)?(?: to)?"
    r"|(?:start|begin|continue|proceed|look|aim|endeavou?r|plan|want|need|have|like|wish|hope|decide|work|find time"
    r"|take some time) to"
    rf"|do (?:a better job|better|more) (?:of|at|to)|take (?:(?:an? |the )?(?:action|ai) )?to) {ADVERBS})*",
    re.IGNORECASE,
)
_BEFORE_GERUND = re.compile(
    r"(?:be|start|begin|continue|try|(?:be |start |continue |keep )?(?:work|focus|concentrat)(?:e|ing)? (?:on"
    r"|towards?)"
    r"|invest in|go as far as|go ahead with|proceed with) (?=[a-z-]+ing\b)",
    re.IGNORECASE,
)
_MULLING = re.compile(r"(?:think (?:more )?(?:about|of)|give some thought to) ", re.IGNORECASE)
_REWORDED = [
    (re.compile(pattern, re.IGNORECASE), verb)
    for pattern, verb in (
        (r"(?:be )?work(?:ing)? towards? ", "work towards "),
        (r"(?:(?:be )?(?:work|focus|concentrat)(?:e|ing)?|start(?: work| working)?) on ", "work on "),
        (r"be able to have (?=an? )", "add "),
        (r"be able to ", "make it possible to "),
        (r"(?:take|have) a (?:closer |quick )?look (?:at|into) ", "look into "),
        (r"see (?=if|whether|how|what|where|why)", "check "),
        (r"note (?=it |in |down |the )", "note "),
        (r"(?:take|have) a (?:stab|crack|go) at ", "start on "),
        (r"(?:be|get) (?:alerted|paged|notified) (?=when|if|about|on|of|before)", "alert "),
        (r"e-?mail to ", "email "),
        (r"look in to ", "look into "),
        (r"get rid of ", "remove "),
        (r"setup ", "set up "),
        (r"cleanup ", "clean up "),
        (r"backup ", "back up "),
    )
]
_CHORE = re.compile(r"(?:do|perform|make) (?:an? |the |some )?(?:\w+ )?(?=(\w+) (?:of|to|into|on) )", re.IGNORECASE)
IMPROVED = re.compile(r"(?:an? |some )?(?:much |far )?(?:better|improved|nicer) ", re.IGNORECASE)
_QUANTITY = re.compile(
    r"(?:much in the way of|some (?:kind|sort|form) of|some|any|enough|a lot of|lots of|a bunch of|maybe"
    r"|possibly|perhaps|also) ",
    re.IGNORECASE,
)
_ABILITY = re.compile(r"(?:an? |the )?(?:ability|possibility) to ", re.IGNORECASE)
_FAULT = re.compile(
    r"\b(?:bugs?|crash(?:es)?|leaks?|regressions?|typos?|race conditions?|deadlocks?|segfaults?|broken|flaky|flakiness"
    r"|wrong|incorrect|failing|glitch(?:es)?"
    r"|overflow|panic|vulnerability|(?:error|failure|exception|timeout|hang|freeze)s? (?:when|on|in|after|during"
    r"|while))\b(?! (?:report|track|triage|detect|bount|templ|bash))",
    re.IGNORECASE,
)
_WRITTEN = re.compile(
    r"\b(?:docs?|documentation|guides?|tutorials?|blog post|post|runbooks?|playbooks?|rfc|proposal|readme|faq"
    r"|write-?up|announcement|notes)$",
    re.IGNORECASE,
)
_PEOPLE = re.compile(
    r"\b(?:volunteers?|someone|somebody|people|owner|maintainers?|reviewers?|contributors?|mentors?|help)$",
    re.IGNORECASE,
)
_THINGS_TOO = word_list("things_too")
_ACTIVITIES = word_list("activities")
_QUALITIES = word_list("qualities")
_CHANGE_REQUEST = re.compile(r"(?:an? )?(?:PR|MR|pull request|patch) to (?!the |an? )(?=[a-z]+ \S)")
_NEXT_GERUND = re.compile(
    r"(^(?:and|or) |,? and |, )([a-z]+ing)(?= (?:the|an?|it|them|our|its|all|more|new)\b)|(^and |^or "
    r"|, and )([a-z]+ing)\b(?! of )"
)
_OBJECT_END = re.compile(
    r"[,;:!?](?: |$)|\.(?: |$)| [-–—] | \(| (?:because|since|so|which|but|when|if|instead|rather|as|before|after|yet"
    r"|too|at all|anymore)\b"
)
_HEAD = re.compile(r" (?:for|of|on|in|to|with|about|that|which|when|from|so)\b|[,:;(]|\.(?!\w)| - ")
_PASSIVE = re.compile(rf"(?:be|get) {ADVERBS}(?:better )?(\S+?)(?=[,.;!?]?(?: |$))(.*)", re.DOTALL)
_NEXT_PARTICIPLE = re.compile(r" and ([a-z]+ed)(?= (?:down|in|on|to|for|from|by|with|at|as)\b|\W*$)")
_DONE_TO = re.compile(
    r"((?:the|our|all) (?:[\w-]+ ){0,2}?[\w-]+) (?=[a-z]{2,}[^e\W]ed\b(?! [a-z]+s\b))"
)  # "the RFC" merged
_STATES = frozenset(["base", "use", "interest", "require", "limit", "relate", "expect", "leave", "consider"])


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
    if verb in ("have", "get") and (done := _DONE_TO.match(rest)) and not is_statement(done[1]):
        return from_passive(done[1], f"be {rest[done.end() :]}") or f"{verb} {rest}"
    if verb == "have" and re.search(r"\w (?:ready|working|running|in place)\b", rest[:80]):
        return f"get {rest}"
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
    if rest.partition(" ")[0] in AUXILIARIES:  # "What we want to achieve is …"
        return None
    if plain == "keep" and rest.startswith(("in mind", "an eye", "you", "going", "it", "that", "this")):
        return None
    return f"{verb} {rest}"


def _from_having(rest: str) -> str | None:
    words = words_of(without_adverbs(rest[:120]))
    if words[:1] == ["better"] and words[1:] and is_past(words[1]):
        return None
    if not words or is_past(words[0]) or words[0] in ("been", "to", "no", "it", "this", "that"):
        return None
    said = tagged(rest[:120])
    subject = NOUN_PHRASE.match(said.tags)
    inner = [place for place, word in enumerate(said.words[1:6], 1) if is_verb(word) or word == "be"]
    acts = (place for place in inner if re.fullmatch("T?[JN]*N", said.tags[:place]) and said.tags[place + 1 :])
    if subject and any(said.tags[place] in "VF" or said.tags[place + 1] in "TOG" for place in acts):
        return f"have {rest}"
    if (words[0] == "the" and any(map(is_verb, words[2:5]))) or re.match(
        r"(?:\w+ ){0,3}(?:person|people|someone|somebody|team|reviewers?|everyone) ", rest
    ):
        return f"have {rest}"
    return from_noun_phrase(rest)


def from_gerund(phrase: str) -> str | None:
    """ "Adding a cache and documenting it"; not "Logging improvements", where the gerund is a noun."""
    first, _, rest = phrase.partition(" ")
    verb = base_form(first) if first.lower().endswith("ing") else None
    if not verb or not rest or verb == first.lower():
        return None
    second = words_of(rest[:60])[:1]
    is_a_noun = not is_work_verb(verb) and (" " not in rest.strip() and not rest.rstrip(".").endswith("s"))
    if first.lower() in _ACTIVITIES and second and usual_tags(second[0])[:1] in "N" and not is_plural(second[0]):
        return None
    if is_a_noun or f"{first.lower()}_{''.join(second)}" in COMPOUND_NOUNS:
        return None
    if (
        second
        and (verb in NOUN_LIKE or second[0] in ("of", "started", "for"))
        and (
            second[0] in VERB_OF_NOUN
            or second[0] == "started"
            or second[0] in ("of", "support", "for", "layer", "strategy", "system")
        )
    ):
        return None
    return from_verb_phrase(f"{verb} {_NEXT_GERUND.sub(_base_of_next, rest)}")


def _base_of_next(found: re.Match[str]) -> str:
    word = found[2] or found[4]
    return (found[1] or found[3]) + (base_form(word) or word)


def from_noun_phrase(phrase: str, verb: str = "add") -> str | None:
    """ "Better filtering", "Migration of the database", "Dark mode"."""
    while quantity := _QUANTITY.match(phrase):
        phrase = phrase[quantity.end() :]
    phrase = re.sub(r"^(\w+) at all\b", r"\1", phrase)
    if verb == "add" and (excess := re.match("too (?:many|much) ", phrase, re.IGNORECASE)):
        return f"reduce {phrase[excess.end() :]}"
    phrase = re.sub(r"^(?=(?:good |easy )?way )", "a ", mid_sentence(phrase)).replace("a easy", "an easy")
    if re.match(r"one (?!of |that |which )\w", phrase):
        return f"have {phrase}"
    if verb == "add" and phrase.lower().rstrip(".?!") in PROPER_NAMES:
        return f"support {phrase}"
    if verb == "add" and phrase.lower().rstrip(".?!") in _QUALITIES:
        return f"improve {phrase}"
    if verb == "add" and (change := _CHANGE_REQUEST.match(phrase)):
        return from_verb_phrase(phrase[change.end() :])
    if not phrase or (words_of(phrase[:40]) or ["to"])[0] in PREPOSITIONS | PRONOUNS - {"these", "those"}:
        return None
    said = tagged(phrase[:300])
    if verb == "add" and (finite := main_verb(said)) and is_surely_finite(said.words[finite]):
        return None if "," not in said.tags[:finite] else from_noun_phrase(phrase.partition(",")[0])
    if ability := _ABILITY.match(phrase):
        return "make it possible to " + phrase[ability.end() :]
    if (improved := IMPROVED.match(phrase)) and not phrase.startswith(("way", "ways"), improved.end()):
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
    head = _HEAD.split(phrase, 1)[0].rstrip("?!")
    thing, _, last = head.rpartition(" ")
    if (
        last in VERB_OF_NOUN
        and thing
        and thing.split()[-1] not in DETERMINERS
        and last not in _THINGS_TOO
        and not phrase.startswith(" of ", len(head))
    ):
        return f"{VERB_OF_NOUN[last]} {re.sub(r'^an? ', 'the ', thing)}{phrase[len(head) :]}"
    if first == "no":
        return f"add {rest}"
    if verb == "add":
        if re.match(r"(?:faster|fewer|less) ", phrase):
            return ("speed up " if first == "faster" else "reduce ") + rest
        if first == "missing":
            return f"add {phrase}"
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
            r"\b(?:interviews?|meetings?|retro|workshops?|session|review|audit|training|hackathon)$", head
        ):
            verb = "arrange"
        if verb == "add" and head.endswith("parity"):
            verb = "reach"
        if verb == "add" and head.rstrip("!").endswith(" release"):
            verb = "prepare"
        if verb == "add" and re.search(r"\b(?:rules|policy|process|guidelines|criteria|plan|strategy)$", head):
            verb = "define"
    return f"{verb} {phrase}"


def from_passive(subject: str, predicate: str) -> str | None:
    """ "The parser" could "be split in two"."""
    passive = _PASSIVE.match(predicate)
    if not passive or not (is_past(passive[1]) or passive[1] in ("split", "set", "put", "cut", "run", "reset", "read")):
        return None
    verb = base_form(passive[1])
    if verb is None or (verb in _STATES and not (verb == "use" and passive[2].startswith(" for "))):
        return None
    rest = passive[2]
    if subject.lower() == "it" and re.match("(?: out)? (?:how|that|whether|why) ", rest):
        return verb + rest
    if re.match(r" by (?![a-z]+ing |default)", rest):
        return f"have {mid_sentence(subject)} {passive[1]}{rest}"
    if (second := re.match(r" (and|or) ([a-z]+ed)\b", rest)) and (other := base_form(second[2])):
        verb, rest = f"{verb} {second[1]} {other}", rest[second.end() :]
    rest = _NEXT_PARTICIPLE.sub(
        lambda found: f" and {base_form(found[1])} it" if base_form(found[1]) else found[0], rest
    )
    if particle := re.match(r" (?:up(?! to)|out(?! of)|down|into(?=\W*$)|at(?=\W*$))\b", rest):
        verb, rest = verb + particle[0], rest[particle.end() :]
    return f"{verb} {'them' if subject.lower() == 'they' else mid_sentence(subject)}{rest}"


def joined(verb: str, thing: str, preposition: str, place: str) -> str:
    """ "Add a search box to the docs". The place goes after the thing and before what is said about it."""
    thing = re.sub(r" (?:that|which|to):$", "", thing)
    end = _OBJECT_END.search(thing)
    if end and end[0] == ", " and re.match(r"(?:[^,]{1,25}, ){0,5}[^,]{0,25}\b(?:and|or) ", thing[end.end() :]):
        end = re.compile(r"[.;!?](?: |$)").search(thing)
    head, tail = (thing[: end.start()], thing[end.start() :]) if end else (thing, "")
    tail = "" if tail.startswith(", ") else tail
    if len(head.split()) > 7 or f" {preposition} " in head:
        return f"give {place} {thing}" if verb == "add" else f"make {place} {verb} {thing}"
    return f"{verb} {re.sub(r'^(?:any|some) ', '', head)} {preposition} {place}{tail}"


def from_entry(entry: str, verb: str = "add") -> str | None:
    """An entry in a list of work that is neither a plain command nor a statement."""
    first, _, rest = entry.lower().partition(" ")
    if verb == "add" and first.endswith("ing"):
        return from_gerund(entry) or from_noun_phrase(entry, verb)
    is_surely_a_verb = is_verb(first) and first not in NOUN_LIKE and usual_tags(first)[:1] == "V"
    if verb == "add" and is_surely_a_verb and not rest.startswith("of "):
        return from_verb_phrase(entry) or from_noun_phrase(entry, verb)
    return from_noun_phrase(entry, verb)
