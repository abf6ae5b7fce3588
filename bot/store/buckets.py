"""Token buckets, in the database so that they hold across nodes and restarts."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from bot.store.schema import metadata, upsert

buckets = sa.Table(
    "buckets",
    metadata,
    sa.Column("installation_id", sa.BigInteger, primary_key=True),
    sa.Column("name", sa.Text, primary_key=True),
    sa.Column("full_at", sa.JSON, nullable=False),  # for each of its limits, when it is full again
    sa.Column("used_at", sa.Double, nullable=False, index=True),  # for a line or a limit, when it ends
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
_LIMITED = "limited:"
_IN_FORCE = sa.select(buckets).where(buckets.c.used_at > sa.bindparam("now"), buckets.c.name.startswith(_LIMITED))


def take(
    db: sa.Connection, installation_id: int, name: str, limits: Sequence[Limit], patience: float, reserve: float = 0
) -> tuple[float, float]:
    """How long until a token is free, and how far apart they come then.

    It is taken if that is within `patience`; `reserve` is the share to leave.
    """
    stored = _lock(db, installation_id, name, len(limits))
    now = time.time()
    full_at = [max(at, now) + limit.seconds_per_token for at, limit in zip(stored, limits, strict=True)]
    room = [max(1, limit.burst * (1 - reserve)) * limit.seconds_per_token for limit in limits]
    wait, spacing = max(
        (at - now - seconds, limit.seconds_per_token) for at, seconds, limit in zip(full_at, room, limits, strict=True)
    )
    if wait <= patience:
        _store(db, installation_id, name, full_at, now)
    return max(0.0, wait), spacing


def admit(db: sa.Connection, installation_id: int, name: str, limit: Limit, ticket: str) -> bool:
    """Take a token if one is free. A ticket that was admitted once is admitted again for nothing."""
    if _lock(db, installation_id, f"admitted:{ticket}", 1) == [0]:
        if take(db, installation_id, name, [limit], 0)[0]:
            return False
        _store(db, installation_id, f"admitted:{ticket}", [time.time()], time.time())
    return True


def line_up(db: sa.Connection, installation_id: int, name: str, wait: float, spacing: float) -> float:
    """How long until the next free turn in that line, at least `wait`."""
    [last], now = _lock(db, installation_id, name, 1), time.time()
    turn = max(now + wait, last + spacing)
    _store(db, installation_id, name, [turn], turn)
    return turn - now


def note_limits(db: sa.Connection, limits: Mapping[tuple[int, str], float]) -> None:
    """Until when GitHub has told each installation to send no request of a kind."""
    for (installation_id, kind), until in sorted(limits.items()):
        until = max(until, *_lock(db, installation_id, _LIMITED + kind, 1))
        _store(db, installation_id, _LIMITED + kind, [until], until)


def limits_in_force(db: sa.Connection) -> dict[tuple[int, str], float]:
    rows = db.execute(_IN_FORCE, {"now": time.time()})
    return {(row.installation_id, row.name.removeprefix(_LIMITED)): row.used_at for row in rows}


def _lock(db: sa.Connection, installation_id: int, name: str, size: int) -> list[float]:
    which = {"installation": installation_id, "bucket": name}
    stored: list[float] | None = db.scalar(_LOCK, which)
    if stored is None:
        fresh = {"installation_id": installation_id, "name": name, "full_at": [0] * size, "used_at": 0}
        db.execute(upsert(db, buckets).on_conflict_do_nothing(), fresh)
        return list(db.execute(_LOCK, which).scalar_one())
    return stored


def _store(db: sa.Connection, installation_id: int, name: str, full_at: list[float], used_at: float) -> None:
    db.execute(_UPDATE, {"installation": installation_id, "bucket": name, "full_at": full_at, "used_at": used_at})
