"""What the extractor finds."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

Confidence = Literal["RECOMMENDED", "DEFAULT", "ALTERNATIVE"]
Priority = Literal["critical", "high", "medium", "low"]


class Strength(IntEnum):
    """How surely the wording alone means work. The section decides how much is enough."""

    FAINT = 0  # "there is no retry"
    IMPLIED = 1  # "the client should retry"
    STATED = 2  # "we need to add retries"
    ASSIGNED = 3  # "AI: add retries", "Kim to add retries"


@dataclass(frozen=True, slots=True)
class Action:
    name: str
    clause: str
    sentence: str
    confidence: Confidence
    rationale: str
    strength: Strength
    owner: str | None = None
    is_complaint: bool = False  # it says what is wrong, and the remedy in its name is inferred


@dataclass(frozen=True, slots=True)
class Proposal:
    name: str
    description: str
    confidence: Confidence
    source_block_id: str
    source_text: str
    labels: tuple[str, ...]
    priority: Priority
    rationale: str
    owner: str | None
    first_line: int
    last_line: int


@dataclass(frozen=True, slots=True)
class Extraction:
    proposals: tuple[Proposal, ...]
    total_blocks: int
    has_more: bool = False
