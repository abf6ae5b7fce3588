"""The values that the rest of the task code passes around."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

DEFAULT_FOLDER = ".claude/tasks"
ARCHIVE = "archive"
BRANCH_PREFIX = "triagist/tasks-"
ENDED_REFS = "refs/triagist/ended/"  # marks each branch whose pull request is no longer open
MAX_FILE_BYTES = 500_000
MAX_FILES = 20_000
TOO_MANY_FILES = f"A task folder holds at most {MAX_FILES:,} Markdown files. Move old ones out of it."

Status = Literal["pending", "in_progress", "done", "blocked", "cancelled"]
Priority = Literal["high", "medium", "low"]
PRIORITIES: tuple[Priority, ...] = ("high", "medium", "low")

TaskId = int | str  # text only for ids that are no whole number, such as 4.5
Files = Mapping[str, str]  # path inside the task folder -> the file's exact text


@dataclass(frozen=True, slots=True)
class NewTask:
    name: str
    description: str = ""
    criteria: tuple[str, ...] = ()
    subtasks: tuple[str, ...] = ()
    notes: str = ""  # Markdown
    quote: str = ""  # someone's own words, written as a quotation
    author: str = ""  # whose words they are
    tags: tuple[str, ...] = ()
    priority: Priority = "medium"
    complexity: str | None = None
    after: tuple[int, ...] = ()  # positions, from 0, of the tasks of the same batch that come first
    dependencies: tuple[TaskId, ...] = ()  # tasks that exist already
    issue: int | None = None
    source: str | None = None  # the address or path of the text that the task came from
    ticket: str | None = None
    workflow: str | None = None
    route: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Task:
    id: TaskId
    name: str
    status: Status
    priority: Priority
    dependencies: tuple[TaskId, ...]
    file: str
    archived: bool = False
    description: str = ""
    tags: tuple[str, ...] = ()
    assignee: str | None = None
    blocked_reason: str | None = None
    complexity: str | None = None
    issue: int | None = None
    source: str | None = None
    ticket: str | None = None
    workflow: str | None = None
    route: Mapping[str, str | tuple[str, ...]] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        return not self.archived and self.status not in ("done", "cancelled")


@dataclass(frozen=True, slots=True)
class Problem:
    file: str
    message: str


@dataclass(frozen=True, slots=True)
class Change:
    """One operation, as the files that it touched, before and after. A merge replays it on a folder that moved on."""

    summary: str
    before: Files
    after: Files
    ids: tuple[TaskId, ...] = ()  # the tasks that it is about, also those that needed no edit

    def __bool__(self) -> bool:
        return self.before != self.after
