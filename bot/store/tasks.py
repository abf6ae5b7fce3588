"""Task changes on their way to the default branch, and the pull request that carries them."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Literal

import sqlalchemy as sa
from pydantic import BaseModel, TypeAdapter

from bot.store.schema import SERIAL, metadata, upsert
from bot.tasks.values import Change, Status, TaskId

State = Literal["queued", "pushed", "merged", "dropped"]
KEEP_MERGED_SECONDS = 8 * 24 * 3600  # longer than GitHub can redeliver the event that caused it
KEEP_DROPPED_SECONDS = 365 * 24 * 3600

ledgers = sa.Table(
    "task_ledgers",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True, autoincrement=False),
    sa.Column("version", sa.BigInteger, nullable=False),
    sa.Column("ledger", sa.Text, nullable=False),
)
changes = sa.Table(
    "task_changes",
    metadata,
    sa.Column("position", SERIAL, primary_key=True),
    sa.Column("repository_id", sa.BigInteger, nullable=False),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("branch", sa.Text),
    sa.Column("changed_at", sa.Double, nullable=False),
    sa.Column("operation", sa.Text, nullable=False),
    sa.UniqueConstraint("repository_id", "key"),
    sa.Index(None, "repository_id", "state"),
    sqlite_autoincrement=True,
)
closings = sa.Table(
    "task_closings",
    metadata,
    sa.Column("repository_id", sa.BigInteger, primary_key=True),
    sa.Column("issue", sa.Integer, primary_key=True),
    sa.Column("closing", sa.Text, nullable=False),
)


class Ledger(BaseModel):
    """One repository's standing. Its version grows with every write to it or to its operations."""

    version: int = 0
    last_id: int = 0
    moves: dict[str, int] = {}  # the file name of a task that had to move -> its new id
    branches_made: int = 0
    fault: str | None = None  # why nothing can be pushed
    fault_told_on: int | None = None

    branch: str | None = None  # chosen before it is created
    folder: str = ""
    pull: int | None = None
    head: str | None = None  # the last commit that we pushed
    previous_head: str | None = None
    pushed_at: float = 0
    body_digest: str = ""
    links: dict[int, str] = {}  # what each issue with a new task was told

    def leave_branch(self) -> None:
        self.branch = self.pull = self.head = self.previous_head = None
        self.pushed_at, self.body_digest, self.links = 0, "", {}


class Closing(BaseModel):
    """What closing an issue did to its tasks, so that reopening can undo it."""

    completed: bool
    earlier: list[tuple[TaskId, Status]]


@dataclass(frozen=True, slots=True)
class Operation:
    key: str
    change: Change
    who: str = ""
    issue: int | None = None  # where it was asked for
    state: State = "queued"
    branch: str | None = None
    folder: str = ""
    head: str | None = None  # the end of the push that carried it


_OPERATION = TypeAdapter(Operation)


def read(db: sa.Connection, repository_id: int) -> tuple[Ledger, list[Operation]]:
    """The ledger, and the operations that wait for a push. Read in this order, a write between them shows as stale."""
    return read_ledger(db, repository_id), in_state(db, repository_id, "queued")


def read_ledger(db: sa.Connection, repository_id: int) -> Ledger:
    stored = db.scalar(sa.select(ledgers.c.ledger).where(ledgers.c.repository_id == repository_id))
    return Ledger.model_validate_json(stored) if stored else Ledger()


def edit(db: sa.Connection, repository_id: int, work: Callable[[Ledger], object], seen: int | None = None) -> bool:
    """Runs `work` as the repository's only writer, and stores the ledger. False if its version is not `seen`."""
    # The insert takes the row's lock, also when there was no row.
    insert = upsert(db, ledgers).values(repository_id=repository_id, version=0, ledger="{}")
    locking = insert.on_conflict_do_update(index_elements=["repository_id"], set_={"version": ledgers.c.version})
    ledger = Ledger.model_validate_json(db.execute(locking.returning(ledgers.c.ledger)).scalar_one())
    if seen is not None and ledger.version != seen:
        return False
    work(ledger)
    ledger.version += 1
    values = {"version": ledger.version, "ledger": ledger.model_dump_json(exclude_defaults=True)}
    db.execute(ledgers.update().where(ledgers.c.repository_id == repository_id).values(values))
    return True


def find(db: sa.Connection, repository_id: int, key: str) -> Operation | None:
    return next(iter(_select(db, repository_id, changes.c.key == key)), None)


def in_state(db: sa.Connection, repository_id: int, *states: State) -> list[Operation]:
    return _select(db, repository_id, changes.c.state.in_(states))


def dropped_with(db: sa.Connection, repository_id: int, branch: str) -> list[Operation]:
    return _select(db, repository_id, (changes.c.state == "dropped") & (changes.c.branch == branch))


def save(db: sa.Connection, repository_id: int, operations: Iterable[Operation]) -> None:
    """An operation keeps its place in the order when it is saved again."""
    for operation in operations:
        values = {
            "state": operation.state,
            "branch": operation.branch,
            "changed_at": time.time(),
            "operation": _OPERATION.dump_json(operation).decode(),
        }
        insert = upsert(db, changes).values(repository_id=repository_id, key=operation.key, **values)
        db.execute(insert.on_conflict_do_update(index_elements=["repository_id", "key"], set_=values))


def requeue(db: sa.Connection, repository_id: int, operations: Iterable[Operation]) -> None:
    save(db, repository_id, (replace(operation, state="queued", branch=None, head=None) for operation in operations))


def forget(db: sa.Connection, repository_id: int, operations: Iterable[Operation]) -> None:
    keys = [operation.key for operation in operations]
    db.execute(changes.delete().where(changes.c.repository_id == repository_id, changes.c.key.in_(keys)))


def prune(db: sa.Connection) -> None:
    for state, seconds in (("merged", KEEP_MERGED_SECONDS), ("dropped", KEEP_DROPPED_SECONDS)):
        db.execute(changes.delete().where(changes.c.state == state, changes.c.changed_at < time.time() - seconds))


def read_closing(db: sa.Connection, repository_id: int, issue: int) -> Closing | None:
    which = (closings.c.repository_id == repository_id, closings.c.issue == issue)
    stored = db.scalar(sa.select(closings.c.closing).where(*which))
    return Closing.model_validate_json(stored) if stored else None


def save_closing(db: sa.Connection, repository_id: int, issue: int, closing: Closing | None) -> None:
    db.execute(closings.delete().where(closings.c.repository_id == repository_id, closings.c.issue == issue))
    if closing:
        db.execute(
            closings.insert().values(repository_id=repository_id, issue=issue, closing=closing.model_dump_json())
        )


def _select(db: sa.Connection, repository_id: int, which: sa.ColumnElement[bool]) -> list[Operation]:
    query = sa.select(changes.c.operation).where(changes.c.repository_id == repository_id, which)
    return [_OPERATION.validate_json(stored) for stored in db.scalars(query.order_by(changes.c.position))]
