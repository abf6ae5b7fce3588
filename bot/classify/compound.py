"""Descriptions that ask for several separate pieces of work."""

import re

from bot.text.reading import Reading
from bot.text.words import stem, tokens

MOST_PARTS = 10

_VERB = (
    r"(?:fix|add|implement|create|build|remove|refactor|improve|optimi[sz]e|speed up|migrate|upgrade|update|bump|port"
    r"|replace|rewrite|redesign|design|research|investigate|evaluate|explore|document|write|clean up|set up|reduce"
    r"|introduce|switch|move|rename|drop|make|enable|support|resolve|integrate)"
)
_LEAD = r"(?:(?:please|also|then|and|additionally|separately|unrelated|(?:we|i) (?:also )?(?:need to|should)),? )*+"
_TASK = re.compile(
    rf"{_LEAD}(?P<task>{_VERB} (?!(?:and|or|is|are|was|fails?|failed|for|of|with|not|doesn't)\b)[^\s+&].*)",
    re.IGNORECASE,
)
_JOINT = re.compile(rf"(?:[,;.] (?:and |plus )?| (?:and|&|\+|/|plus|as well as) )(?={_LEAD}{_VERB} )", re.IGNORECASE)
_TAG = re.compile(r"(?:\[[^\]]{1,30}\]:? ?|[\w-]{1,20}: )*+")
_ALSO = re.compile(r"(?<=\w)(?:,? and|[,;.]) (?=(?:we |i )?also\b)", re.IGNORECASE)
_ITEM = re.compile(r"^(?:[-*+]|\d{1,3}[.)]) +(.+)", re.MULTILINE)
_ASIDE = re.compile(
    r"(?:^|(?<=[.!] ))(?:separately|unrelated|on another note),? ([^.\n]{1,150})", re.IGNORECASE | re.MULTILINE
)
_GRAB_BAG = re.compile(
    r"(?:(?:a )?(?:few|couple(?: of)?)|several|various|misc(?:ellaneous)?|multiple|assorted|some|two|three|four)"
    r"(?: \w+)? (?:things|tasks|fixes|changes|items|issues|requests|improvements)\b.*|misc\w*|to ?do(?: list)?|tasks|",
    re.IGNORECASE,
)
# "1. Create a project 2. Add a file" is how to reproduce a bug, unless a step is one that only a developer takes.
_STEPS = re.compile(r"^1[.)] |reproduc|\bsteps\b", re.IGNORECASE | re.MULTILINE)
_WORK = re.compile(
    r"\b(?:fix|implement|refactor|improve|optimi[sz]e|speed up|migrate|research|document) ", re.IGNORECASE
)
# After these, a second verb belongs to the same sentence: "Add a way to create users and remove groups".
_OPEN_CLAUSE = re.compile(
    rf"\b(?:to {_VERB}|to (?-i:[a-z])\w+$|when|if|that|which|so|can|cannot|should|ability|option|how|why)\b",
    re.IGNORECASE,
)
# A step of the same work: it points back at the first part, or is the tests and docs that any change has.
_FOLLOW_UP = re.compile(
    r"\b(?:it|its|them|their|this|these|those|accordingly|instead|related|corresponding|same|fails?|failed|crashes)\b"
    r"|^(?:add|write|update|fix|improve|create) (?:(?:the|an?|some|more|unit|regression|missing) )*+"
    r"(?:tests?|docs|documentation|readme|changelog|examples?|comments)\b(?! for )"
    r"|^make (?:sure|use)\b|\b(?:again|others|deprecations?|fallout|breakage|resulting)\b",
    re.IGNORECASE,
)
_FILLER = frozenset(tokens("the a an to for of in on from with and new our all some bug support page , . :"))


def separate_tasks(reading: Reading) -> tuple[str, ...]:
    """The pieces of work, or nothing when there is only one. Steps towards one goal are one piece."""
    title = reading.title[:500]
    tag = _TAG.match(title)
    title = title[tag.end() :] if tag else title
    prose = reading.prose[:3_000]
    if _GRAB_BAG.fullmatch(title.rstrip(":.")):
        listed = [] if _STEPS.search(prose) and not _WORK.search(prose) else _ITEM.findall(prose)
        clauses = listed or _JOINT.split(prose.partition("\n")[0])
    elif not _TASK.match(title):
        # A symptom is a task too when more work is added to it in so many words.
        symptom, *added = _ALSO.split(title, maxsplit=1)
        task = _TASK.match(added[0]) if added else None
        return _parts([symptom, task["task"]]) if task and not _OPEN_CLAUSE.search(symptom) else ()
    else:
        clauses = _JOINT.split(title)
        if any(_OPEN_CLAUSE.search(clause) for clause in clauses[:-1]):
            return ()
        clauses += [aside for aside in _ASIDE.findall(prose) if _TASK.match(aside)]
    tasks = [match["task"] for match in map(_TASK.match, clauses) if match]
    return _parts(tasks) if len(tasks) == len(clauses) > 1 else ()


def _parts(tasks: list[str]) -> tuple[str, ...]:
    parts = _distinct([task.rstrip(" .,;!") or task for task in tasks])
    return tuple(part[0].upper() + part[1:] for part in parts) if 2 <= len(parts) <= MOST_PARTS else ()


def _distinct(tasks: list[str]) -> list[str]:
    """Join each follow-up, and each task about the same thing, to the part that it belongs to."""
    parts: list[str] = []
    subjects: list[set[str]] = []
    for task in tasks:
        subject = {stem(word) for word in tokens(task)[1:] if word not in _FILLER}
        related = [at for at, earlier in enumerate(subjects) if earlier & subject]
        if parts and (related or not subject or _FOLLOW_UP.search(task)):
            at = related[0] if related else -1
            parts[at] += f" and {task[0].lower()}{task[1:]}"
            subjects[at] |= subject
        else:
            parts.append(task)
            subjects.append(subject)
    return parts
