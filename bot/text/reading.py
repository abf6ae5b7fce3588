"""An issue reduced to its author's own words."""

import re
from dataclasses import dataclass

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_FENCE = re.compile(r"^ {0,3}(```|~~~).*?(?:^ {0,3}\1|\Z)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True, slots=True)
class Reading:
    title: str
    prose: str
    logs: str  # pasted code, logs and stack traces


def read_issue(title: str, body: str | None, fixed_text: frozenset[str] = frozenset()) -> Reading:
    """`fixed_text` holds the lines of the repository's issue templates, which are not the author's."""
    visible = _COMMENT.sub("", body or "")
    lines = _FENCE.sub("", visible).splitlines()
    prose = "\n".join(line for line in lines if line.strip() not in fixed_text)
    return Reading(title.strip(), prose, "\n".join(fence[0] for fence in _FENCE.finditer(visible)))
