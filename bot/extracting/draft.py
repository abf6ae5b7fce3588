from pydantic import BaseModel

from bot.classify.result import Workflow
from bot.extract.proposal import Confidence, Priority


class Draft(BaseModel, frozen=True):
    """All of a proposed issue but its title, fixed when the list is shown. Later edits of the note do not reach it."""

    description: str
    confidence: Confidence
    rationale: str
    workflow: Workflow
    labels: tuple[str, ...]
    priority: Priority
    owner: str | None
    url: str
    author: str
