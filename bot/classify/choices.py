"""What follows `/classify`: a decision, or more context."""

import re
from difflib import get_close_matches
from typing import Literal

from bot.classify.result import WORKFLOWS, Workflow
from bot.errors import UserError

Choice = Workflow | Literal["accept", "none"]

_OTHER_NAMES: dict[Choice, str] = {
    "development": "dev bug feature enhancement",
    "performance": "perf",
    "migration": "migrate",
    "research": "docs documentation spike",
    "product-design": "design",
    "accept": "accepted confirm yes",
    "none": "question",
}
_CHOICES = {
    name: choice for choice, names in _OTHER_NAMES.items() for name in (choice.replace("-", ""), *names.split())
}
_LEAD = re.compile(r"\W*(?:please )?(?:(?:this|it)(?: issue)? )?(?:(?:as|is) (?:an? )?|(?:type|workflow) ?[:=])?")
# A remark may follow a choice. Any other word goes on with a sentence: "performance is bad since the upgrade".
_REMARK = re.compile(r"[,;:!(@—]|\.(?!\S)| [-–] | (?:please|pls|thanks?|thx|because|since|instead|for now|cc)\b")


def read_choice(text: str) -> Choice | None:
    line = " ".join(text.strip().partition("\n")[0][:200].lower().split())
    named = _REMARK.split(_LEAD.sub("", line, count=1), maxsplit=1)[0]
    word = re.sub(r"[\W_]+", "", named)
    if word in _CHOICES:
        return _CHOICES[word]
    if re.sub(r"\W", "", line) in ("help", "type", "reject", "no"):
        raise UserError(f"Write `/classify` and one of {', '.join(WORKFLOWS)}, accept or none.")
    if len(line.split()) <= 2 and (similar := get_close_matches(word, _CHOICES, 1, 0.85)):
        raise UserError(f"That is not a type. Did you mean `/classify {_CHOICES[similar[0]]}`?")
    return None
