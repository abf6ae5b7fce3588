"""People's decisions about an issue's type, and which of them stands."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from bot.classify.result import Workflow
from bot.roles import Role


@dataclass(frozen=True, slots=True)
class Decision:
    id: str
    # choose: `workflow`, or not work if that is None. reject: not `workflow`. unlabel: its label was taken off.
    action: Literal["choose", "reject", "unlabel"]
    workflow: Workflow | None
    by: str | None  # None for a label that was there before us
    role: Role
    means: Literal["reaction", "command", "label"]
    at: float  # by GitHub's clock, in whole seconds
    order: int = 0  # within a second: a command's comment id
    proposed: Workflow | None = None  # our answer at the time

    @property
    def rank(self) -> Role:
        return min(self.role, Role.TRIAGE)

    @property
    def chosen(self) -> Workflow | None:
        return self.workflow if self.action == "choose" else None


def standing(decisions: Iterable[Decision]) -> Decision | None:
    """The latest decision of the highest rank, whatever the order in which they reached us."""
    current: Decision | None = None
    for decision in sorted(decisions, key=lambda decision: (decision.at, decision.order)):
        if current is None or _replaces(decision, current):
            current = decision
    return current


def _replaces(new: Decision, old: Decision) -> bool:
    if new.action == "unlabel" and new.workflow != old.chosen:
        return False  # The other half of a swap.
    if old.action == "reject" and new.chosen not in (None, old.workflow):
        return True  # A maintainer who says "not this" has left the choice open.
    return new.rank >= old.rank
