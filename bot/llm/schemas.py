"""The shapes that the model's answers must have."""

import textwrap
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from bot.classify.result import Workflow
from bot.extract import proposal
from bot.tasks import values


def _line(width: int) -> AfterValidator:
    """Not every service enforces a length, and invisible characters would get past whoever approves."""

    def tidy(text: str) -> str:
        return textwrap.shorten("".join(filter(str.isprintable, " ".join(text.split()))), width, placeholder="…")

    return AfterValidator(tidy)


Name = Annotated[str, _line(100), Field(json_schema_extra={"maxLength": 100})]
Line = Annotated[str, _line(500), Field(json_schema_extra={"maxLength": 500})]
Tag = Literal[
    "backend", "frontend", "feature", "bug", "security", "performance", "infrastructure", "documentation", "testing"
]


class ProposedIssue(BaseModel):
    quote: Line
    name: Name
    description: Line
    confidence: proposal.Confidence
    priority: proposal.Priority
    labels: list[Tag] = Field(max_length=4)
    rationale: Line


class ProposedIssues(BaseModel):
    issues: list[ProposedIssue] = Field(max_length=100)


class PlannedTask(BaseModel):
    quote: Line
    name: Name
    description: Line
    criteria: list[Line] = Field(max_length=12)
    subtasks: list[Line] = Field(max_length=12)
    tags: list[Tag] = Field(max_length=4)
    priority: values.Priority
    complexity: Literal["simple", "moderate", "complex"]
    depends_on: list[int] = Field(max_length=20)


class PlannedTasks(BaseModel):
    tasks: list[PlannedTask] = Field(max_length=100)


class Opinion(BaseModel):
    quote: Line
    workflow: Workflow
