"""What goes into a classification, and what comes out."""

from dataclasses import dataclass
from typing import Literal, get_args

Workflow = Literal["development", "performance", "migration", "research", "product-design"]
WORKFLOWS: tuple[Workflow, ...] = get_args(Workflow)
Level = Literal["high", "medium", "low"]
SpecialCase = Literal["vague", "unclear", "compound"]
MAX_CONFIDENCE = 98


@dataclass(frozen=True, slots=True)
class CodeLocation:
    path: str
    line: int | None = None


@dataclass(frozen=True, slots=True)
class CodeContext:
    """What a search of the repository found. None means not searched."""

    component_found: bool | None = None
    components: tuple[str, ...] = ()
    errors_found: tuple[str, ...] = ()
    stack_trace_verified: bool = False
    exception_handling_found: bool = False
    git_history_relevant: bool | None = None
    project_docs: tuple[str, ...] = ()
    likely_files: tuple[CodeLocation, ...] = ()


@dataclass(frozen=True, slots=True)
class Evidence:
    """What is known about an issue beyond its words."""

    labels: tuple[str, ...] = ()
    issue_type: str | None = None
    code: CodeContext | None = None
    is_notes: bool = False  # meeting notes or a brainstorm, by `looks_like_notes`


@dataclass(frozen=True, slots=True)
class Classification:
    task_type: Workflow
    confidence: int
    keywords: tuple[str, ...]
    reasoning: str
    special_case: SpecialCase | None = None
    parts: tuple[str, ...] = ()
    question: str | None = None  # what to ask the author of a vague or unclear issue
    options: tuple[str, ...] = ()  # the answers to suggest with the question
    probabilities: tuple[float, ...] = ()  # the model's, in the order of WORKFLOWS; the rules have none

    def level(self, high: int = 80, medium: int = 60) -> Level:
        return "high" if self.confidence >= high else "medium" if self.confidence >= medium else "low"
