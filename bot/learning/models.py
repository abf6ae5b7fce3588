"""Training a repository's models in a child process, and keeping the busiest ones at hand."""

import asyncio
import json
import os
import sys
import time
from dataclasses import dataclass
from typing import Any, Generic

import orjson
from cachetools import LRUCache

from bot.learn.packing import Model, unpack
from bot.runtime.context import Context
from bot.store import learning
from bot.store.learning import Kind

RECHECK_SECONDS = 10  # how long another node's training can go unnoticed
STALE_SECONDS = 24 * 3600
CACHE_BYTES = 6 << 20


@dataclass(frozen=True, slots=True)
class Learned(Generic[Model]):
    model: Model | None
    report: dict[str, Any]
    trained_at: float  # zero if it never was
    checked_at: float
    size: int

    @property
    def is_stale(self) -> bool:
        return self.trained_at < time.time() - STALE_SECONDS


class Models(Generic[Model]):
    def __init__(self, kind: Kind, model_type: type[Model]) -> None:
        self._kind: Kind = kind
        self._type: type[Model] = model_type
        self._cache: LRUCache[int, Learned[Model]] = LRUCache(CACHE_BYTES, lambda one: min(one.size, CACHE_BYTES))

    async def of(self, ctx: Context) -> Learned[Model]:
        known, now = self._cache.get(ctx.repo.id), time.time()
        if known and known.checked_at > now - RECHECK_SECONDS:
            return known
        stored = await ctx.db.look_up(learning.load_model, ctx.repo.id, self._kind, known.trained_at if known else 0)
        learned: Learned[Model]
        if stored is None:
            learned = Learned(None, {}, 0, now, 1000)
        elif known and known.trained_at == stored.trained_at:
            learned = Learned(known.model, known.report, known.trained_at, now, known.size)
        else:
            model = unpack(self._type, stored.model) if stored.model else None
            learned = Learned(model, stored.report, stored.trained_at, now, 20_000 + len(stored.model or b""))
        self._cache[ctx.repo.id] = learned
        return learned

    async def train(self, ctx: Context, job: dict[str, Any]) -> None:
        report, _, model = (await _run_trainer(self._kind, job)).partition(b"\n")
        await self.store(ctx, json.loads(report), model or None)

    async def store(self, ctx: Context, report: dict[str, Any], model: bytes | None = None) -> None:
        await ctx.db.write(learning.save_model, ctx.repo.id, self._kind, report, model)
        self.forget(ctx.repo.id)

    def forget(self, repository_id: int) -> None:
        self._cache.pop(repository_id, None)


async def _run_trainer(kind: Kind, job: dict[str, Any]) -> bytes:
    # It works on strangers' text, so it gets none of our secrets.
    environment = {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", "bot.learning.trainer", kind, stdin=pipe, stdout=pipe, stderr=pipe, env=environment
    )
    try:
        output, errors = await child.communicate(orjson.dumps(job))
    finally:
        if child.returncode is None:
            child.kill()
            await child.wait()
    if child.returncode:
        last_line = errors.decode(errors="replace").strip().rpartition("\n")[2]
        raise RuntimeError(f"training ended with status {child.returncode}: {last_line.partition(':')[0]}")
    return output
