"""Bugs and gaps, which people report without asking for anything: "export crashes", "there is no retry"."""

import re

from bot.extract.grammar import PRONOUNS, mid_sentence, words_of
from bot.extract.phrasing import from_noun_phrase, joined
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
_AUXILIARY = re.compile(
    r" (?=(?:is|are|isn't|aren't|does not|do not|doesn't|don't|can't|cannot|won't|never|no longer|keeps?) )"
)
_MAIN_VERB = re.compile(
    r" (?:still |sometimes |often |always )?(?=(?:[a-z]{3,}[^s\W]s|crash|break|cause|show|return|need) (?:the|an?|to"
    r"|when|after|twice|all|too|out) "
    r"|gets? \w+ed |(?<!memory )(?:crash|fail|hang|break|freeze|leak)e?s\b)"
)


def from_state(subject: str, state: str, rest: str) -> str:
    """ "The build" is "flaky" "on Windows"."""
    subject = mid_sentence(subject)
    if state == "missing" and re.match(r" (?!from|in |on |for |when|and|but|so|because|[-(])\S", rest):
        return joined("add", rest[1:], "to", subject)
    rest = rest if re.match(r" (?:on|in|for|when|with|after|from) ", rest) else ""
    if state in _REMEDIES:
        return f"{_REMEDIES[state]} {subject}{re.sub('^ from', ' to', rest)}"
    article = re.match(r"(?:the|our|some|all|several|many) ", subject)
    split = article.end() if article else 0
    return f"fix {subject[:split]}{state} {subject[split:]}{rest}"


def from_misbehaviour(subject: str, predicate: str) -> str:
    """ "Export" "crashes on empty files"; "login" "doesn't work"."""
    subject = mid_sentence(subject)
    if unable := re.match(r"(?:can't|cannot|can no longer|(?:is|are) (?:unable|not able) to) (.+)", predicate):
        return f"fix {subject} being unable to {unable[1]}"
    if negated := re.match(
        r"(?:(?:do|does|wo)(?:n't| not)|no longer|never) (?:(?:always|currently|even|\w+ly) )?([a-z]+)(.*)", predicate
    ):
        return f"fix {subject} not {gerund(without_third_person(negated[1]))}{negated[2]}"
    if continuing := re.match(r"(?:is|are|keeps?)(n't)? (?:still )?(.+)", predicate):
        ongoing = re.match(r"(?:not )?[a-z]+ing\b", continuing[2])
        negation = "not " if continuing[1] or continuing[2].startswith("not ") else ""
        return f"fix {subject} {negation}{'' if ongoing else 'being '}{continuing[2].removeprefix('not ')}"
    return f"fix {subject} " + re.sub(r"^[a-z]+", lambda verb: gerund(without_third_person(verb[0])), predicate)


def from_complaint(statement: str) -> str | None:
    """Any statement that is known to describe a bug."""
    verb = _AUXILIARY.search(statement) or _MAIN_VERB.search(statement)
    if not verb or not verb.start() or words_of(statement[:40])[0] in PRONOUNS:
        return None
    if re.search(r"(?i)\b(?:when|whenever|if|after|while|where|that|because) |,", statement[: verb.end()]):
        return None  # That verb belongs to an inner clause: "Crash when the window is resized".
    if statement.count(" ", 0, verb.start()) >= _LONGEST_SUBJECT or re.match(
        r"\w+ (?:still )?to ", statement[verb.end() :]
    ):
        return None
    return from_misbehaviour(statement[: verb.start()], statement[verb.end() :])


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
    quality, _, tail = rest.partition(" ")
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
