"""Keeping this node's indexes fresh, one build at a time. None of it is durable: a lost build is asked for again."""

import asyncio
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

from cachetools import LRUCache, TTLCache
from pydantic import Field

from bot.codebase.cache import IndexCache
from bot.codebase.fetching import fetch_and_index
from bot.config.repository import parse_config
from bot.errors import Later
from bot.github.api import RepoApi
from bot.github.code import head_commit
from bot.runtime.context import Services
from bot.runtime.logs import describe, log
from bot.settings import Environment, from_environment
from bot.store import repositories

MAX_REPOSITORIES = 20_000
BUILD_SECONDS = 600
RETRY_SECONDS = 600
SWEEP_SECONDS = 600
RECHECK_SECONDS = 3600  # A push is handled by one node. The others find out by asking, when they use the index.
MAX_AGE_SECONDS = 7 * 86_400  # Commits stop being recent even if nothing is pushed.
TOO_LARGE_SECONDS = 7 * 86_400


class IndexSettings(Environment):
    index_delay_seconds: float = Field(60, ge=0)
    index_cache_megabytes: float = Field(1024, gt=0)


class Indexer:
    def __init__(self, folder: Path, settings: IndexSettings) -> None:
        self.cache = IndexCache(folder, int(settings.index_cache_megabytes * 2**20))
        self._delay = settings.index_delay_seconds
        self._due: dict[int, float] = {}
        self._asked = asyncio.Event()
        self._building: int | None = None
        self._trusted_until: LRUCache[int, float] = LRUCache(MAX_REPOSITORIES)
        self._build_seconds: LRUCache[int, float] = LRUCache(MAX_REPOSITORIES)
        self._too_large: TTLCache[int, bool] = TTLCache(MAX_REPOSITORIES, TOO_LARGE_SECONDS)

    def ask(self, repository_id: int, after: float = 0) -> None:
        """Asking again while it waits changes nothing, so a run of pushes costs one build. Slow builds wait longer."""
        if repository_id not in self._due and len(self._due) < MAX_REPOSITORIES:
            wait = self._delay * (1 + self._build_seconds.get(repository_id, 0) / 3)
            self._due[repository_id] = time.monotonic() + max(wait, after)
            self._asked.set()

    def note_use(self, repository_id: int, *, found: bool) -> None:
        if self._trusted_until.get(repository_id, 0) < time.monotonic():
            self.ask(repository_id)
        elif not found and self._building != repository_id:
            self.ask(repository_id, after=self._delay * 10)  # Evicted, deleted, or the last build failed.

    def note_push(self, repository_id: int) -> None:
        if repository_id in self._trusted_until or self.cache.path(repository_id).exists():
            self.ask(repository_id)

    def erase(self, repository_id: int) -> None:
        self._due.pop(repository_id, None)
        self._trusted_until.pop(repository_id, None)
        self.cache.erase(repository_id)

    async def run(self, services: Services) -> None:
        sweep_at = 0.0
        while True:
            self._asked.clear()
            now, first = time.monotonic(), min(self._due, key=self._due.__getitem__, default=None)
            try:
                if sweep_at <= now:
                    sweep_at = now + SWEEP_SECONDS
                    await self._sweep(services)
                elif first is not None and self._due[first] <= now:
                    del self._due[first]
                    await self._refresh(services, first)
                else:
                    with suppress(TimeoutError):
                        # Python 3.11's wait_for loses a cancellation that comes with the event, and we never stop.
                        async with asyncio.timeout(min([sweep_at, *self._due.values()]) - now):
                            await self._asked.wait()
            except Exception as error:
                log.warning("indexing failed", repository=first, error=describe(error))

    async def _sweep(self, services: Services) -> None:
        """An uninstall, too, is handled by one node only."""
        self.cache.close()
        for name in filter(str.isdecimal, self.cache.names()):
            if await self._github(services, int(name)) is None:
                self.erase(int(name))

    async def _refresh(self, services: Services, repository_id: int) -> None:
        if (github := await self._github(services, repository_id)) is None:
            self.erase(repository_id)
            return
        self._building, self._trusted_until[repository_id] = repository_id, time.monotonic() + RETRY_SECONDS
        try:
            async with asyncio.timeout(BUILD_SECONDS):
                await self._build(github, repository_id)
        except Later as later:
            self.ask(repository_id, after=later.seconds)
        finally:
            self._building = None
            if repository_id not in self._trusted_until:  # erased meanwhile
                self.cache.erase(repository_id)

    async def _build(self, github: RepoApi, repository_id: int) -> None:
        started, commit = time.monotonic(), await head_commit(github)
        remaining, limit = github.api.budget.get("core", (1, 1))
        if commit and not self.cache.is_current(repository_id, commit, MAX_AGE_SECONDS):
            if remaining < limit / 2:
                raise Later(RECHECK_SECONDS, "the other half of the rate limit is for people")
            self.cache.prepare()
            was_too_large = repository_id in self._too_large
            paths_only = await fetch_and_index(github, commit, self.cache.path(repository_id), paths_only=was_too_large)
            if paths_only and not was_too_large:
                self._too_large[repository_id] = True
            seconds = self._build_seconds[repository_id] = time.monotonic() - started
            await asyncio.to_thread(self.cache.trim)
            log.info("indexed", repository=repository_id, paths_only=paths_only, seconds=round(seconds, 1))
        if repository_id in self._trusted_until:
            self._trusted_until[repository_id] = time.monotonic() + RECHECK_SECONDS

    @staticmethod
    async def _github(services: Services, repository_id: int) -> RepoApi | None:
        """None if the repository should have no index."""
        repo = await services.db.read(repositories.get, repository_id)
        if repo is None or repo.archived or not parse_config(repo.config_text or "").features.repository_context:
            return None
        return RepoApi(services.github.installation(repo.installation_id), repo.full_name)


def indexer_of(services: Services) -> Indexer:
    return _indexer(services.settings.data_dir)


@cache
def _indexer(data_dir: Path) -> Indexer:
    return Indexer(data_dir.absolute() / "indexes", from_environment(IndexSettings))
