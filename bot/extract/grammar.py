"""As much English grammar as the cues need: where clauses begin and end, and what is a noun phrase."""

import re

from bot.extract.clauses import AUXILIARIES, TAKES_A_CLAUSE, is_surely_finite, main_verb
from bot.extract.data import word_list
from bot.extract.tagging import is_name, tagged, usual_tags
from bot.extract.verbs import NOUN_LIKE, base_form, is_past, is_verb, is_work_verb

DETERMINERS = word_list("determiners")
PREPOSITIONS = word_list("prepositions")
PRONOUNS = word_list("pronouns")
FUNCTION_WORDS = DETERMINERS | PREPOSITIONS | PRONOUNS | AUXILIARIES | word_list("function_words")
_SUBORDINATORS = word_list("subordinators")
_OBJECTS = ("the", "a", "an", "our", "all", "it", "them", "up")
_OPENS_AN_OBJECT = DETERMINERS - {"that", "this", "each", "every"}
_OPENS_NO_REQUEST = word_list("opens_no_request")
_OPENS_NO_SUBJECT = PREPOSITIONS | AUXILIARIES | word_list("opens_no_subject")
_MAY_BE_A_SERIES = re.compile(r"(?:[^\s,]+(?: [^\s,]+){0,2}, )+(?:[^\s,]+ ){0,3}(?:and|or)(?: \S+){1,4} ?")
_ENDS_NO_SUBJECT = FUNCTION_WORDS - {"it", "them"}
_PHRASAL = (("back", "up"), ("time", "out"), ("phase", "out"), ("nail", "down"), ("iron", "out"), ("rip", "out"))
_PLAIN_SUBJECTS = ("we ", "i ", "it ", "they ", "you ", "there ", "he ", "she ", "nobody ", "no one ")
_LOOKS_FOR = ("check", "plan", "look", "search", "push", "test", "scan")
_RELEASE = re.compile(r"\w+ v?\d+\.\d\S*(?: ?[-–:(]|$| planning| notes)")
COMPOUND_NOUNS = word_list("compound_nouns")
PROPER_NAMES = word_list("proper_names")
_OPAQUE = re.compile(
    r"\{\{[^{}]{1,80}\}\}|"
    r"`[^`]{1,200}`|https?://[^\s)>\]]*[^\s)>\].,;:!?]|\([^()]{1,300}\)|(?<!\w)[\"“][^\"“”]{1,80}[\"”]"
)
_MAY_BE_OPAQUE = re.compile(r"[`/({\"“]")
_PRIVATE = 0xF0000
_HIDE = {code: _PRIVATE + code for code in range(32, 127)}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}
_WORD = re.compile(r"[^\s,;:.!?]+(?:[.,:][^\s,;:.!?]+)*|[,;:]")
_STEM = re.compile(r"\w+")
_AFTER_THE_HEAD = re.compile(r" (?:of|for|in|on|to|from|with|like|that|which) ")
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
    r"|at the moment|for example|generally|basically|so|of course|i think|again|but|then|thus|hence|therefore|instead"
    r"|otherwise|furthermore|moreover|hopefully|obviously|minimally|well(?=,)|i\.e\.|in the end|in most cases"
    r"|according to [^,]{1,60}(?=,)|(?:it )?(?:looks|seems|sounds) like),? )+",
    re.IGNORECASE,
)
_CLOSING_ADVERBS = re.compile(
    r"(?:(?:^| )(?:also|still|really|probably|definitely|currently|deliberately|intentionally|just|always|often"
    r"|sometimes|now|all|both|likely|then|\w+ally))+$",
    re.IGNORECASE,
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
    if text[:7].lower().startswith(_PLAIN_SUBJECTS):
        return True
    return " " in text and main_verb(tagged(protect(text[:300]))) is not None


def is_plural(thing: str) -> bool:
    head = (words_of(_AFTER_THE_HEAD.split(thing, 1)[0]) or [""])[-1]
    return head in ("people", "they") or (head.endswith("s") and not head.endswith(("ss", "us", "is")))


def is_command(text: str, among_work: bool = False) -> bool:
    """Whether it starts with an imperative. `among_work` gives a doubtful one the benefit."""
    text = text[:300]
    words = words_of(text.partition("; ")[0][:100])
    if len(words) < 2 or f"{words[0]}_{words[1]}" in COMPOUND_NOUNS:
        return False
    verb, second = words[0].split("/")[0], words[1]
    if (verb, second) in _PHRASAL or (among_work and verb == "do" and second in _OPENS_AN_OBJECT):
        return True
    if second in ("we", "i", "you"):
        return verb in TAKES_A_CLAUSE
    if second == ",":
        return len(words) > 3 and is_work_verb(verb) and is_work_verb(words[2]) and verb not in NOUN_LIKE
    if second in AUXILIARIES or second in ("of", ":") or (second == "and" and not is_work_verb(verb)):
        return False
    if not (is_verb(verb) if among_work else is_work_verb(verb)):
        return among_work and _is_unlisted_verb(verb, second, text)
    if second in DETERMINERS or second in ("up", "out", "into", "it", "them", "whether", "how", "if", "sure", "down"):
        return not AUXILIARIES.intersection(words[2:3]) or second in ("it", "that", "this", "how")
    if verb not in NOUN_LIKE and "-" not in verb:
        return not (second == "for" and verb == "fix") and (
            verb in TAKES_A_CLAUSE or not AUXILIARIES & set(words[2:4]) or bool(_SUBORDINATORS & set(words[1:3]))
        )
    if second == "from":
        return "to" in words[3:]  # "Switch from make to just", but not "Report from the summit"
    if second == "by" or _RELEASE.match(text) or (second == "for" and verb not in _LOOKS_FOR):
        return False
    if second == "on" and verb in ("update", "report", "demo", "comment", "email", "request"):
        return False
    said = tagged(protect(text))
    if main_verb(said) is not None or re.match(
        r"[VN]N?D(?![NJ])|N[GN]$|NN?[,(]", said.tags[:4] if len(words) > 2 else ""
    ):
        return False
    return among_work or len(words) > 2 or said.tags[0] == "V"


def _is_unlisted_verb(verb: str, second: str, text: str) -> bool:
    if not verb.isalpha() or verb in FUNCTION_WORDS or verb.endswith(("ed", "ing", "ly")):
        return False
    if is_past(verb) or is_plural(verb) or not (second in _OBJECTS or usual_tags(verb)[:1] == "V"):
        return False
    return (second in _OBJECTS or tagged(protect(text)).tags[0] == "V") and not is_statement(text)


def subject_before(text: str, end: int) -> tuple[int, str]:
    """Where the clause that has its verb at `end` starts, and its subject; "" if that is no plain noun phrase."""
    window = max(0, end - 160)
    start, opener = window, ""
    for boundary in _CLAUSE_START.finditer(text, window, end + 1):
        if boundary[0] == "that " and not is_statement(text[start : boundary.start()]):
            continue  # a relative clause inside the subject
        if boundary[0] == ", " and _is_a_series(text[start:end]):
            continue
        start, opener = boundary.end(), boundary[0].strip().lower()
        if opener == "that" and re.search(r"\b(?:an?|the) (?:\w+ )?\w+ $", text[window : boundary.start()]):
            opener = "which"  # "a header that the gateway needs"
    if opener in _OPENS_NO_REQUEST:
        return start, ""
    subject = text[start:end].strip()
    if text.endswith((" and", " but"), 0, end) and (verb := main_verb(said := tagged(text[window:end]))):
        start, subject = window, said.between(said.tags.rfind(",", 0, verb) + 1, verb)  # "It is slow and" "should go"
    elif " and " in subject and is_statement(subject):
        subject = subject.rpartition(" and ")[2]
    subject = _CLOSING_ADVERBS.sub("", without_opening_adverbs(subject))
    words = words_of(subject)
    if (
        not words
        or len(words) > 14
        or (len(words) > 1 and (_is_surely_a_statement(subject) or words[-1] in _ENDS_NO_SUBJECT))
    ):
        return start, ""
    if (
        words[0] in _OPENS_NO_SUBJECT
        or words in (["fix"], ["add"], ["and"], ["or"])
        or (words[0] in ("a", "an") and usual_tags(words[-1]) == "J")
    ):
        return start, ""
    return start, subject


def without_opening_adverbs(clause: str) -> str:
    return clause[opening.end() :] if (opening := _OPENING_ADVERBS.match(clause)) else clause


def _is_surely_a_statement(words: str) -> bool:
    """Unlike "the release notes tool"."""
    if not any("F" in usual_tags(word) for word in words.lower().split()[1:]):
        return words.lower().startswith(_PLAIN_SUBJECTS)
    said = tagged(words)
    verb = main_verb(said)
    return "O" in said.tags[:1] or (
        verb is not None and (is_surely_finite(said.words[verb]) or "T" in said.tags[verb:])
    )


def _is_a_series(words: str) -> bool:
    if not _MAY_BE_A_SERIES.fullmatch(words):
        return False
    return re.fullmatch(r"(?:T?J*N+,)+(?:T?J*N+)?CT?J*N+", tagged(words).tags) is not None


def mid_sentence(phrase: str) -> str:
    """Lower the first letter, unless the word looks like a name."""
    first, _, rest = phrase.partition(" ")
    if not first[1:].islower() and first != "A":
        return phrase
    if rest[:1].isupper() and rest.split(" ")[0][1:].islower() and first.lower() not in FUNCTION_WORDS:
        return phrase[0].lower() + phrase[1:] if first.endswith("ing") and _is_common(first.lower()) else phrase
    return phrase[0].lower() + phrase[1:] if _is_common(first.lower()) else phrase


def _is_common(word: str) -> bool:
    word = word.split("-")[0].removesuffix("'s").rstrip(".,:;?!")
    if word in PROPER_NAMES or any(map(str.isdigit, word)):
        return False
    return not is_name(word) or word in FUNCTION_WORDS or base_form(word) is not None
