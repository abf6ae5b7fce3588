"""Erasing everything that belongs to an issue, a repository or an installation. Every such table names its owner.

What was erased is remembered by its id for as long as a late event could bring it back.
"""

import time
from collections.abc import Sequence

import sqlalchemy as sa

from bot.store.jobs import issue_lane, jobs
from bot.store.schema import all_tables, delete_batch, metadata, upsert

erased = sa.Table(
    "erased",
    metadata,
    sa.Column("owner_column", sa.Text, primary_key=True),  # installation_id or repository_id
    sa.Column("owner", sa.BigInteger, primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True),  # of one issue, or 0 for everything
    sa.Column("erased_at", sa.Double, nullable=False),
)

_WAS_ERASED = sa.select(erased.c.erased_at).where(*(key == sa.bindparam(key.name) for key in erased.primary_key))


def erase(db: sa.Connection, owner_column: str, owner_id: int) -> None:
    erase_rows(db, owner_column, owner_id)
    _remember(db, owner_column, owner_id, 0)


def erase_rows(db: sa.Connection, owner_column: str, owner_id: int, *, keep_jobs: bool = False) -> None:
    for table in reversed(all_tables().sorted_tables):
        if owner_column in table.c and not (keep_jobs and table is jobs):
            db.execute(table.delete().where(table.c[owner_column] == owner_id))


def thin_out(db: sa.Connection, repository_id: int) -> bool:
    """A batch of the rows that belong to its issues, ahead of `erase`. True if there may be more."""
    return any(delete_batch(db, table, table.c.repository_id == repository_id) for table in _tables_by_issue())


def erase_issue(db: sa.Connection, repository_id: int, number: int) -> None:
    for table in _tables_by_issue():
        if not table.info.get("outlives_issue"):
            db.execute(table.delete().where(table.c.repository_id == repository_id, table.c.issue == number))
    db.execute(jobs.delete().where(jobs.c.state == "failed", jobs.c.lane == issue_lane(repository_id, number)))
    _remember(db, "repository_id", repository_id, number)


def was_erased(db: sa.Connection, owner_column: str, owner_id: int, number: int = 0) -> bool:
    return db.scalar(_WAS_ERASED, {"owner_column": owner_column, "owner": owner_id, "number": number}) is not None


def erased_since(db: sa.Connection, owner_column: str, since: float) -> Sequence[int]:
    which = erased.c.owner_column == owner_column, erased.c.number == 0, erased.c.erased_at > since
    return db.scalars(sa.select(erased.c.owner).where(*which)).all()


def note_return(db: sa.Connection, repository_id: int) -> None:
    which = erased.c.owner_column == "repository_id", erased.c.owner == repository_id, erased.c.number == 0
    db.execute(erased.delete().where(*which))


def _tables_by_issue() -> list[sa.Table]:
    return [table for table in reversed(all_tables().sorted_tables) if {"repository_id", "issue"} <= {*table.c.keys()}]


def _remember(db: sa.Connection, owner_column: str, owner_id: int, number: int) -> None:
    row = {"owner_column": owner_column, "owner": owner_id, "number": number, "erased_at": time.time()}
    db.execute(upsert(db, erased).on_conflict_do_nothing(), row)
