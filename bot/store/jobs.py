"""Every webhook delivery and every piece of follow-up work, from acknowledgement to the end.

Jobs in one lane run one at a time, in order of arrival.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import sqlalchemy as sa

from bot.store.schema import SERIAL, metadata, once_a_dialect, upsert

EVENT = "event"
WAKE_AGAIN_SECONDS = 30

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("position", SERIAL, primary_key=True),
    sa.Column("id", sa.Text, nullable=False, unique=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("lane", sa.Text, nullable=False),
    sa.Column("installation_id", sa.BigInteger),
    sa.Column("repository_id", sa.BigInteger),
    sa.Column("payload", sa.JSON, nullable=False),
    sa.Column("state", sa.Text, nullable=False),  # open, done or failed
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("due_at", sa.Double, nullable=False),
    sa.Column("wake_at", sa.Double, index=True),  # when to hand the lane to a worker, if the job is still open
    sa.Column("revision", sa.Integer, nullable=False, default=0),  # how often it was asked for again
    sa.Column("runs", sa.Integer, nullable=False, default=0),
    sa.Column("failures", sa.Integer, nullable=False, default=0),
    sa.Column("error", sa.Text),
    sa.Index(None, "state", "lane", "position"),
    sqlite_autoincrement=True,
)


@dataclass(frozen=True, slots=True)
class Job:
    id: str
    kind: str
    lane: str
    installation_id: int | None = None
    repository_id: int | None = None
    payload: dict[str, Any] = field(default_factory=dict)
    due_at: float = field(default_factory=time.time)
    created_at: float = field(default_factory=time.time)
    revision: int = 0
    runs: int = 0
    failures: int = 0


def issue_lane(repository_id: int, number: int) -> str:
    return f"{repository_id}#{number}"


def follow_up(
    kind: str,
    installation_id: int,
    repository_id: int,
    payload: dict[str, Any] | None = None,
    *,
    issue: int | None = None,
    lane: str | None = None,
    key: str = "",
    delay: float = 0,
) -> Job:
    """Work in a named lane, an issue's lane, or else the repository's lane for `kind`.

    Asked for again with the same kind, issue and key before it is done, it runs once, with the newest payload.
    """
    name = f"{kind}:{repository_id}:{issue or ''}:{key}"
    lane = lane or (issue_lane(repository_id, issue) if issue else f"{repository_id}:{kind}")
    return Job(name, kind, lane, installation_id, repository_id, payload or {}, time.time() + delay)


_FIELDS = tuple(Job.__dataclass_fields__)
_OPEN = jobs.c.state == "open"
_NEXT = (
    sa.select(*(jobs.c[name] for name in _FIELDS))
    # An event that waits for a retry holds back its lane, to keep the order. Follow-up work does not.
    .where(_OPEN, jobs.c.lane == sa.bindparam("lane"), (jobs.c.kind == EVENT) | (jobs.c.due_at <= sa.bindparam("now")))
    .order_by(jobs.c.position)
    .limit(1)
)
_AS_SEEN = (jobs.c.id == sa.bindparam("job")) & (jobs.c.revision == sa.bindparam("seen"))
_DELETE = jobs.delete().where(_AS_SEEN)
_UPDATE = jobs.update().where(_AS_SEEN)
_REOPENED: dict[str, Any] = {"state": "open", "runs": 0, "failures": 0, "error": None}


def add(db: sa.Connection, job: Job, *, woken: bool = False) -> None:
    """A delivery that is known is ignored, unless it failed. Other work with the same id is done once for both."""
    statement = _add_event(db) if job.kind == EVENT else _add_follow_up(db)
    values = {name: getattr(job, name) for name in _FIELDS}
    db.execute(statement, values | {"state": "open", "wake_at": job.due_at + woken * WAKE_AGAIN_SECONDS})


def _add_statement(db: sa.Connection, is_event: bool) -> sa.Insert:
    insert = upsert(db, jobs)
    new = insert.excluded
    again = _REOPENED | {"payload": new.payload, "created_at": new.created_at, "revision": jobs.c.revision + 1}
    if is_event:
        times = {"due_at": new.due_at, "wake_at": new.wake_at}
        return insert.on_conflict_do_update(index_elements=["id"], set_=again | times, where=jobs.c.state == "failed")
    # A job that is due may be running, and would miss what it is now asked for.
    is_sooner = _OPEN & (jobs.c.due_at > new.created_at) & (jobs.c.due_at < new.due_at)
    earliest = {name: sa.case((is_sooner, jobs.c[name]), else_=new[name]) for name in ("due_at", "wake_at")}
    return insert.on_conflict_do_update(index_elements=["id"], set_=again | earliest)


_add_event = once_a_dialect(partial(_add_statement, is_event=True))
_add_follow_up = once_a_dialect(partial(_add_statement, is_event=False))


def next_due(db: sa.Connection, lane: str) -> Job | None:
    now = time.time()
    row = db.execute(_NEXT, {"lane": lane, "now": now}).first()
    return Job(*row) if row and row.due_at <= now else None


def finish(db: sa.Connection, job: Job) -> None:
    if job.kind == EVENT:  # Its id stays, so that a redelivery is recognised.
        _update(db, job, state="done", payload={}, wake_at=None, error=None)
    else:
        db.execute(_DELETE, {"job": job.id, "seen": job.revision})


def postpone(db: sa.Connection, job: Job, seconds: float, reason: str | None, failures: int) -> None:
    due_at = time.time() + seconds
    _update(db, job, due_at=due_at, wake_at=due_at, runs=job.runs + 1, failures=failures, error=reason)


def fail(db: sa.Connection, job: Job, error: str) -> None:
    _update(db, job, state="failed", wake_at=None, runs=job.runs + 1, failures=job.failures + 1, error=error)


def _update(db: sa.Connection, job: Job, **values: object) -> None:
    db.execute(_UPDATE, {"job": job.id, "seen": job.revision, **values})


def replay(db: sa.Connection, job_id: str) -> bool:
    now = time.time()
    failed = jobs.update().where(jobs.c.id == job_id, jobs.c.state == "failed")
    return bool(db.execute(failed.values(**_REOPENED, created_at=now, due_at=now, wake_at=now)).rowcount)


def resume(db: sa.Connection, which: sa.ColumnElement[bool]) -> None:
    """Run postponed jobs now, because what they waited for has happened."""
    now = time.time()
    db.execute(jobs.update().where(_OPEN, jobs.c.runs > 0, which).values(due_at=now, wake_at=now))


def take_lanes_to_wake(db: sa.Connection, *, all_due: bool = False) -> Sequence[str]:
    now = time.time()
    due = _OPEN & (jobs.c.due_at <= now) if all_due else jobs.c.wake_at <= now
    unlocked = sa.select(jobs.c.position).where(due).with_for_update(skip_locked=True)
    taken = jobs.update().where(jobs.c.position.in_(unlocked)).values(wake_at=now + WAKE_AGAIN_SECONDS)
    return db.scalars(taken.returning(jobs.c.lane)).all()


_ANY_TO_WAKE = sa.select(jobs.c.position).where(jobs.c.wake_at <= sa.bindparam("now")).limit(1)


def any_to_wake(db: sa.Connection) -> bool:
    return db.scalar(_ANY_TO_WAKE, {"now": time.time()}) is not None


def release(db: sa.Connection, lane: str | None = None) -> None:
    """Let any node wake at once the lane, or all lanes, that this one leaves."""
    due = jobs.update().where(_OPEN, jobs.c.due_at <= time.time()).values(wake_at=jobs.c.due_at)
    db.execute(due.where(jobs.c.lane == lane) if lane else due)
