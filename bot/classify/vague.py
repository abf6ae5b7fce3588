"""Descriptions that name a subject but no work, and what to ask about them."""

import re
from dataclasses import dataclass, replace

from bot.classify.features import CONCEPT_TYPES, Features, features
from bot.classify.result import SpecialCase
from bot.text.reading import Reading
from bot.text.words import BREAKS

_ENOUGH_WORDS = 8  # a body this long is an explanation, whatever it says
_TELLING_HINTS = ("inability", "stall", "move_something", "speed")
_SUBJECT = r"(?P<subject>[\w'./-]+(?: [\w'./-]+){0,3}?)"
_NOTHING = r"(?:it|this|that|stuff|things?|something|everything|the thing)"
_PATTERNS = [
    re.compile(
        rf"(?:please |todo:? |(?:we |i )?(?:need to|should|must) |let's )?(?:{pattern})(?: please)?\W*", re.IGNORECASE
    )
    for pattern in (
        rf"(?:(?:fix|do|improve|update|change|check|handle|work on|look at) {_NOTHING}|make it (?:better|work))",
        rf"{_NOTHING}|help|todo|tbd|wip|misc|test|task|issue|problem|question|update|changes?|untitled|hi|hello|",
        r"(?:(?:do |some |more |continue |start )*work(?:ing)? on|(?:take a |have a )?look at|deal with"
        rf"|sort out|revisit|(?:do )?something (?:about|with)|take care of|think about|changes? to|help with|touch)"
        rf" {_SUBJECT}",
        rf"{_SUBJECT} (?:stuff|things?|work|changes|tasks?|todos?|updates|needs? (?:some )?(?:work|attention|love))",
        r"(?:update|change|handle|check) (?P<subject>(?:the |our )?(?:dashboard|database|app|site|website|code"
        r"|system|ui|api|backend|frontend))",
        r"(?P<subject>(?:the )?[a-z]+)",
    )
]
_ARTICLE = re.compile(r"^(?:the|our|my|an?) ", re.IGNORECASE)

_OPEN_OPTIONS = (
    "Fix a bug",
    "Improve what it does",
    "Add something new",
    "Make it faster",
    "Move it to another technology",
    "Research or document how it works",
    "Design it before it is built",
)
# For a part of the system, each workflow has a usual meaning: what is sped up, moved to and documented.
_LAYERS = {
    "database databases db schema sql postgres postgresql mysql": ("queries", "another database", "the schema"),
    "api apis endpoint endpoints": ("responses", "another protocol or version", "the endpoints"),
    "backend server servers infrastructure infra": ("requests", "another platform", "the architecture"),
    "ci build pipeline deployment": ("runs", "another tool", "the process"),
    "cache queue storage": ("reads and writes", "another service", "how it works"),
}
_LAYER_BY_WORD = {word: meanings for words, meanings in _LAYERS.items() for word in words.split()}


@dataclass(frozen=True, slots=True)
class Clarification:
    case: SpecialCase
    question: str
    options: tuple[str, ...]


def placeholder_subject(title: str) -> str | None:
    """ "dashboard" for "Work on dashboard", "" for "Fix it", and None for a title that does name some work."""
    match = next(filter(None, (pattern.fullmatch(title) for pattern in _PATTERNS)), None) if len(title) < 80 else None
    if match is None:
        return None
    subject = (match.groupdict().get("subject") or "").strip(" ./-'")
    concepts = features(Reading(subject, "", "")).concepts - {"technique", "visual"}
    # "Work on performance" and "Crash" do say what kind of work it is.
    return None if any(CONCEPT_TYPES[name] != "hints" for name in concepts) else subject


def clarification(subject: str, reading: Reading) -> Clarification | None:
    """What to ask about a placeholder title, unless the body has the answer."""
    if _explains(features(replace(reading, title="issue"))):
        return None
    if not subject:
        return Clarification("vague", "What needs to happen, and to which part of the project?", _OPEN_OPTIONS)
    subject = _ARTICLE.sub("", subject)
    subject = subject.lower() if subject.istitle() and reading.title.startswith(subject) else subject
    layer = _LAYER_BY_WORD.get(subject.lower().split()[-1])
    if layer is None:
        return Clarification("vague", f"What needs to happen with the {subject}?", _OPEN_OPTIONS)
    options = (
        "Fixing a bug or adding a feature (development)",
        f"Speeding up {layer[0]} (performance)",
        f"Moving to {layer[1]} (migration)",
        f"Documenting {layer[2]} (research)",
    )
    return Clarification("unclear", f"What kind of work does the {subject} need?", options)


def _explains(body: Features) -> bool:
    if body.error_log or any(CONCEPT_TYPES[name] != "hints" or name in _TELLING_HINTS for name in body.concepts):
        return True
    return sum(word not in BREAKS for word in body.prose.words) >= _ENOUGH_WORDS
