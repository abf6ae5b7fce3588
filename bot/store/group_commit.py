"""SQLite has one writer, so all writes that are waiting share one commit and its disk flush.

The statements run on the event loop and only the commit on a thread: each statement on a thread would wait for the GIL,
which takes longer than the statement.
"""

import asyncio
import sqlite3
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from contextvars import Context
from functools import cached_property, partial
from typing import Any, TypeVar

import sqlalchemy as sa

T = TypeVar("T")
Work = Callable[[sa.Connection], Any]

GROUP_SIZE = 200
LOCK_SECONDS = 30


class GroupCommit:
    def __init__(self, engine: sa.Engine, thread: Executor) -> None:
        """The engine must not wait for a lock."""
        self._engine, self._thread = engine, thread
        self._waiting: deque[tuple[Work, asyncio.Future[Any]]] = deque()
        self._writing: asyncio.Task[None] | None = None

    async def write(self, work: Callable[[sa.Connection], T]) -> T:
        result: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append((work, result))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write_all(), context=Context())
        return await result

    async def close(self) -> None:
        if self._writing:
            await self._writing
            self._connection.close()
        self._engine.dispose()

    @cached_property
    def _connection(self) -> sa.Connection:
        return self._engine.connect()

    async def _write_all(self) -> None:
        while self._waiting:
            group = [self._waiting.popleft() for _ in range(min(len(self._waiting), GROUP_SIZE))]
            try:
                outcomes = await self._commit(group)
            except Exception as error:
                failure = sa.exc.OperationalError(None, None, error) if isinstance(error, sqlite3.Error) else error
                outcomes = [partial(result.set_exception, failure) for _, result in group]
            for deliver in outcomes:
                with suppress(asyncio.InvalidStateError):  # Its caller has been cancelled.
                    deliver()

    async def _commit(self, group: list[tuple[Work, asyncio.Future[Any]]]) -> list[Callable[[], None]]:
        driver = self._connection.connection.driver_connection
        assert driver is not None
        with self._connection.begin():
            await _lock(driver)
            outcomes = [self._attempt(driver, work, result) for work, result in group if not result.cancelled()]
            await asyncio.get_running_loop().run_in_executor(self._thread, driver.commit)
        return outcomes

    def _attempt(self, driver: sqlite3.Connection, work: Work, result: asyncio.Future[Any]) -> Callable[[], None]:
        driver.execute("SAVEPOINT work")
        try:
            outcome = partial(result.set_result, work(self._connection))
        except sa.exc.OperationalError:
            raise  # A full disk may have ended the whole transaction.
        except Exception as error:
            driver.execute("ROLLBACK TO work")
            outcome = partial(result.set_exception, error)
        driver.execute("RELEASE work")
        return outcome


async def _lock(driver: sqlite3.Connection) -> None:
    """Another program may be writing to the file."""
    deadline = time.monotonic() + LOCK_SECONDS
    while True:
        try:
            driver.execute("BEGIN IMMEDIATE")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
        await asyncio.sleep(0.01)
