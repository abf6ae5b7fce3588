"""Transactions on SQLite or PostgreSQL, off the event loop."""

import asyncio
import sqlite3
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from bot.errors import UserError

P = ParamSpec("P")
T = TypeVar("T")
Work = Callable[[sa.Connection], Any]

THREADS = 8
GROUP_SIZE = 200

_POSTGRESQL = {
    "connect_timeout": 5,
    # A server that vanishes without a word must not hold a thread for the quarter of an hour that TCP would wait.
    "tcp_user_timeout": 10_000,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "keepalives_count": 3,
    # A paused node must not keep its locks.
    "options": "-c idle_in_transaction_session_timeout=10s",
}


def create_engine(address: str, *, durable: bool = True) -> sa.Engine:
    try:
        url = sa.make_url(address)
    except sa.exc.ArgumentError as error:
        raise UserError("DATABASE_URL is not a URL such as postgresql://user:password@host/name") from error
    if url.get_backend_name() in ("postgresql", "postgres"):
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"), pool_size=THREADS, hide_parameters=True, connect_args=_POSTGRESQL
        )
    if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
        raise UserError("DATABASE_URL must name a PostgreSQL database or a SQLite file")
    Path(str(url.database)).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    engine = sa.create_engine(url, pool_size=THREADS, hide_parameters=True, connect_args={"timeout": 30})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=FAST")

    return engine


class Database:
    def __init__(self, address: str) -> None:
        self.engine = create_engine(address)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.fence: Callable[[], Awaitable[None]] | None = None
        self._pool = ThreadPoolExecutor(2 if self.is_sqlite else THREADS, "database")
        self._own_thread = ThreadPoolExecutor(1, "database-writer")  # SQLite's writer, or else the heartbeat's
        self._waiting: SimpleQueue[tuple[Work, Future[Any]]] = SimpleQueue()

    async def read(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work(connection, ...)`, which only reads, beside any writer."""
        return await asyncio.wrap_future(self._pool.submit(self.transact, lambda db: work(db, *args, **kwargs)))

    async def write(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work(connection, ...)` atomically, and return once it is on disk."""
        if self.fence:
            await self.fence()
        if self.is_sqlite:
            return await self._write_in_group(lambda db: work(db, *args, **kwargs))
        return await self.read(work, *args, **kwargs)

    async def write_heartbeat(self, work: Callable[[sa.Connection], T]) -> T:
        """Past the fence, and past the threads that may all be waiting for a paused node's locks."""
        if self.is_sqlite:
            return await self._write_in_group(work)
        return await asyncio.wrap_future(self._own_thread.submit(self.transact, work))

    async def _write_in_group(self, work: Callable[[sa.Connection], T]) -> T:
        result: Future[T] = Future()
        self._waiting.put((work, result))
        self._own_thread.submit(self._commit_group)
        return await asyncio.wrap_future(result)

    def transact(self, work: Callable[[sa.Connection], T]) -> T:
        with self.engine.begin() as connection:
            return work(connection)

    def close(self) -> None:
        self._own_thread.shutdown()
        self._pool.shutdown()
        self.engine.dispose()

    def _commit_group(self) -> None:
        """SQLite has one writer, so everything that waited shares one commit and its disk flush."""
        group = [self._waiting.get() for _ in range(min(self._waiting.qsize(), GROUP_SIZE))]
        group = [(work, result) for work, result in group if result.set_running_or_notify_cancel()]
        if not group:
            return
        try:
            with self.engine.begin() as connection:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                outcomes = [_attempt(connection, work, result) for work, result in group]
        except Exception as error:
            failure = sa.exc.OperationalError(None, None, error) if isinstance(error, sqlite3.Error) else error
            outcomes = [partial(result.set_exception, failure) for _, result in group]
        for deliver in outcomes:
            deliver()


def _attempt(connection: sa.Connection, work: Work, result: Future[Any]) -> Callable[[], None]:
    driver = connection.connection.driver_connection
    assert driver is not None
    driver.execute("SAVEPOINT work")
    try:
        outcome = partial(result.set_result, work(connection))
    except sa.exc.OperationalError:
        raise  # A full disk may have ended the whole transaction.
    except Exception as error:
        driver.execute("ROLLBACK TO work")
        outcome = partial(result.set_exception, error)
    driver.execute("RELEASE work")
    return outcome
