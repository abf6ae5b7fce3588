"""What reactions on the confirmation comment mean."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bot.classify.result import Workflow
from bot.roles import Role
from bot.triage.decisions import Decision

CHOOSER: dict[str, Workflow] = {
    "hooray": "development",
    "rocket": "performance",
    "laugh": "migration",
    "confused": "research",
    "heart": "product-design",
}


@dataclass(frozen=True, slots=True)
class Vote:
    id: int
    content: str
    by: str
    role: Role
    at: float
    is_new: bool


def interpret(votes: Sequence[Vote], offered: Workflow | None, chooser: bool, proposed: Workflow) -> Iterator[Decision]:
    """`votes` are those on the present proposal, oldest first. The comment offered a type, the chooser, or both."""
    objectors: set[str] = set()
    picks: dict[str, Workflow] = {}
    for vote in votes:
        chosen: Workflow | None = None
        if vote.content in CHOOSER:
            picks[vote.by] = CHOOSER[vote.content]
            chosen = picks[vote.by] if chooser or vote.by in objectors else None
        elif vote.content == "-1":
            objectors.add(vote.by)
            chosen = picks.get(vote.by) if picks.get(vote.by) != offered else None
        elif vote.content == "+1":
            chosen = offered
        rejects = vote.content == "-1" and offered is not None
        if vote.is_new and vote.role >= Role.AUTHOR and (chosen or rejects):
            yield Decision(
                f"reaction-{vote.id}",
                "choose" if chosen else "reject",
                chosen or offered,
                vote.by,
                vote.role,
                "reaction",
                vote.at,
                proposed=proposed,
            )
