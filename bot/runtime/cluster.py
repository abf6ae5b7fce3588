"""Heartbeats, taking over from a silent node, and stopping if this node was taken over."""

import asyncio
import os
import time
import uuid
from collections.abc import Awaitable, Callable, Sequence

from bot.runtime.logs import log
from bot.store import nodes
from bot.store.database import Database

TAKEN_OVER_EXIT_CODE = 75


class Node:
    def __init__(self, db: Database, takeover_seconds: float) -> None:
        # SQLite has one process, and under the same name it recovers its own work at once.
        self.id = "only" if db.is_sqlite else uuid.uuid4().hex
        self.beat_seconds = takeover_seconds / 10
        self._db, self._takeover_seconds = db, takeover_seconds
        self._in_service: Sequence[str] = (self.id,)
        self._safe_until = self._steady_since = 0.0
        self._beating = asyncio.Lock()

    async def join(self) -> None:
        await self._db.write(nodes.join, self.id)
        await self.fence()

    async def leave(self) -> None:
        await self._db.write(nodes.dismiss, self.id)

    def serves(self, installation_id: int) -> bool:
        """Whether it falls to this node to poll for that installation."""
        return self._in_service[installation_id % len(self._in_service)] == self.id

    async def fence(self) -> None:
        """Called before every write: after a pause, the work may be another node's by now."""
        if time.time() > self._safe_until:
            async with self._beating:
                if time.time() > self._safe_until:
                    await self._beat()

    async def keep_watch(self, take_over: Callable[[list[str]], Awaitable[None]]) -> None:
        async with self._beating:
            await self._beat()
        # After a database outage every node looks dead, so the others get time to show that they are not.
        is_steady = time.time() - self._steady_since > self._takeover_seconds / 3
        if is_steady and (gone := await self._db.write(nodes.dismiss_silent, self._takeover_seconds)):
            await take_over(list(gone))

    async def _beat(self) -> None:
        started = time.time()
        self._in_service = await self._db.write_unfenced(nodes.beat, self.id)
        if self.id not in self._in_service:
            log.error("another node took over while this one was silent; exiting, to be started afresh")
            os._exit(TAKEN_OVER_EXIT_CODE)  # An orderly stop would let running jobs write.
        if started > self._safe_until:
            self._steady_since = started
        self._safe_until = started + self._takeover_seconds / 2
