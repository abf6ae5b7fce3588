"""What grows with the number of events and of installations."""

import time
from collections.abc import Iterator

import psutil

from benchmarks.speed.runs import serving, staged
from benchmarks.speed.stage import Texts
from bot.sandbox.process import UNPACED

FILES = {"README.md": "# Shop\n"}
# Each code index is built in a process of its own, and none is kept in the server's memory.
SETTINGS = UNPACED | {"INDEX_DELAY_SECONDS": "86400"}


def memory(texts: Texts, events: int, repositories: int, installations: int) -> Iterator[tuple[int, int, int]]:
    """Ten times: the issues so far, the server's peak memory since the last time, and its heap now.

    The system may drop mapped files from memory at any time, which could hide growth. It cannot drop the heap.
    """
    with staged(texts, repositories, installations, FILES) as (stage, folder):
        stage.github.limits.lift()
        with serving(stage, folder, SETTINGS):
            for tenth in range(1, 11):
                stage.peak_bytes = 0
                for _ in range(5):
                    stage.burst(events // 50)
                    stage.github.webhooks.deliveries.clear()
                now = psutil.Process(stage.servers[0].process.pid).memory_info()
                yield events * tenth // 10, stage.peak_bytes, now.rss - getattr(now, "shared", 0)


def idle(texts: Texts, installations: int, proposals: int) -> tuple[float, float, int]:
    """Polls a second, the share of a core that they take, and memory, when each installation has open proposals."""
    with staged(texts, installations, installations, FILES) as (stage, folder):
        stage.github.limits.lift()
        with serving(stage, folder, SETTINGS):
            for _ in range(proposals - 1):
                stage.burst(installations)
            stage.github.calls.clear()
            cpu, started = stage.cpu_seconds(), time.monotonic()
            time.sleep(16)
            seconds = time.monotonic() - started
            polls = sum(call.route == "/graphql" for call in stage.github.calls)
            return polls / seconds, (stage.cpu_seconds() - cpu) / seconds, stage.resident_bytes()
