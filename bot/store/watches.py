"""The comments whose reactions are polled."""

import time
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from bot.store.schema import metadata, once_a_dialect, upsert

IDLE_SECONDS = 30 * 24 * 3600

watches = sa.Table(
    "watches",
    metadata,
    sa.Column("node_id", sa.Text, primary_key=True),
    sa.Column("installation_id", sa.BigInteger, nullable=False),
    sa.Column("repository_id", sa.BigInteger, nullable=False),
    sa.Column("issue", sa.Integer, nullable=False),
    sa.Column("comment_id", sa.BigInteger, nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("active_at", sa.Double, nullable=False),
    sa.Column("until", sa.Double, nullable=False, index=True),
    sa.Column("digest", sa.Text, nullable=False, default=""),  # of the reactions last handed to a handler
    sa.Index(None, "installation_id", "active_at"),
    sa.Index(None, "repository_id", "issue"),
)


def start(db: sa.Connection, seconds: float, **place: object) -> None:
    db.execute(_start_or_renew(db), place | {"active_at": time.time(), "until": time.time() + seconds})


@once_a_dialect
def _start_or_renew(db: sa.Connection) -> sa.Insert:
    insert = upsert(db, watches)
    renewed = {name: insert.excluded[name] for name in ("active_at", "until")}
    return insert.on_conflict_do_update(index_elements=["node_id"], set_=renewed)


def stop(db: sa.Connection, repository_id: int, issue: int, comment_id: int | None = None) -> None:
    which = watches.delete().where(watches.c.repository_id == repository_id, watches.c.issue == issue)
    db.execute(which if comment_id is None else which.where(watches.c.comment_id == comment_id))


def installations(db: sa.Connection) -> Sequence[int]:
    return db.scalars(sa.select(watches.c.installation_id).distinct()).all()


_BY_ACTIVITY = (
    sa.select(watches)
    .where(watches.c.installation_id == sa.bindparam("installation"))
    .order_by(watches.c.active_at.desc())
    .offset(sa.bindparam("skip"))
    .limit(sa.bindparam("count"))
)


def by_activity(db: sa.Connection, installation_id: int, skip: int, count: int) -> Sequence[sa.Row[Any]]:
    return db.execute(_BY_ACTIVITY, {"installation": installation_id, "skip": skip, "count": count}).all()


def note_seen(db: sa.Connection, node_id: str, digest: str) -> None:
    db.execute(watches.update().where(watches.c.node_id == node_id).values(digest=digest, active_at=time.time()))


def end(db: sa.Connection, watch: sa.Row[Any]) -> bool:
    """False if the watch was renewed meanwhile."""
    unchanged = (watches.c.node_id == watch.node_id, watches.c.until == watch.until)
    return bool(db.execute(watches.delete().where(*unchanged)).rowcount)
