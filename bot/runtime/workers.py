"""Many lanes side by side within one workflow, each on one worker at a time."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterable

from bot.runtime.logs import describe, log
from bot.runtime.turns import Turns

# Lanes that start together share commits. But while jobs keep arriving, only one starts in each round of the event
# loop, so that a burst is acknowledged first.
STARTED_TOGETHER = 16
LULL_SECONDS = 0.25


class Workers:
    def __init__(self, run_lane: Callable[[str], Awaitable[None]], count: int) -> None:
        self._run_lane, self._count = run_lane, count
        self._waiting = Turns()
        self._running: dict[str, bool] = {}  # with whether it was woken meanwhile
        self._changed = asyncio.Event()
        self._lull_from = 0.0
        self._is_serving = self._is_stopping = False

    @property
    def needs_serving(self) -> bool:
        return bool(self._waiting) and not self._is_serving

    def wake(self, lanes: Iterable[str]) -> None:
        for lane in lanes:
            if lane in self._running:
                self._running[lane] = True
            else:
                self._waiting.add([lane])
                self._lull_from = time.monotonic() + LULL_SECONDS
        self._changed.set()

    def stop(self) -> None:
        self._is_stopping = True
        self._changed.set()

    async def serve(self) -> None:
        """Until it is stopped, and the running lanes have ended."""
        self._is_serving = True
        try:
            async with asyncio.TaskGroup() as group:
                while not self._is_stopping:
                    self._changed.clear()
                    most = STARTED_TOGETHER if time.monotonic() > self._lull_from else 1
                    lanes = self._waiting.take(min(most, self._count - len(self._running)))
                    for lane in lanes:
                        self._running[lane] = False
                        group.create_task(self._work(lane))
                    await (asyncio.sleep(0) if lanes else self._changed.wait())
        finally:
            self._is_serving = False

    async def _work(self, lane: str) -> None:
        try:
            await self._run_lane(lane)
        except Exception as error:  # It must not end the others. The sweep wakes this lane again.
            log.error("a lane failed", error=describe(error))
        finally:
            self.wake([lane] if self._running.pop(lane) else [])
