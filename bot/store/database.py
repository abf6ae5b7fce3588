"""Transactions on SQLite or PostgreSQL, off the event loop."""

import asyncio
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


def create_engine(address: str, *, durable: bool = True) -> sa.Engine:
    try:
        url = sa.make_url(address)
    except sa.exc.ArgumentError as error:
        raise UserError("DATABASE_URL is not a URL such as postgresql://user:password@host/name") from error
    if url.get_backend_name() in ("postgresql", "postgres"):
        return sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            pool_size=THREADS,
            hide_parameters=True,
            # A paused node must not keep its locks.
            connect_args={"connect_timeout": 5, "options": "-c idle_in_transaction_session_timeout=15s"},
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
        self._sqlite_writer = ThreadPoolExecutor(1, "database-writer")
        self._waiting: SimpleQueue[tuple[Work, Future[Any]]] = SimpleQueue()

    async def read(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work(connection, ...)`, which only reads, beside any writer."""
        return await asyncio.wrap_future(self._pool.submit(self.transact, lambda db: work(db, *args, **kwargs)))

    async def write(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work(connection, ...)` atomically, and return once it is on disk."""
        if self.fence:
            await self.fence()
        return await self.write_unfenced(work, *args, **kwargs)

    async def write_unfenced(
        self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        if not self.is_sqlite:
            return await self.read(work, *args, **kwargs)
        result: Future[T] = Future()
        self._waiting.put((lambda db: work(db, *args, **kwargs), result))
        self._sqlite_writer.submit(self._commit_group)
        return await asyncio.wrap_future(result)

    def transact(self, work: Callable[[sa.Connection], T]) -> T:
        with self.engine.begin() as connection:
            return work(connection)

    def close(self) -> None:
        self._sqlite_writer.shutdown()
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
            outcomes = [partial(result.set_exception, error) for _, result in group]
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
