"""Token buckets, in the database so that they hold across nodes and restarts."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.store.schema import metadata, upsert

buckets = sa.Table(
    "buckets",
    metadata,
    sa.Column("installation_id", sa.BigInteger, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("full_at", sa.JSON, nullable=False),  # for each of its limits, when it is full again
    sa.Column("used_at", sa.Double, nullable=False),
)


@dataclass(frozen=True, slots=True)
class Limit:
    burst: float
    seconds_per_token: float

    @classmethod
    def within(cls, count: int, seconds: float, burst_share: float) -> "Limit":
        """No window of `seconds` holds more than `count`."""
        return cls(count * burst_share, seconds / (count * (1 - burst_share)))


_WHICH = (buckets.c.installation_id == sa.bindparam("installation")) & (buckets.c.name == sa.bindparam("bucket"))
_LOCK = sa.select(buckets.c.full_at).where(_WHICH).with_for_update()
_UPDATE = buckets.update().where(_WHICH)


def take(
    db: sa.Connection, installation_id: int, name: str, limits: Sequence[Limit], patience: float, reserve: float = 0
) -> float:
    """How long until a token is free. It is taken if that is within `patience`; `reserve` is the share to leave."""
    which = {"installation": installation_id, "bucket": name}
    stored = db.scalar(_LOCK, which)
    if stored is None:
        fresh = {"installation_id": installation_id, "name": name, "full_at": [0] * len(limits), "used_at": 0}
        db.execute(upsert(db, buckets).on_conflict_do_nothing(), fresh)
        stored = db.execute(_LOCK, which).scalar_one()
    now = time.time()
    full_at = [max(at, now) + limit.seconds_per_token for at, limit in zip(stored, limits, strict=True)]
    room = [max(1, limit.burst * (1 - reserve)) * limit.seconds_per_token for limit in limits]
    wait = max(0.0, *(at - now - seconds for at, seconds in zip(full_at, room, strict=True)))
    if wait <= patience:
        db.execute(_UPDATE, which | {"full_at": full_at, "used_at": now})
    return float(wait)
