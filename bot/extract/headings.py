"""The kind of section that a heading, a label or a lead-in opens. The kinds are those of data/sections.toml."""

import re
from functools import lru_cache

from bot.extract.data import load_table
from bot.extract.grammar import is_command, is_statement

_KINDS = {
    kind: re.compile(rf"\b(?:{words.replace(chr(10), '')})(?!\w)") for kind, words in load_table("sections").items()
}
_TRIM = re.compile(r"^[\W\d_]+|\s*\([^()]{0,60}\)\W*$|[\W_]+$")
_INTRODUCES = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        (
            "excluded",
            r"\b(?:won't|will not|not going to|decided (?:not|against)|rejected|ruled out|out of scope|non-goals?"
            r"|(?:do not|don't) (?:plan|want|intend)|considered (?:the|these|\w+ (?:options|alternatives)))\b",
        ),
        ("instructions", r"\bto reproduce\b"),
        ("questions", r"\bto (?:be )?(?:(?:work|figur|sort)(?:ed?)? out|decided?|answer(?:ed)?|settled?)$"),
        ("tasks", r"\b(?:agreed|decided) that$"),
        ("bugs", r"\bbroken$"),
        ("plans", r"(?:not|n't) (?:yet )?support"),
        (
            "agenda",
            r"\b(?:you|your|for example|works (?:like|by|as follows)|like (?:this|so)|(?:allows|lets|enables"
            r"|helps) (?:us|users)|benefits|advantages)\b",
        ),
        (
            "ideas",
            r"\b(?:could|might|may (?:want|include)|ideas?|possibilit\w+|possible|potential|considering|maybe"
            r"|nice to have)\b",
        ),
        (
            "actions",
            r"\b(?:we(?:'re| are) (?:taking|making)|action items?|next steps|to-?dos?|follow-?ups?|tasks|(?:we"
            r"|i)(?:'ll| \w+)? ?(?:will|need|have to"
            r"|must|plan|intend|agreed|are going|are planning)|we'll|we're (?:going|planning)|agreed (?:on|to)|(?:left"
            r"|remains?|things|work) to (?:do|be done)|remaining|needs? (?:doing|to (?:be done|happen)))\b",
        ),
        (
            "plans",
            r"\b(?:we (?:\w+ )?(?:should|want|would like|hope|aim)|we'd like|plan(?:s|ned)?|road ?map|goals?|future"
            r"|priorities|focus(?:ing)? on|working on|missing|wish\w*|improvements|upcoming|asked for|next)\b",
        ),
        (
            "done",
            r"\b(?:we(?: have|'ve)? (?:also |already )?(?:\w+ed|did|made|took|built)|(?:this|the) (?:release|version"
            r"|update)|were|has been|have been|changes|last (?:week|month|sprint))\b",
        ),
        ("bugs", r"\b(?:bugs|broken)\b"),
        ("problems", r"\b(?:problems|issues|gaps|limitations|lessons)\b"),
    )
]


def section_kind(title: str) -> str | None:
    return _kind_of(title[:200])


@lru_cache(256)
def _kind_of(title: str) -> str | None:
    title = _TRIM.sub("", title.lower().replace("’", "'"))
    for kind, pattern in _KINDS.items():
        if pattern.search(title):
            return kind
    return None


def is_label(line: str) -> bool:
    """Whether a line such as "Action items:" is a heading without the markup."""
    is_short = len(line) < 40 and (line.endswith(":") or (line.count(" ") < 3 and line[-1:].isalpha()))
    if not is_short or section_kind(line) is None or is_statement(line):
        return False
    return not is_command(line) and not is_command(line.partition(": ")[2], among_work=True)  # "TODO: add retry"


def introduced_by(lead_in: str) -> str | None:
    """For a whole sentence in lower case: "we agreed on the following"."""
    return next((kind for kind, pattern in _INTRODUCES if pattern.search(lead_in[-200:])), None)
