"""Bugs and gaps, which people report without asking for anything: "export crashes", "there is no retry"."""

import re
from bisect import bisect_left

from bot.extract.clauses import AUXILIARIES, NOUN_PHRASE, main_verb
from bot.extract.data import load_table
from bot.extract.grammar import PRONOUNS, mid_sentence, without_opening_adverbs
from bot.extract.phrasing import from_noun_phrase, joined
from bot.extract.tagging import tagged
from bot.extract.titles import REPORTED
from bot.extract.verbs import base_form, gerund, is_past, without_third_person

_REMEDIES = {
    "slow": "speed up",
    "sluggish": "speed up",
    "outdated": "update",
    "out of date": "update",
    "stale": "update",
    "undocumented": "document",
    "not documented": "document",
    "untested": "test",
    "not tested": "test",
    "missing": "add",
    "lacking": "improve",
    "poor": "improve",
    "sparse": "expand",
    "thin": "expand",
    "confusing": "clarify",
    "unclear": "clarify",
    "misleading": "clarify",
    "incomplete": "complete",
    "manual": "automate",
    "mess": "clean up",
    "messy": "clean up",
    "noisy": "quieten",
}
POOR_STATES = "|".join(_REMEDIES)
BROKEN_STATES = (
    "broken|flaky|buggy|wrong|incorrect|unreliable|unusable|inconsistent|corrupted|misaligned|fragile|brittle"
)
_LONGEST_SUBJECT = 7  # words; after more, a reader has lost the "Fix" by the time the gerund comes
_SIGNS = {name: re.compile(rf"\b(?:{words})(?![\w-])") for name, words in load_table("faults").items()}
_PRESENT = ("is", "are", "isn't", "aren't", "does", "do", "doesn't", "don't", "has", "have", "can't", "cannot")
_NEGATED = re.compile(r"(?:is|are|does|do)(?:n't| not) ")
_ASIDE = re.compile(r"\b(?:if|so|because|which|that|to avoid|to prevent|or|can|may)\b")
_DROPPED = re.compile(r"(?: (?:still|currently|also|just|now|apparently))+$")


def from_state(subject: str, state: str, rest: str) -> str:
    """ "The build" is "flaky" "on Windows"."""
    subject = mid_sentence(subject)
    if state == "missing" and re.match(r" (?!from|in |on |for |when|and|or |but|so|because|[-(])\S", rest):
        return joined("add", rest[1:], "to", subject)
    if state == "slow" and (doing := re.match(r" to ([a-z]+)\W*$", rest)):
        return f"speed up {gerund(doing[1])} {subject}"
    rest = rest if re.match(r" (?:on|in|for|when|with|after|from) ", rest) else ""
    subject = re.sub("^some ", f"the {state} " if state in _REMEDIES and " " not in state else "the ", subject)
    if state in _REMEDIES:
        return f"{_REMEDIES[state]} {subject}{re.sub('^ from', ' to', rest)}"
    article = re.match(r"(?:the|our|some|all|several|many) ", subject)
    split = article.end() if article else 0
    return f"fix {subject[:split]}{state} {subject[split:]}{rest}"


def from_misbehaviour(subject: str, predicate: str) -> str:
    """ "Export" "crashes on empty files"; "login" "doesn't work"."""
    subject = mid_sentence(subject)
    if subject.partition(" ")[0].endswith("ing") and subject.count(" ") > 1:
        return from_report(f"{subject} {predicate}")
    if unable := re.match(r"(?:can't|cannot|can no longer|(?:is|are) (?:unable|not able) to) (.+)", predicate):
        return f"fix {subject} being unable to {unable[1]}"
    if negated := re.match(
        r"(?:(?:do|does|wo)(?:n't| not)|no longer|never) (?:(?:always|yet|even|\w+ly) )?([a-z]+)(.*)", predicate
    ):
        return f"fix {subject} not {gerund(without_third_person(negated[1]))}{negated[2]}"
    if continuing := re.match(r"(?:is|are|keeps?)(n't)? (?:still )?(.+)", predicate):
        ongoing = re.match(r"(?:not )?[a-z]+ing\b", continuing[2])
        negation = "not " if continuing[1] or continuing[2].startswith("not ") else ""
        return f"fix {subject} {negation}{'' if ongoing else 'being '}{continuing[2].removeprefix('not ')}"
    return f"fix {subject} " + re.sub(r"^[a-z]+", lambda verb: gerund(without_third_person(verb[0])), predicate)


