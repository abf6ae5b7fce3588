"""The running server processes and their heartbeats."""

import time
from collections.abc import Sequence

import sqlalchemy as sa

from bot.store.schema import metadata, upsert

nodes = sa.Table(
    "nodes",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("beat_at", sa.Double, nullable=False),
    sa.Column("dismissed", sa.Boolean, nullable=False, default=False),
)


def _now(db: sa.Connection) -> sa.ColumnElement[float]:
    """The database's clock, since the nodes' clocks may differ."""
    if db.dialect.name == "sqlite":
        return sa.literal(time.time())
    return sa.cast(sa.extract("epoch", sa.func.clock_timestamp()), sa.Double)


def join(db: sa.Connection, node_id: str) -> None:
    alive = {"beat_at": _now(db), "dismissed": False}
    db.execute(upsert(db, nodes).values(id=node_id, **alive).on_conflict_do_update(index_elements=["id"], set_=alive))


def beat(db: sa.Connection, node_id: str) -> Sequence[str]:
    """The nodes in service. This one is missing if it was taken over."""
    db.execute(nodes.update().where(nodes.c.id == node_id, ~nodes.c.dismissed).values(beat_at=_now(db)))
    return db.scalars(sa.select(nodes.c.id).where(~nodes.c.dismissed).order_by(nodes.c.id)).all()


def dismiss(db: sa.Connection, node_id: str) -> None:
    db.execute(nodes.update().where(nodes.c.id == node_id).values(dismissed=True))


def dismiss_silent(db: sa.Connection, seconds: float) -> Sequence[str]:
    """The nodes whose work is to be taken over. They stay listed for a while, in case of a late claim."""
    db.execute(nodes.delete().where(nodes.c.dismissed, nodes.c.beat_at < _now(db) - 3600))
    silent = nodes.update().where(~nodes.c.dismissed, nodes.c.beat_at < _now(db) - seconds)
    db.execute(silent.values(dismissed=True, beat_at=_now(db)))
    return db.scalars(sa.select(nodes.c.id).where(nodes.c.dismissed)).all()
