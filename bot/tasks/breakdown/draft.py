"""A task while it is being put together, and where in the document it was found."""

from dataclasses import dataclass, field
from enum import IntEnum

from bot.tasks.values import Priority

MOST_ITEMS = 6  # a longer list of criteria or steps is more than half a day's work
MOST_DRAFTS = 400  # reading stops here, far past what a plan can hold


class Rank(IntEnum):
    """Documents say the same thing in several sections. The lowest rank names the task."""

    STORY = 0  # with acceptance criteria of its own
    REQUIREMENT = 1
    PLAN = 2
    WISH = 3  # a story without criteria, or a next step
    DESIGN = 4
    SUMMARY = 5
    QUALITY = 6


@dataclass(frozen=True, slots=True)
class Place:
    role: str = "summary"
    rank: Rank = Rank.SUMMARY
    section: int = 0  # the line of the heading that gave the role
    phase: str | None = None
    priority: Priority | None = None
    area: str = ""
    unknown: bool = False  # its heading is none that we know, so it may be background
    top: bool = True  # no heading with a role is above it


@dataclass(eq=False, slots=True)
class Draft:
    name: str
    description: str
    line: int
    place: Place
    rank: Rank
    firm: bool = True  # plainly asked for, so it is kept even when the document has a proper list of work
    is_topic: bool = False  # it stands for a whole subsection of a design
    is_whole_issue: bool = False  # only the title says what it is, so it is hardly small
    in_prose: bool = False
    key: str | None = None  # the document's own id for it
    phase: str | None = None
    priority: Priority | None = None
    hours: float | None = None
    criteria: list[str] = field(default_factory=list)
    subtasks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    needs: list[str] = field(default_factory=list)  # what it depends on, in the document's words
    follows: list["Draft"] = field(default_factory=list)
    merged_into: "Draft | None" = None

    @classmethod
    def at(cls, place: Place, line: int, name: str, description: str = "") -> "Draft":
        return cls(name, description, line, place, place.rank, phase=place.phase, priority=place.priority)

    @property
    def text(self) -> str:
        return " ".join([self.name, self.description, *self.criteria, *self.subtasks])

    @property
    def survivor(self) -> "Draft":
        return self.merged_into or self


@dataclass(slots=True)
class Findings:
    drafts: list[Draft] = field(default_factory=list)
    criteria: list[tuple[str, Place]] = field(default_factory=list)  # not written under any one task
    code: list[str] = field(default_factory=list)
    phases: dict[str, str] = field(default_factory=dict)  # the heading of each, in order
    order: list[tuple[str, str | None]] = field(default_factory=list)  # remarks on order, and the phase they are in
    remarks: list[str] = field(default_factory=list)  # for whoever approves the plan

    @property
    def is_full(self) -> bool:
        return len(self.drafts) >= MOST_DRAFTS