def reports_a_fault(sentence: str, strictly: bool) -> bool:
    """Whether it says that something misbehaves now. Not `strictly`, any "not" or "only" will do."""
    lowered = sentence[:300].lower()
    sign = _SIGNS["sure"].search(lowered) or (not strictly and _SIGNS["possible"].search(lowered))
    if not sign or sentence.count(" ") < 2 or sentence.endswith(("?", ":")) or _SIGNS["harmless"].search(lowered):
        return False
    said = tagged(sentence[:300])
    verb = main_verb(said)
    if not verb or said.tags[0] == "S" or said.words[verb : verb + 2] == ("is", "to"):
        return False
    is_now = said.words[verb] in _PRESENT or not (said.words[verb] in AUXILIARIES or is_past(said.words[verb]))
    if not strictly:
        return is_now or said.words[verb] in ("may", "can", "won't")
    is_about_a_thing = not re.search("[OS,]|^R", said.tags[:verb]) and said.words[0] not in (
        "this",
        "that",
        "these",
        "no",
    )
    is_about_a_thing &= "F" not in said.tags[verb + 1 : bisect_left(said.starts, sign.start())]
    return is_now and is_about_a_thing and not _ASIDE.search(lowered, 0, sign.start())


def from_complaint(statement: str) -> str | None:
    """Any statement that is known to describe a bug."""
    said = tagged(statement[:300])
    verb = main_verb(said)
    if not verb or said.words[0] in PRONOUNS or not re.search("[NGO]", said.tags[:verb]):
        return None
    subject, predicate = _DROPPED.sub("", said.between(0, verb)), statement[said.starts[verb] :]
    is_plain = verb < _LONGEST_SUBJECT and re.fullmatch(rf"G?(?:I?{NOUN_PHRASE.pattern}\(?)+R*", said.tags[:verb])
    has_a_gerund = _NEGATED.match(predicate) or not (said.words[verb] in AUXILIARIES or is_past(said.words[verb]))
    is_compound = re.search("CR?F", said.tags[verb:]) or re.match(r"needs?|seems?|appears?|(?:\w+ ){1,2}to ", predicate)
    if is_plain and has_a_gerund and not is_compound and "G" not in said.tags[:1] and said.words[verb - 1] != "never":
        return from_misbehaviour(subject, predicate)
    return from_report(statement)


def from_report(statement: str) -> str:
    """The author's own sentence, which `title_from` keeps whole as far as it can."""
    return REPORTED + mid_sentence(without_opening_adverbs(statement))


def from_gap(subject: str, verb: str, rest: str) -> str | None:
    """ "The status page" does not "include" "the version"."""
    if subject.lower() in ("we", "i"):
        return from_noun_phrase(rest) if verb == "have" else f"{verb} {rest}"
    if verb in ("include", "have", "contain", "offer", "provide"):
        return joined("add", rest, "to", mid_sentence(subject))
    return (
        joined(verb, rest, "in", mid_sentence(subject))
        if verb == "support"
        else f"make {mid_sentence(subject)} {verb} {rest}"
    )


def from_shortfall(subject: str, rest: str) -> str | None:
    """ "Backups" are not "encrypted", or not "visible"."""
    quality, _, tail = re.split(",? (?:except|other than|unless) ", rest)[0].partition(" ")
    quality = quality.rstrip(".,;")
    if is_past(quality) and (verb := base_form(quality)):
        return (
            None
            if verb in ("require", "plan", "use", "do", "include", "allow", "design")
            else f"{verb} {mid_sentence(subject)} {re.sub('^by ', 'with ', tail)}"
        )
    if quality.endswith(("able", "ible", "safe", "clear", "robust", "consistent", "obvious")) and quality not in (
        "possible",
        "available",
    ):
        return f"make {mid_sentence(subject)} {quality} {tail.removeprefix('enough')}"
    return None
