"""This node's copies of the duplicate indexes, brought up to date from the database at every use."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from weakref import WeakValueDictionary

import numpy as np
import sqlalchemy as sa
from cachetools import LRUCache

from bot.runtime.context import Context
from bot.similar.index import Index
from bot.similar.likely import MEMORY
from bot.store import similar

T = TypeVar("T")

FILL = "fill-issue-index"
MOST_ISSUES = 50_000
CACHE_BYTES = 16 << 20
LARGEST_CHARGE = 12 << 20  # so that the largest index, about twice this, stays cached beside small ones
MOST_CHANGES = 200  # Beyond this, building anew is quicker than catching up.


@dataclass(slots=True)
class Copy:
    index: Index
    best_scores: dict[int, float]  # of the newest issues, by number
    state: similar.IndexState

    def size(self) -> int:
        return min(self.index.nbytes + 100 * len(self.best_scores) + 2000, LARGEST_CHARGE)


_copies: LRUCache[int, Copy] = LRUCache(CACHE_BYTES, Copy.size)
_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def consult(ctx: Context, ask: Callable[[sa.Connection, Copy], T]) -> T:
    """Run `ask` on a database thread, so that loading a large index never stalls the event loop."""
    async with _turns.setdefault(ctx.repo.id, asyncio.Lock()):
        # Out of the cache while in use: if this job is cancelled, its thread may still be changing the copy.
        known = _copies.pop(ctx.repo.id, None)

        def work(db: sa.Connection) -> tuple[Copy, T]:
            copy = up_to_date(db, ctx.repo.id, known)
            return copy, ask(db, copy)

        copy, answer = await ctx.db.read(work)
        _copies[ctx.repo.id] = copy
    if known is None and copy.state.fill_pages == 0:  # Duplicates were switched off when the App was installed.
        await ctx.schedule(FILL, lane=FILL, delay=2)
    return answer


def forget(repository_id: int) -> None:
    _copies.pop(repository_id, None)


def up_to_date(db: sa.Connection, repository_id: int, known: Copy | None) -> Copy:
    state = similar.state(db, repository_id)
    if known and known.state.created_at == state.created_at and len(known.index) < MOST_ISSUES * 1.1:
        is_behind = known.state.revision < state.revision
        changes = similar.changes(db, repository_id, known.state.revision, MOST_CHANGES) if is_behind else []
        if len(changes) < MOST_CHANGES:
            for number, terms, best_score in changes:
                known.index.put(number, np.frombuffer(terms, np.uint64))
                if best_score is not None:
                    known.best_scores[number] = best_score
                if len(known.best_scores) > MEMORY:
                    del known.best_scores[min(known.best_scores)]
            known.state = state
            return known
    if known:
        known.index = Index()  # Free it before its successor is built.
    index = Index.of(similar.newest(db, repository_id, MOST_ISSUES))
    return Copy(index, similar.best_scores(db, repository_id, MEMORY), state)
