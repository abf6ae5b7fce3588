"""What routing remembers: each repository's survey, what people and work have fixed for an issue, and hand-offs."""

from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from bot.route.values import Override, Tier
from bot.store.schema import metadata, upsert

surveys = sa.Table(
    "route_surveys",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("basis", sa.Text, nullable=False),  # the branch and the rules that it was made for
    sa.Column("started_at", sa.Double, nullable=False),
    sa.Column("project", sa.Text, nullable=False),
)
routes = sa.Table(
    "routes",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("issue", sa.Integer, primary_key=True),
    sa.Column("refused", sa.Boolean, nullable=False),
    sa.Column("memory", sa.Text, nullable=False),
)
hand_offs = sa.Table(
    "hand_offs",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("task", sa.Text, primary_key=True),
    sa.Column("id", sa.Text, nullable=False),
    sa.Column("summary", sa.Text, nullable=False),  # Markdown
    sa.Column("sent", sa.Boolean, nullable=False),
)


@dataclass(frozen=True, slots=True)
class Survey:
    basis: str
    started_at: float
    project: str


@dataclass(frozen=True, slots=True)
class HandOff:
    id: str
    summary: str
    sent: bool


class Memory(BaseModel):
    """The route itself is never stored, so it cannot go stale."""

    override: Override | None = None
    overridden_at: tuple[float, int] = (0, 0)  # the command's time and comment id
    floor: Tier | None = None
    labels: dict[str, bool] = {}  # ours on the issue; False if we are not sure
    left_alone: set[str] = set()  # fitting labels that a person put there first
    refused: bool = False


_SURVEY = sa.select(surveys.c.basis, surveys.c.started_at, surveys.c.project).where(
    surveys.c.repository_id == sa.bindparam("repository")
)
_MEMORY = sa.select(routes.c.memory).where(
    routes.c.repository_id == sa.bindparam("repository"), routes.c.issue == sa.bindparam("number")
)
_BOTH = _SURVEY.add_columns(_MEMORY.scalar_subquery())


def get_survey(db: sa.Connection, repository_id: int) -> Survey | None:
    row = db.execute(_SURVEY, {"repository": repository_id}).first()
    return Survey(*row) if row else None


def save_survey(db: sa.Connection, repository_id: int, survey: Survey) -> None:
    """Of two that overlap, the one that started later saw the newer commit."""
    values = {"basis": survey.basis, "started_at": survey.started_at, "project": survey.project}
    insert = upsert(db, surveys).values(repository_id=repository_id, **values)
    db.execute(
        insert.on_conflict_do_update(
            index_elements=["repository_id"], set_=values, where=surveys.c.started_at <= survey.started_at
        )
    )


def get_memory(db: sa.Connection, repository_id: int, issue: int) -> Memory:
    return _parsed(db.scalar(_MEMORY, {"repository": repository_id, "number": issue}))


def get_both(db: sa.Connection, repository_id: int, issue: int) -> tuple[Survey | None, Memory]:
    if (row := db.execute(_BOTH, {"repository": repository_id, "number": issue}).first()) is None:
        return None, get_memory(db, repository_id, issue)
    return Survey(*row[:-1]), _parsed(row[-1])


def _parsed(stored: str | None) -> Memory:
    return Memory.model_validate_json(stored) if stored else Memory()


def remember(db: sa.Connection, repository_id: int, issue: int, /, **changes: Any) -> None:
    """A task can be picked from any issue, so this row is also written from outside its issue's lane."""
    key = {"repository_id": repository_id, "issue": issue}
    insert = upsert(db, routes).values(**key, refused=False, memory="{}")
    stored = db.scalar(insert.on_conflict_do_update(index_elements=list(key), set_=key).returning(routes.c.memory))
    memory = _parsed(stored).model_copy(update=changes)
    values = {"refused": memory.refused, "memory": memory.model_dump_json(exclude_defaults=True)}
    db.execute(routes.update().filter_by(**key).values(values))


def refused_issues(db: sa.Connection, repository_id: int, limit: int) -> list[int]:
    newest = (
        sa.select(routes.c.issue).filter_by(repository_id=repository_id, refused=True).order_by(routes.c.issue.desc())
    )
    return list(db.scalars(newest.limit(limit)))


def get_hand_off(db: sa.Connection, repository_id: int, task: str) -> HandOff | None:
    columns = sa.select(hand_offs.c.id, hand_offs.c.summary, hand_offs.c.sent)
    row = db.execute(columns.filter_by(repository_id=repository_id, task=task)).first()
    return HandOff(*row) if row else None


def add_hand_off(db: sa.Connection, repository_id: int, task: str, hand_off: HandOff) -> bool:
    """False if the task has one already."""
    values = {"id": hand_off.id, "summary": hand_off.summary, "sent": hand_off.sent}
    insert = upsert(db, hand_offs).values(repository_id=repository_id, task=task, **values)
    return db.scalar(insert.on_conflict_do_nothing().returning(hand_offs.c.id)) is not None


def mark_sent(db: sa.Connection, repository_id: int, hand_off_id: str) -> None:
    db.execute(hand_offs.update().filter_by(repository_id=repository_id, id=hand_off_id).values(sent=True))


def forget_hand_off(db: sa.Connection, repository_id: int, task: str) -> None:
    db.execute(hand_offs.delete().filter_by(repository_id=repository_id, task=task))
