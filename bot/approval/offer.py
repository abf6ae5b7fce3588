"""A numbered list that waits for approval, and everything that has happened to it."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel

from bot.roles import Role


class Item(BaseModel):
    title: str  # plain text; someone with write access may edit it in the comment
    note: str = ""  # one line of Markdown beside the title
    details: str = ""  # Markdown, folded away below the list: all else that approving will write
    ticked: bool = True
    marks: tuple[str, ...] = ()  # fingerprints by which a later run knows that it is not new
    payload: dict[str, Any] = {}
    result: str | None = None  # Markdown for what was made of it, shown in place of the title


class Choice(BaseModel, frozen=True):
    """The boxes and titles as the comment showed them from some moment on."""

    at: float = 0  # by GitHub's clock
    ticked: frozenset[int] = frozenset()
    titles: dict[int, str] = {}  # only those that were edited
    is_intact: bool = True  # nothing but boxes and titles differs from what we wrote


class Approval(BaseModel):
    key: str  # the same on every retry, and no other approval's
    by: str
    role: Role
    numbers: tuple[int, ...]  # counted from 1
    is_applied: bool = False
    outcome: str = ""  # Markdown to show once it is applied


class Wording(BaseModel, frozen=True):
    command: str  # "/extract-issues", to which "create" or "cancel" is added
    noun: str  # "issue"
    role: Role  # the least that may approve


class Offer(BaseModel):
    kind: str
    key: str
    issue: int
    requested_by: str
    wording: Wording
    heading: str  # Markdown above the list
    remarks: str = ""  # Markdown below it, while it waits
    items: list[Item]
    data: dict[str, Any] = {}
    left_out: int = 0  # items that did not fit

    choices: list[Choice] = []
    approvals: list[Approval] = []
    dismissed_by: str | None = None
    notice: str = ""  # Markdown: why the last approval did not go through
    takes_reactions: bool = True
    seen_reactions: set[int] = set()

    @property
    def approved(self) -> set[int]:
        return {number for approval in self.approvals for number in approval.numbers}

    @property
    def waiting(self) -> list[int]:
        approved = self.approved
        return [number for number in range(1, len(self.items) + 1) if number not in approved]

    def chosen(self, approval: Approval) -> list[tuple[int, Item]]:
        return [(number, self.items[number - 1]) for number in approval.numbers]

    def choice_at(self, time: float) -> Choice:
        as_offered = Choice(ticked=frozenset(number for number, item in enumerate(self.items, 1) if item.ticked))
        return next((choice for choice in reversed(self.choices) if choice.at <= time), as_offered)

    def record(self, choice: Choice) -> None:
        """Edits reach us in any order."""
        if choice not in self.choices:
            choices = sorted([*self.choices, choice], key=lambda each: each.at)
            self.choices = choices[-_CHOICES_KEPT:]

    def approve(self, key: str, by: str, role: Role, numbers: Iterable[int], titles: dict[int, str]) -> None:
        """What is approved already stays with its first approver."""
        if not (new := tuple(sorted(set(numbers) & set(self.waiting)))):
            return
        for number in new:
            self.items[number - 1].title = titles.get(number, self.items[number - 1].title)
        for item in self.items:
            item.ticked = False
        self.choices = [Choice(titles=self.choices[-1].titles)] if self.choices else []
        self.approvals.append(Approval(key=key, by=by, role=role, numbers=new))
        self.notice, self.takes_reactions = "", False


_CHOICES_KEPT = 100
