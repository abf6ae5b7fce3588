"""Arguments that several commands take."""

import re

from bot.errors import UserError

_REPOSITORY = re.compile(r"(?:https?://[^/]+/|git@[^:]+:|github\.com/)?([\w-]+/[\w.-]+?)(?:\.git|/issues)?/?", re.ASCII)


def repository_name(typed: str) -> str:
    """OWNER/NAME, also from the repository's address."""
    if not (name := _REPOSITORY.fullmatch(typed.strip())):
        raise UserError(f'"{typed}" is not of the form OWNER/NAME')
    return name[1]
