"""What each repository has taught us, and which of its labels are our own guesses."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import sqlalchemy as sa

from bot.classify.result import WORKFLOWS
from bot.roles import Role
from bot.store import repositories
from bot.store.issues import issues
from bot.store.schema import metadata, upsert
from bot.triage.state import Triage

Kind = Literal["types", "labels"]

learned_models = sa.Table(
    "learned_models",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("kind", sa.Text, primary_key=True),
    sa.Column("trained_at", sa.Double, nullable=False),
    sa.Column("report", sa.JSON, nullable=False),  # how it did in cross-validation
    sa.Column("model", sa.LargeBinary),  # null if that was not good enough
)
guessed_labels = sa.Table(
    "guessed_labels",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("issue", sa.Integer, primary_key=True),
    sa.Column("label", sa.Text, primary_key=True),
)


@dataclass(frozen=True, slots=True)
class StoredModel:
    trained_at: float
    report: dict[str, Any]
    model: bytes | None


_model = learned_models.c
_LOAD = sa.select(
    _model.trained_at, _model.report, sa.case((_model.trained_at != sa.bindparam("known"), _model.model))
).where(_model.repository_id == sa.bindparam("repository"), _model.kind == sa.bindparam("which"))


def load_model(db: sa.Connection, repository_id: int, kind: Kind, known: float = 0) -> StoredModel | None:
    """The bytes are left out if the model is the one trained at `known`."""
    row = db.execute(_LOAD, {"repository": repository_id, "which": kind, "known": known}).first()
    return StoredModel(*row) if row else None


def save_model(db: sa.Connection, repository_id: int, kind: Kind, report: dict[str, Any], model: bytes | None) -> None:
    if repositories.get(db, repository_id) is None:  # Uninstalled while we trained.
        return
    values = {"trained_at": time.time(), "report": report, "model": model}
    insert = upsert(db, learned_models).values(repository_id=repository_id, kind=kind, **values)
    db.execute(insert.on_conflict_do_update(index_elements=["repository_id", "kind"], set_=values))


def recent_states(db: sa.Connection, repository_id: int, *, decided: bool, top: int) -> Iterator[Triage]:
    """Classified issues, newest first: those whose type a maintainer decided, or those that nobody decided."""
    query = sa.select(issues.c.state).where(issues.c.repository_id == repository_id, issues.c.proposed.is_not(None))
    if decided:
        query = query.where(issues.c.decided.in_(WORKFLOWS), issues.c.decided_role >= int(Role.TRIAGE))
    else:
        query = query.where(issues.c.decided.is_(None))
    query = query.order_by((issues.c.decided_at if decided else issues.c.issue).desc()).limit(top)
    yield from map(Triage.model_validate_json, db.scalars(query, execution_options={"yield_per": 50}))


def guessed_issues(db: sa.Connection, repository_id: int, numbers: Sequence[int]) -> set[int]:
    """Those of these issues where we put a label that no person has since set or removed."""
    column = guessed_labels.c
    return set(
        db.scalars(sa.select(column.issue).where(column.repository_id == repository_id, column.issue.in_(numbers)))
    )


def add_guesses(db: sa.Connection, repository_id: int, number: int, labels: Sequence[str]) -> None:
    rows = [{"repository_id": repository_id, "issue": number, "label": label.casefold()} for label in labels]
    db.execute(upsert(db, guessed_labels).on_conflict_do_nothing(), rows)


def forget_guess(db: sa.Connection, repository_id: int, number: int, label: str) -> None:
    column = guessed_labels.c
    which = column.repository_id == repository_id, column.issue == number, column.label == label.casefold()
    db.execute(guessed_labels.delete().where(*which))
