"""As much English grammar as the cues need: where clauses begin and end, and what is a noun phrase."""

import re

from bot.extract.data import word_list
from bot.extract.verbs import NOUN_LIKE, base_form, is_past, is_verb, is_work_verb

DETERMINERS = word_list("determiners")
PREPOSITIONS = word_list("prepositions")
PRONOUNS = word_list("pronouns")
AUXILIARIES = word_list("auxiliaries")
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | PRONOUNS | AUXILIARIES | word_list("function_words")
_SUBORDINATORS = word_list("subordinators")
_OBJECTS = ("the", "a", "an", "our", "all", "it", "them", "up")
_OPENS_AN_OBJECT = DETERMINERS - {"that", "this", "each", "every"}
_TAKES_A_CLAUSE = word_list("takes_a_clause")
_ONLY_VERBS = word_list("only_verbs")
_COMPOUND_NOUNS = word_list("compound_nouns")
PROPER_NAMES = word_list("proper_names")
_OPAQUE = re.compile(
    r"`[^`]{1,200}`|https?://[^\s)>\]]*[^\s)>\].,;:!?]|(?<!\S)\([^()]{1,300}\)|(?<!\w)[\"“][^\"“”]{1,80}[\"”]"
)
_MAY_BE_OPAQUE = re.compile(r"[`/(\"“]")
_PRIVATE = 0xF0000
_HIDE = {code: _PRIVATE + code for code in range(32, 127)}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}
_WORD = re.compile(r"[^\s,;:.!?]+(?:[.,:][^\s,;:.!?]+)*|[,;:]")
_STEM = re.compile(r"\w+")
_AFTER_THE_HEAD = re.compile(r" (?:of|for|in|on|to|from|with|that|which) ")
_CLAUSE_START = re.compile(
    r"[,;:] | [-–—]+ |—|\b(?:but|so|then|because|since|although|though|while|if|when|whether|unless|until|where|which"
    r"|who|how|why"
    r"|(?:think|thinks|believe|feel|felt|agreed?|decided|agreement|consensus|suggests?|suggested|note|noted|said|says"
    r"|means|concluded|is"
    r"|clear)(?: that)?"
    r"|that) ",
    re.IGNORECASE,
)
_OPENING_ADVERBS = re.compile(
    r"(?:(?:also|and|or|ideally|maybe|perhaps|probably|currently|right now|now|today|eventually|additionally|similarly"
    r"|likewise|alternatively|however|still|yes|"
    r"in general|first|second|third|in the future|going forward|unfortunately|notably|finally|oh|btw|plus"
    r"|at the moment|for example),? )+",
    re.IGNORECASE,
)
_CLOSING_ADVERBS = re.compile(
    r"(?:(?:^| )(?:also|still|really|probably|definitely|currently|deliberately|intentionally|just|always|often"
    r"|sometimes|now|all|both|likely|then|\w+ally))+$"
)


def protect(sentence: str) -> str:
    """The same length, with code, addresses, quotations and asides made into single words that no cue can match."""
    plain = sentence.replace("’", "'")
    if not _MAY_BE_OPAQUE.search(plain):
        return plain
    return _OPAQUE.sub(lambda span: span[0][0] + span[0][1:-1].translate(_HIDE) + span[0][-1], plain)


def reveal(text: str) -> str:
    return text if text.isascii() else text.translate(_SHOW)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def stems(text: str) -> frozenset[str]:
    """The words that carry meaning, cut short so that their forms agree."""
    return frozenset(
        word[:5].rstrip("s") if word.isalpha() else word
        for word in _STEM.findall(text.lower())
        if word not in FUNCTION_WORDS
    )


def is_statement(text: str) -> bool:
    """Whether the main clause has a subject and a verb of its own, unlike a noun phrase or a command."""
    words = [*words_of(text[:240]), ""]
    if words[0] in ("we", "i", "it", "they", "you", "there", "he", "she"):
        return True
    for place, word in enumerate(words[:-1]):
        before, after = words[place - 1] if place else "", words[place + 1]
        if word in AUXILIARIES:
            return before != "to"
        if not place or before in DETERMINERS or before in PREPOSITIONS:
            continue
        if word in _ONLY_VERBS or (word in ("need", "seem", "tend", "fail") and after == "to"):
            return True
        if after in ("the", "a", "an", "only") and place > 1 and is_plural(word) and not is_verb(words[0]):
            return True
        if word == "never" or (place == 1 and before[0] == "`" and _is_third_person(word, after)):
            return True
        if word in _SUBORDINATORS or word in (":", ";", "-") or (word == "to" and is_verb(after)):
            return False
        if after in _OPENS_AN_OBJECT and before not in ("and", "or", ",") and (base := base_form(word)):
            plural_subject = base == word and (words[0].endswith("s") or is_plural(before)) and not is_verb(words[0])
            if plural_subject or is_past(word) or (base != word and word.endswith("s")):
                return True
    return False


