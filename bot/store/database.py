"""Transactions on SQLite or PostgreSQL."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa

from bot.errors import UserError
from bot.store.group_commit import LOCK_SECONDS, GroupCommit, Work

P = ParamSpec("P")
T = TypeVar("T")

THREADS = 8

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


def create_engine(address: str, *, durable: bool = True, lock_seconds: float = LOCK_SECONDS) -> sa.Engine:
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
    engine = sa.create_engine(url, pool_size=THREADS, hide_parameters=True, connect_args={"timeout": lock_seconds})

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA cache_size=-400")  # KB for each connection. The system's cache holds the rest.
        connection.execute("PRAGMA secure_delete=FAST")

    return engine


class Database:
    def __init__(self, address: str) -> None:
        self.engine = create_engine(address)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.fence: Callable[[], Awaitable[None]] | None = None
        self._pool = ThreadPoolExecutor(2 if self.is_sqlite else THREADS, "database")
        self._own_thread = ThreadPoolExecutor(1, "database-writer")  # for SQLite's commits, or else for heartbeats
        self._group = GroupCommit(create_engine(address, lock_seconds=0), self._own_thread) if self.is_sqlite else None
        self._autocommit = self.engine.execution_options(isolation_level="AUTOCOMMIT")
        self._on_the_loop: sa.Connection | None = None

    async def read(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work(connection, ...)`, which only reads, beside any writer."""
        return await _on(self._pool, self.transact, lambda db: work(db, *args, **kwargs))

    async def look_up(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`read` for a few rows by an index. SQLite has them sooner than a thread could be asked."""
        if not self.is_sqlite:
            return await _on(self._pool, self._without_transaction, lambda db: work(db, *args, **kwargs))
        self._on_the_loop = self._on_the_loop or self.engine.connect()
        return work(self._on_the_loop, *args, **kwargs)

    async def write(self, work: Callable[Concatenate[sa.Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run `work(connection, ...)` atomically, and return once it is on disk."""
        if self.fence:
            await self.fence()
        if self._group:
            return await self._group.write(lambda db: work(db, *args, **kwargs))
        return await self.read(work, *args, **kwargs)

    async def write_heartbeat(self, work: Callable[[sa.Connection], T]) -> T:
        """Past the fence, and past the threads that may all be waiting for a paused node's locks."""
        return await (self._group.write(work) if self._group else _on(self._own_thread, self.transact, work))

    def transact(self, work: Callable[[sa.Connection], T]) -> T:
        with self.engine.begin() as connection:
            return work(connection)

    def _without_transaction(self, work: Callable[[sa.Connection], T]) -> T:
        with self._autocommit.connect() as connection:
            return work(connection)

    async def close(self) -> None:
        if self._group:
            await self._group.close()
        if self._on_the_loop:
            self._on_the_loop.close()
        self._own_thread.shutdown()
        self._pool.shutdown()
        self.engine.dispose()


async def _on(threads: Executor, run: Callable[[Work], Any], work: Callable[[sa.Connection], T]) -> T:
    result: T = await asyncio.get_running_loop().run_in_executor(threads, run, work)
    return result
