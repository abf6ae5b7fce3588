"""Which words are verbs, and their forms."""

import re
from functools import lru_cache

from bot.extract.data import load_table, word_list

_TABLE = load_table("verbs")
NOUN_LIKE = word_list("also_nouns", "verbs")
WORK = word_list("work", "verbs") | NOUN_LIKE
IDLE = word_list("idle", "verbs")
PRIMARY = word_list("primary", "verbs")
DESCRIPTIVE = word_list("descriptive", "verbs")
NO_PROMISE = word_list("no_promise", "verbs")
IMPROVING = word_list("improving", "verbs")
HUMAN = word_list("human", "verbs")
VERB_OF_NOUN: dict[str, str] = _TABLE["nouns"]

KNOWN = WORK | word_list("weak", "verbs")
_IRREGULAR: dict[str, str] = _TABLE["irregular"]
_PREFIXED = re.compile(
    r"(?:re-?|de-?|un-?|pre-?|auto-?|double-|cross-|back-|hard-|soft-|rate-|load-|fine-|cherry-|type-|stress-|smoke-"
    r"|open-|lazy-|force-|sanity-)([a-z]{3,})"
)
_COINED = re.compile(r"[a-z]{3,}(?:ize|ify)")
_DOUBLES_ITS_END = re.compile(
    r"(?:(?:over|un|out)?[^aeiou]*|.*(?:sub|com|per|e|o|ad)(?=mit)m|.*(?:form|deb|res|emb|occ|ref|pref|transf|beg"
    r"|contr))[aeiou][^aeiouwxy]"
)
_PRESENT = re.compile(r"(?<=ch|sh|ss|go|do)es$|(?<=x)es$|(?<!s)s$")
_NOT_COMPOUND_VERBS = ("resort", "preset", "preview", "unfit")


def is_verb(word: str) -> bool:
    """Whether this is the base form of a verb that can name work."""
    word = word.lower()
    return word in KNOWN or is_work_verb(word)


@lru_cache(4096)
def is_work_verb(word: str) -> bool:
    if word in WORK or _COINED.fullmatch(word):
        return word not in IDLE
    prefixed = _PREFIXED.fullmatch(word)
    return prefixed is not None and prefixed[1] in KNOWN and word not in _NOT_COMPOUND_VERBS


@lru_cache(4096)
def base_form(word: str) -> str | None:
    """The verb behind "caching", "adds" or "built"; None for other words."""
    word = word.lower()
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if word in KNOWN:
        return word
    candidates = [word]
    if word.endswith(("ing", "ed")):
        stem = word[:-3] if word.endswith("ing") else word[:-2]
        candidates = [stem, stem + "e", stem[:-1] if stem[-2:-1] == stem[-1:] else "", stem.removesuffix("i") + "y"]
    elif word.endswith("s"):
        candidates = [word[:-1], word.removesuffix("es"), word.removesuffix("ies") + "y"]
    candidates.sort(key=lambda verb: verb not in KNOWN)  # "deleted" is not "de-let"
    return next((verb for verb in candidates if is_verb(verb)), None)


def is_past(word: str) -> bool:
    word = word.lower()
    return word in _IRREGULAR or (word.endswith("ed") and not word.endswith("eed") and word not in KNOWN)


def gerund(verb: str) -> str:
    if verb.endswith("e") and verb != "be" and not verb.endswith("ee"):
        return verb[:-2] + "ying" if verb.endswith("ie") else verb[:-1] + "ing"
    if verb.endswith("ic"):
        return verb + "king"
    return verb + (verb[-1] if _DOUBLES_ITS_END.fullmatch(verb) else "") + "ing"


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    return re.sub(r"(?<=[^aeiou])y$", "ie", verb) + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")


def without_third_person(verb: str) -> str:
    """For any verb in the present tense: "crashes" gives "crash"."""
    return re.sub(r"(?<=[^aeiou]{2})ies$", "y", verb) if verb.endswith("ies") else _PRESENT.sub("", verb)
