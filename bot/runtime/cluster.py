"""Heartbeats, taking over from a silent node, and stopping if this node was taken over."""

import asyncio
import os
import signal
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bot.runtime.logs import log
from bot.runtime.loops import repeat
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

    @contextmanager
    def ending_if_paused(self) -> Iterator[None]:
        """A pause may fall between the fence and the send. The kernel's alarm ends the process before it goes on."""
        if self._db.is_sqlite or not hasattr(signal, "setitimer"):
            yield
            return

        async def wind_up() -> None:
            signal.setitimer(signal.ITIMER_REAL, self._takeover_seconds - 2 * self.beat_seconds)

        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        winding = repeat(wind_up, self.beat_seconds)
        try:
            yield
        finally:
            winding.cancel()
            signal.setitimer(signal.ITIMER_REAL, 0)

    async def heartbeat(self) -> None:
        async with self._beating:
            await self._beat()

    async def dismiss_silent(self) -> Sequence[str]:
        """The nodes whose work is to be taken over."""
        await self.fence()
        # After a database outage every node looks dead, so the others get time to show that they are not.
        if time.time() - self._steady_since < self._takeover_seconds / 3:
            return ()
        return await self._db.write(nodes.dismiss_silent, self._takeover_seconds)

    async def _beat(self) -> None:
        started = time.time()
        self._in_service = await self._db.write_heartbeat(lambda db: nodes.beat(db, self.id))
        if self.id not in self._in_service:
            log.error("another node took over while this one was silent; exiting, to be started afresh")
            os._exit(TAKEN_OVER_EXIT_CODE)  # An orderly stop would let running jobs write.
        if started > self._safe_until:
            self._steady_since = started
        self._safe_until = started + self._takeover_seconds / 2
