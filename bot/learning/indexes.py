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
CACHE_BYTES = 5 << 20
LARGEST_CHARGE = 3 << 20  # so that the largest index, several times this, stays cached beside small ones
MOST_CHANGES = 50  # Catching up with more would hold up the event loop.


@dataclass(slots=True)
class Copy:
    index: Index
    best_scores: dict[int, float]  # of the newest issues, by number
    state: similar.IndexState

    def size(self) -> int:
        return min(self.index.nbytes + 100 * len(self.best_scores) + 5000, LARGEST_CHARGE)


_copies: LRUCache[int, Copy] = LRUCache(CACHE_BYTES, Copy.size)
_turns: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def consult(ctx: Context, ask: Callable[[sa.Connection, Copy], T]) -> T:
    """An index is loaded on a database thread, so that a large one never stalls the event loop."""
    async with _turns.setdefault(ctx.repo.id, asyncio.Lock()):
        # Out of the cache while in use: if this job is cancelled, its thread may still be changing the copy.
        copy = _copies.pop(ctx.repo.id, None)
        is_first_use = copy is None
        if copy is None or not await ctx.db.look_up(catch_up, ctx.repo.id, copy):
            del copy  # Free it before its successor is built.
            copy = await ctx.db.read(load_copy, ctx.repo.id)
        answer = await ctx.db.look_up(ask, copy)
        _copies[ctx.repo.id] = copy
    if is_first_use and copy.state.fill_pages == 0:  # Duplicates were switched off when the App was installed.
        await ctx.schedule(FILL, lane=FILL, delay=2)
    return answer


def forget(repository_id: int) -> None:
    _copies.pop(repository_id, None)


def load_copy(db: sa.Connection, repository_id: int) -> Copy:
    state = similar.state(db, repository_id)
    index = Index.of(similar.newest(db, repository_id, MOST_ISSUES))
    return Copy(index, similar.best_scores(db, repository_id, MEMORY), state)


def catch_up(db: sa.Connection, repository_id: int, copy: Copy) -> bool:
    """False if it must be loaded anew."""
    state = similar.state(db, repository_id)
    if copy.state.created_at != state.created_at or len(copy.index) >= MOST_ISSUES * 1.1:
        return False
    is_behind = copy.state.revision < state.revision
    changes = similar.changes(db, repository_id, copy.state.revision, MOST_CHANGES) if is_behind else []
    if len(changes) == MOST_CHANGES:
        return False
    for number, terms, best_score in changes:
        copy.index.put(number, np.frombuffer(terms, np.uint64))
        if best_score is not None:
            copy.best_scores[number] = best_score
        if len(copy.best_scores) > MEMORY:
            del copy.best_scores[min(copy.best_scores)]
    copy.state = state
    return True
