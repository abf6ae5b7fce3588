"""What follows `/classify`: a decision, or more context."""

import re
from difflib import get_close_matches
from typing import Literal

from bot.classify.result import WORKFLOWS, Workflow
from bot.errors import UserError

Choice = Workflow | Literal["accept", "none"]

_CHOICES: dict[str, Choice] = {
    **{workflow.replace("-", ""): workflow for workflow in WORKFLOWS},
    "accept": "accept",
    "none": "none",
    "dev": "development",
    "perf": "performance",
    "design": "product-design",
}


def read_choice(arguments: str) -> Choice | None:
    word = re.sub(r"[\W_]+", "", re.sub(r"^\W*(as |workflow:)", "", arguments.lower()))
    if word in _CHOICES:
        return _CHOICES[word]
    if len(arguments.split()) <= 2 and (similar := get_close_matches(word, _CHOICES, 1, 0.85)):
        raise UserError(f"That is not a type. Did you mean `/classify {_CHOICES[similar[0]]}`?")
    return None
