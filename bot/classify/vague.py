"""Descriptions that name a subject but no work, and what to ask about them."""

import re
from dataclasses import dataclass

from bot.classify.features import CONCEPT_TYPES, Features
from bot.classify.result import SpecialCase
from bot.text.reading import Reading
from bot.text.words import BREAKS

_ENOUGH_WORDS = 8  # a body this long is an explanation, whatever it says
_SUBJECT = r"(?P<subject>[\w'./-]+(?: [\w'./-]+){0,3}?)"
_NOTHING = r"(?:it|this|that|stuff|things?|something|everything|the thing)"
_PATTERNS = [
    re.compile(
        rf"(?:please |todo:? |(?:we |i )?(?:need to|should|must) |let's )?(?:{pattern})(?: please)?\W*", re.IGNORECASE
    )
    for pattern in (
        rf"(?:(?:fix|do|improve|update|change|check|handle|work on|look at) {_NOTHING}|make it (?:better|work))",
        rf"{_NOTHING}|help|todo|tbd|wip|misc|test|task|issue|problem|question|update|changes?|untitled|hi|hello|",
        r"(?:(?:do |some |more |continue |start )*work(?:ing)? on|(?:take a |have a )?look at|deal with|sort out|revisit"
        rf"|(?:do )?something (?:about|with)|take care of|think about|changes? to|help with|touch) {_SUBJECT}",
        rf"{_SUBJECT} (?:stuff|things?|work|changes|tasks?|todos?|updates|needs (?:some )?(?:work|attention|love))",
        r"(?:update|change|handle|check) (?P<subject>(?:the |our )?(?:dashboard|database|app|site|website|code|system|ui"
        r"|api|backend|frontend))",
        r"(?P<subject>(?:the )?[^\W\d_]+)",
    )
]
_ARTICLE = re.compile(r"(?:the|our|my|an?) ", re.IGNORECASE)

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


def clarification(reading: Reading, seen: Features) -> Clarification | None:
    if len(reading.title) > 80 or seen.error_log or _explained(seen):
        return None
    title = reading.title or reading.prose.partition("\n")[0][:80]
    match = next(filter(None, (pattern.fullmatch(title) for pattern in _PATTERNS)), None)
    if match is None:
        return None
    subject = match.groupdict().get("subject")
    if subject is None:
        return Clarification("vague", "What needs to happen, and to which part of the project?", _OPEN_OPTIONS)
    if any(CONCEPT_TYPES[name] != "hints" for name, _, _ in seen.title.concepts if name not in ("technique", "visual")):
        return None  # "Work on performance" and "Crash" do say what kind of work it is
    subject = _ARTICLE.sub("", subject, count=1) if _ARTICLE.match(subject) else subject
    subject = subject.lower() if subject.istitle() and title.startswith(subject) else subject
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


def _explained(seen: Features) -> bool:
    if any(CONCEPT_TYPES[name] != "hints" or name in ("inability", "stall") for name, _, _ in seen.prose.concepts):
        return True
    return sum(word not in BREAKS for word in seen.prose.words) >= _ENOUGH_WORDS
