"""Whether the work is part of a sprint."""

import re
from dataclasses import replace

from bot.route.values import Agile


def agile_context(text: str, of_project: Agile) -> Agile | None:
    return of_project if of_project.signals else None
