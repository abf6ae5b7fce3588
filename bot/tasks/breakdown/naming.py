"""Names for what requirements documents hold: topics, user stories and statements of behaviour."""

import re
from collections.abc import Iterable

from bot.extract.grammar import FUNCTION_WORDS, is_command, is_statement, mid_sentence, protect, reveal
from bot.extract.names import imperative_name
from bot.extract.phrasing import from_passive, from_verb_phrase, joined
from bot.extract.titles import title_from
from bot.extract.verbs import IDLE, NOUN_LIKE, PRIMARY, base_form, is_past, is_verb, is_work_verb
from bot.tasks.breakdown import words

PEOPLE = words.pattern("sentences", "people")
PRODUCT = words.pattern("sentences", "product")
STORY = words.pattern("phrases", "story")
_COMMON_ENDING = re.compile(r"(?:tion|sion|ment|ing|ity|ness|ance|ence|ive|ic|al|ed|able|ure|ology|ory|er|face|s)$")
_REQUEST = re.compile(r"`?(?:GET|POST|PUT|PATCH|DELETE)`? `?/")
_DOCUMENT_KIND = words.pattern("phrases", "kind_of_document")
_FIRST_PERSON = {
    "my": "their",
    "me": "them",
    "myself": "themselves",
    "I": "they",
    "I'm": "they're",
    "I've": "they've",
    "mine": "theirs",
}
_MANNER = re.compile(
    r"(?:(?:also|still|now|then|always|all|instead|additionally|(?!apply|reply|supply|only)[a-z]{3,}ly) )*"
)
_WRITING = re.compile(r"\b(?:guides?|tutorials?|docs|documentation|readme|runbook|tests)$", re.IGNORECASE)
_THING = re.compile(
    r"\b(?:support|page|screen|button|option|flag|setting|field|endpoint|command|diagrams?|`)$|`$", re.IGNORECASE
)
_ALSO_PLURALS = words.pattern("phrases", "also_plurals")


