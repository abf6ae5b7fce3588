"""As much English grammar as the cues need: where clauses begin and end, and what is a noun phrase."""

import re

from bot.extract.data import load_table
from bot.extract.verbs import NOUN_LIKE, base_form, is_past, is_verb, is_work_verb

DETERMINERS = frozenset(
    "a all an another any both each every her his its more my our some that the their these this those".split()
)
PREPOSITIONS = frozenset(
    "about across after against around as at before behind between by during for from in inside instead into like of off"
    " on onto over per than through to towards under until upon via vs with within without".split()
)
PRONOUNS = frozenset(
    "he her him i it me one she that them there these they this those us we what which who you".split()
)
AUXILIARIES = frozenset(
    "am are aren't can can't cannot could couldn't did didn't does doesn't don't had hadn't has hasn't have haven't is isn't"
    " may might must shall should shouldn't was wasn't were weren't will won't would wouldn't it's that's there's we're"
    " we've i'm i've we'll i'll they're he's she's you'll you're they'll we'd i'd it'll".split()
)
FUNCTION_WORDS = (
    DETERMINERS
    | PREPOSITIONS
    | PRONOUNS
    | AUXILIARIES
    | frozenset(
        "also and be because but do how if just no not now or so then too very when where whether while".split()
    )
)
_SUBORDINATORS = frozenset(
    "after although as because before but how if once or since so that though unless until what when whenever where"
    " whether which while who why we i they you it".split()
)
_OPENS_AN_OBJECT = DETERMINERS - {"that", "this", "each", "every"}
_TAKES_A_CLAUSE = frozenset(
    "agree check confirm decide document ensure explain make mention show specify test verify warn".split()
)
_ONLY_VERBS = frozenset(
    "agrees allows brings varies appears asks became becomes breaks causes comes contains continues crashes depends exists fails feels"
    " gets gives goes hangs happens helps includes keeps knows lacks lets likes looks makes means needs provides remains"
    " requires said says seems sounds suggests takes thinks throws wants went works".split()
)
_OPAQUE = re.compile(
    r"`[^`]{1,200}`|https?://[^\s)>\]]*[^\s)>\].,;:!?]|(?<!\S)\([^()]{1,300}\)|(?<!\w)[\"“][^\"“”]{1,80}[\"”]"
)
_PRIVATE = 0xF0000
_HIDE = {code: _PRIVATE + code for code in range(32, 127)}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}
_WORD = re.compile(r"[^\s,;:.!?]+(?:[.,:][^\s,;:.!?]+)*|[,;:]")
_STEM = re.compile(r"\w+")
_CLAUSE_START = re.compile(
    r"[,;:] | [-–—]+ |—|\b(?:but|so|then|because|since|although|though|while|if|when|whether|unless|until|where|which|who|how|why"
    r"|(?:think|thinks|believe|feel|felt|agreed?|decided|suggests?|suggested|note|noted|said|says|means|concluded|is|clear)(?: that)?"
    r"|that) ",
    re.IGNORECASE,
)
_OPENING_ADVERBS = re.compile(
    r"(?:(?:also|and|or|ideally|maybe|perhaps|probably|currently|right now|now|today|eventually|additionally|similarly|likewise|alternatively|however|still|yes|"
    r"in general|first|second|third|in the future|going forward|unfortunately|notably|finally|oh|btw|plus|at the moment|for example),? )+",
    re.IGNORECASE,
)
_CLOSING_ADVERBS = re.compile(
    r"(?:(?:^| )(?:also|still|really|probably|definitely|currently|deliberately|intentionally|just|always|often|sometimes|now|all|both|likely|then|\w+ally))+$"
)


def protect(sentence: str) -> str:
    """The same length, with code, addresses, quotations and asides made into single words that no cue can match."""
    plain = sentence.replace("’", "'")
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
        if word in _ONLY_VERBS:
            return True
        if word in _SUBORDINATORS or word in (":", ";", "-") or (word == "to" and is_verb(after)):
            return False
        if after in _OPENS_AN_OBJECT and before not in ("and", "or", ",") and (base := base_form(word)):
            plural_subject = base == word and words[0].endswith("s") and not is_verb(words[0])
            if plural_subject or is_past(word) or (base != word and word.endswith("s")):
                return True
    return False


def is_command(text: str, among_work: bool = False) -> bool:
    """Whether it starts with an imperative. `among_work` gives a doubtful one the benefit."""
    words = words_of(text[:200])
    if len(words) < 2:
        return False
    verb, second = words[0].split("/")[0], words[1]
    if not (is_verb(verb) if among_work else is_work_verb(verb)) or second in AUXILIARIES or second in ("of", ",", ":"):
        return (
            second == "," and len(words) > 3 and is_work_verb(verb) and is_work_verb(words[2]) and verb not in NOUN_LIKE
        )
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
    return (verb in _TAKES_A_CLAUSE and second == "that") or not is_statement(text) and (among_work or len(words) > 2)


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
    if words[0] in PREPOSITIONS or words[0] in ("due", "what", "no", "not", "nothing", "nobody", "neither"):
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
    return word.split("-")[0].removesuffix("'s") not in _PROPER_NAMES


_PROPER_NAMES = frozenset(load_table("names")["proper"].lower().split())