def _is_third_person(word: str, after: str) -> bool:
    return (
        word.isalpha()
        and is_plural(word)
        and (after in DETERMINERS or (after.isalpha() and after not in FUNCTION_WORDS))
    )


def is_plural(thing: str) -> bool:
    head = (words_of(_AFTER_THE_HEAD.split(thing, 1)[0]) or [""])[-1]
    return head in ("people", "they") or (head.endswith("s") and not head.endswith(("ss", "us", "is")))


def is_command(text: str, among_work: bool = False) -> bool:
    """Whether it starts with an imperative. `among_work` gives a doubtful one the benefit."""
    words = words_of(text[:200].partition("; ")[0])
    if len(words) < 2 or f"{words[0]}_{words[1]}" in _COMPOUND_NOUNS:
        return False
    verb, second = words[0].split("/")[0], words[1]
    if (verb, second) == ("back", "up"):
        return True
    if second in ("we", "i", "you"):
        return verb in _TAKES_A_CLAUSE
    if among_work and second in _OBJECTS and verb.isalpha() and verb not in FUNCTION_WORDS:
        if AUXILIARIES & set(words[2:3]):
            return False
        return is_verb(verb) or not (verb.endswith(("s", "ed", "ing", "ly")) or is_past(verb) or is_statement(text))
    if not (is_verb(verb) if among_work else is_work_verb(verb)) or second in AUXILIARIES or second in ("of", ",", ":"):
        return (
            second == "," and len(words) > 3 and is_work_verb(verb) and is_work_verb(words[2]) and verb not in NOUN_LIKE
        )
    if second == "and" and not is_work_verb(verb):
        return False
    if second in DETERMINERS or second in ("up", "out", "into", "it", "them", "whether", "how", "if", "sure", "down"):
        return True
    if verb not in NOUN_LIKE and "-" not in verb:
        return not (second == "for" and verb in ("fix", "port")) and (
            verb in _TAKES_A_CLAUSE or not AUXILIARIES & set(words[2:4]) or bool(_SUBORDINATORS & set(words[1:3]))
        )
    if second == "for" and verb not in ("check", "plan", "look", "search", "push", "test", "scan"):
        return False
    if second in ("on", "from") and verb in ("update", "report", "demo", "comment", "email", "request"):
        return False
    if any(is_past(word) for word in words[1:3]) and (
        len(words) < 4 or words[2] in FUNCTION_WORDS or words[3] in PREPOSITIONS
    ):
        return False
    return (verb in _TAKES_A_CLAUSE and second == "that") or (not is_statement(text) and (among_work or len(words) > 2))


def subject_before(text: str, end: int) -> tuple[int, str]:
    """Where the clause that has its verb at `end` starts, and its subject; "" if that is no plain noun phrase."""
    window = max(0, end - 160)
    start, opener = window, ""
    for boundary in _CLAUSE_START.finditer(text, window, end + 1):
        if boundary[0] == "that " and not is_statement(text[start : boundary.start()]):
            continue  # a relative clause inside the subject
        start, opener = boundary.end(), boundary[0].strip().lower()
    if opener in (
        "if",
        "when",
        "whether",
        "unless",
        "until",
        "where",
        "which",
        "who",
        "how",
        "why",
        "because",
        "since",
    ):
        return start, ""
    subject = text[start:end].strip()
    if " and " in subject and is_statement(subject):
        subject = subject.rpartition(" and ")[2]
    if opening := _OPENING_ADVERBS.match(subject):
        subject = subject[opening.end() :]
    subject = _CLOSING_ADVERBS.sub("", subject)
    words = words_of(subject)
    if not words or len(words) > 11 or (len(words) > 1 and (is_statement(subject) or words[-1] in FUNCTION_WORDS)):
        return start, ""
    if words[0] in PREPOSITIONS | AUXILIARIES or words[0] in (
        "due",
        "what",
        "no",
        "not",
        "nothing",
        "nobody",
        "neither",
    ):
        return start, ""
    return start, subject


def mid_sentence(phrase: str) -> str:
    """Lower the first letter, unless the word looks like a name."""
    first, _, rest = phrase.partition(" ")
    if not first[1:].islower() and first != "A":
        return phrase
    if rest[:1].isupper() and rest.split(" ")[0][1:].islower() and first.lower() not in FUNCTION_WORDS:
        return phrase
    return phrase[0].lower() + phrase[1:] if _is_common(first.lower()) else phrase


def _is_common(word: str) -> bool:
    return word.split("-")[0].removesuffix("'s") not in PROPER_NAMES