class Namer:
    """Knows what the document is about, and which of its words are no proper names."""

    def __init__(self, title: str, texts: Iterable[str]) -> None:
        self._common = {word for text in texts for word in re.findall(r"\b[a-z]{2,}\b", text)}
        self.title = _DOCUMENT_KIND.sub("", title[:200]).strip()
        is_topic = self.title and not is_command(self.title) and not is_statement(self.title)
        self.subject = self.lowered(self.title) if is_topic and len(self.title.split()) <= 5 else ""

    def lowered(self, label: str) -> str:
        """Title Case goes, unless one of the words may be a name."""
        capitals = re.findall(r"(?<![\w`.])[A-Z][a-z]+\b(?![.`]\w)", reveal(re.sub(r"`[^`]*`", "", label)))
        if (
            any(word.islower() and word not in FUNCTION_WORDS | {"vs"} for word in label.split()[1:])
            or len(capitals) < 2
        ):
            if (
                len(capitals) == 1
                and not label.startswith(capitals[0])
                and self._is_common(capitals[0].lower())
                and label.endswith(capitals[0])
                and len(label.split()) == 2
            ):
                return label.replace(capitals[0], capitals[0].lower())
            return mid_sentence(label)
        if not all(self._is_common(word.lower()) for word in capitals):
            return label
        return re.sub(
            r"`[^`]*`|\b[A-Z][a-z]+\b", lambda word: word[0] if "`" in word[0] else mid_sentence(word[0]), label
        )

    def _is_common(self, word: str) -> bool:
        return word in self._common or word in FUNCTION_WORDS or bool(base_form(word) or _COMMON_ENDING.search(word))

    def topic(self, label: str, among_commands: bool = False) -> str:
        """For a heading or a label: "Alias Resolution", "Export to CSV"."""
        label = label.rstrip(":. ")
        if _REQUEST.match(label):
            return named(f"implement {protect(label)}")
        first, _, rest = self.lowered(label).partition(" ")
        if reads_as_command(label, among_commands):
            return named(protect(f"{first} {rest}"))
        label = f"{first} {rest}".strip()
        if re.match(r"(?:better|improved|faster|support for|ability to|migration|removal) ", label, re.IGNORECASE):
            return imperative_name(label)
        if re.fullmatch(r"\w+-(?:\w+(?:ed|en)|user|tenant|platform|language|time)", label):
            label += " support"
        head = re.split(r" (?:for|of|on|in|to|with|that) | \(", label)[0]
        verb = (
            "write"
            if _WRITING.search(head)
            else "add"
            if _THING.search(head) or first in ("a", "an", "new")
            else "implement"
        )
        return named(f"{verb} {protect(label)}")

    def story(self, story: re.Match[str]) -> str:
        who = re.sub(r"^(?:an?|the) ", "", story["who"], flags=re.IGNORECASE)
        who = re.split(r" (?:who|with|that|on|in|of|using) ", self.lowered(who))[0]
        who = who if who.endswith(("s", "staff", "people", "one")) else re.sub(r"(?<=[^aeiou])y$", "ie", who) + "s"
        what = re.sub(
            r"\bI(?:'m|'ve)?(?!\w)|\b(?:my|me|myself|mine)\b", lambda word: _FIRST_PERSON[word[0]], story["what"]
        )
        what = what.replace("they am ", "they are ")
        if what.startswith("to be ") and (phrase := from_passive(who, what[3:])):
            return named(phrase)
        if story["can"] or what.startswith("to "):
            return named(f"let {who} {re.sub(r'^(?:to )?(?:be able to )?', '', what)}")
        other = re.match(r"(?!an? )(?:their )?(\S+(?: \S+){0,5}?) to (\w+)", what)  # "I want my files to sync"
        if other and (is_verb(other[2]) or other[2] in IDLE):
            return self.behaviour(other[1], "must", what[other.start(2) :]) or named(f"provide {what}")
        return named(f"provide {what}")

    def behaviour(self, subject: str, modal: str, predicate: str) -> str | None:
        """For protected text such as "The API" "must" "validate tokens"."""
        predicate = _MANNER.sub("", predicate, count=1)
        if predicate.startswith(("be able to ", "be allowed to ")):
            modal, predicate = "can", predicate.split(" ", 3)[3]
        if subject.lower() in ("", "it", "this", "this feature", "the feature"):
            subject, itself = self.subject or "the feature", True
        else:
            subject, itself = mid_sentence(subject), bool(PRODUCT.fullmatch(subject))
        verb, _, rest = predicate.partition(" ")
        if (
            not rest
            and not PEOPLE.fullmatch(subject)
            and not (is_verb(bare := verb.rstrip(".")) or bare in IDLE - {"be"})
        ):
            return None
        if predicate.startswith("be possible to "):
            return named(f"make it {rest}")
        if verb in ("not", "never"):
            does = "do" if _is_plural(subject) else "does"
            return named(
                f"ensure {subject} {'cannot' if modal == 'can' or rest.startswith('be ') else does + ' not'} {rest}"
            )
        if PEOPLE.fullmatch(subject) and (modal == "can" or verb != "be"):
            who = "users" if subject.lower() in ("they", "you", "i") else subject
            is_duty = modal == "must" and verb not in ("see", "receive", "get", "have")
            return named(f"require {who} to {predicate}" if is_duty else f"let {who} {predicate}")
        if modal == "can" and (verb == "be" or not itself):
            return named(f"allow {subject} to {predicate}")
        return named(_state(subject, modal, rest) if verb == "be" else _action(subject, verb, rest, itself))

    def outcome(self, statement: str) -> str:
        """For the present tense: "Contents are populated", "The log captures changes"."""
        text = protect(statement[:600])
        fallback = named(f"ensure {mid_sentence(text)}")
        if (state := re.match(r"(.{2,80}?) (?:is|are) (.+)", text)) and not is_statement(state[1]):
            return self.behaviour(state[1], "must", f"be {state[2]}") or fallback
        parts = text.split(" ")
        for place, word in enumerate(parts[1:4], 1):
            subject, verb = " ".join(parts[:place]), base_form(word)
            if verb and not is_past(word) and (PRODUCT.fullmatch(subject) or PEOPLE.fullmatch(subject)):
                return self.behaviour(subject, "should", " ".join([verb, *parts[place + 1 :]])) or fallback
        return fallback


def _is_plural(subject: str) -> bool:
    return bool(re.search(r"[^su]s$| and ", re.split(r" (?:of|in|for|to|with|on) ", subject)[0]))


