"""Deliveries that never reached the jobs table, and how far GitHub's record of them has been read."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from bot.store.jobs import jobs
from bot.store.schema import metadata, upsert

MAX_ATTEMPTS = 12  # With waits that double from half a minute, about a day and a half.

missed = sa.Table(
    "missed_deliveries",
    metadata,
    sa.Column("guid", sa.Text, primary_key=True),
    sa.Column("delivery_id", sa.BigInteger, nullable=False),
    sa.Column("noticed_at", sa.Double, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False, default=0),
    sa.Column("due_at", sa.Double, nullable=False, default=0),
)
progress = sa.Table(
    "delivery_progress",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("read_until", sa.Double, nullable=False),
)


def read_until(db: sa.Connection) -> float:
    return db.scalar(sa.select(progress.c.read_until)) or 0


def note(db: sa.Connection, failed: Mapping[str, int], answered: set[str], until: float) -> None:
    if failed:
        rows = [{"guid": guid, "delivery_id": number, "noticed_at": time.time()} for guid, number in failed.items()]
        db.execute(upsert(db, missed).on_conflict_do_nothing(), rows)
    for guid in answered.intersection(db.scalars(sa.select(missed.c.guid))):
        db.execute(missed.delete().where(missed.c.guid == guid))
    db.execute(missed.delete().where(sa.exists().where(jobs.c.id == missed.c.guid)))
    insert = upsert(db, progress).values(id=1, read_until=until)
    db.execute(insert.on_conflict_do_update(index_elements=["id"], set_={"read_until": until}))


def due(db: sa.Connection) -> Sequence[sa.Row[Any]]:
    waiting = sa.select(missed).where(missed.c.attempts < MAX_ATTEMPTS, missed.c.due_at <= time.time())
    return db.execute(waiting.order_by(missed.c.delivery_id)).all()


def count_attempt(db: sa.Connection, row: sa.Row[Any]) -> None:
    later = {"attempts": row.attempts + 1, "due_at": time.time() + 30 * 2**row.attempts}
    db.execute(missed.update().where(missed.c.guid == row.guid).values(later))