def _state(subject: str, modal: str, state: str) -> str:
    if state.startswith(("a ", "an ")):
        return (
            f"add {subject} as {re.split(r' (?:that|which) ', state)[0]}"
            if modal == "will"
            else f"make {subject} {state}"
        )
    if phrase := from_passive(subject, f"be {state.replace(' up to ', ' at most ')}"):
        return phrase
    if re.match(r"\w+(?:able|ible|al|ive|ent|ant)\b|as ", state):
        return f"make {subject} {state}"
    return f"ensure {subject} {'are' if _is_plural(subject) else 'is'} {state}"


def _action(subject: str, verb: str, rest: str, is_the_product: bool) -> str:
    plainly, following = f"make {subject} {verb} {rest}", rest.partition(" ")[0]
    if is_the_product and verb in ("have", "gain", "get", "include"):
        return f"add {rest}"
    if is_the_product:
        return (
            plainly if following in ("in", "on", "within", "without") else from_verb_phrase(f"{verb} {rest}") or plainly
        )
    if verb in ("stop", "continue") and following.endswith("ing"):
        return f"stop {subject} from {rest}" if verb == "stop" else f"keep {subject} {rest}"
    if verb in ("gain", "get", "have", "expose") and following in ("a", "an"):
        return joined("add", rest, "to", subject)
    if verb in ("remove", "drop") and rest.partition(",")[0].count(" ") < 6:
        return joined(verb, rest, "from", subject)
    return plainly


def reads_as_command(text: str, among_commands: bool = False) -> bool:
    """ "Test Isolation" and "Search filters" are topics, although they start with a word that can be a verb."""
    first, _, rest = text.partition(" ")
    first = first.lower()
    if first in ("only", "always") and not rest.lower().startswith(("only ", "always ")):
        return reads_as_command(rest, among_commands)
    if re.match(r"(?:load|stress|smoke)[ -]test (?:at|the|with|against) ", text, re.IGNORECASE):
        return True
    if (
        first in ("execute", "see", "view", "use", "run", "keep", "let", "install", "maintain", "manage")
        and rest[:1].islower()
    ):
        return not is_statement(text)
    if not is_command(protect(text), among_work=True) or (first in NOUN_LIKE and is_sentence(text)):
        return False
    if first not in PRIMARY | {"show", "hide"} and re.match(r"(?:link|button|page|screen|form|flow|dialog)\b", rest):
        return False
    doubtful = (
        first in NOUN_LIKE or first in ("complete", "clean", "secure", "separate", "prefix")
    ) and first not in PRIMARY
    if first == "clear":
        return rest.partition(" ")[0] in ("the", "all", "a")
    if not doubtful or rest.partition(" ")[0].lower() in FUNCTION_WORDS | {"up", "out"}:
        return True
    if _THING.search(rest) and not rest.endswith("`") and len(rest.split()) < 3 and first not in ("show", "display"):
        return False
    return among_commands or (len(rest.split()) > 1 and not rest.istitle())


def is_sentence(text: str) -> bool:
    """Also in the plain present tense, where the verb cannot be a plural noun: "An invitation expires"."""
    clause = re.split(r" (?:that|which|when|if|so|to|where|and \w+s) |[,:(]", protect(text[:200]).lower())[0]
    verbs = (base_form(word) or "" for word in clause.split()[1:] if word.endswith("s"))
    acts = any(
        verb == "use" or (is_work_verb(verb) and verb not in NOUN_LIKE and not _ALSO_PLURALS.fullmatch(verb))
        for verb in verbs
    )
    plural = re.search(r"\w[^su ]s (\w+) (?!(?:of|for|in|on|and|or)\b)\w", clause)
    acts |= bool(plural and is_verb(plural[1]) and plural[1] not in NOUN_LIKE)
    acts |= bool((code := re.match(r"`[^`]+` (\w+s) \w", text)) and base_form(code[1]))
    return acts or is_statement(text) or bool(re.search(r"\w (?:results? in|leads? to) ", clause))


def named(phrase: str) -> str:
    """A title that keeps the particle of "log in"."""
    title = title_from(re.sub(r" if they(?:'d like| want| wish| choose)\b.*", "", phrase))
    particle = re.search(r"\b(?:log|sign|opt|check|zoom) in\b", phrase[: len(title) + 4])
    return f"{title} in" if particle and particle.end() == len(title) + 3 <= 100 else title
