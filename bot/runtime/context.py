"""What a handler is given."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any

from cachetools import TTLCache

from bot.config.repository import RepoConfig
from bot.github.api import RepoApi
from bot.github.app import GitHubApp
from bot.github.events import Issue, User
from bot.github.people import fetch_role
from bot.roles import Role
from bot.settings import Settings
from bot.store.database import Database
from bot.store.jobs import Job, follow_up
from bot.store.repositories import Repository

ROLE_SECONDS = 30
ORIGIN = "_origin"  # in a follow-up's payload


@dataclass
class Services:
    settings: Settings
    db: Database
    github: GitHubApp
    enqueue: Callable[[Job], Awaitable[None]]
    roles: TTLCache[tuple[int, str], Role] = field(default_factory=lambda: TTLCache(10_000, ROLE_SECONDS))


@dataclass(frozen=True)
class Context:
    """One job in one repository."""

    services: Services
    job: Job
    repo: Repository
    config: RepoConfig
    github: RepoApi
    origin: dict[str, int] | None = None  # the issue and comment_id of the command that this work is for

    @property
    def db(self) -> Database:
        return self.services.db

    async def role(self, user: User, issue: Issue | None = None) -> Role:
        if user.is_bot:
            return Role.TRIAGE if self.config.trusts(user.login) else Role.ANYONE
        key = (self.repo.id, user.login.casefold())
        if (role := self.services.roles.get(key)) is None:
            role = self.services.roles[key] = await fetch_role(self.github, user.login)
        is_author = issue is not None and issue.user.login.casefold() == user.login.casefold()
        return max(role, Role.AUTHOR) if is_author else role

    def follow_up(self, kind: str, payload: dict[str, Any] | None = None, **where: Any) -> Job:
        # Work in an issue's lane or the task lane is part of a command. Indexing and learning are not.
        if self.origin and (where.get("issue") or str(where.get("lane")).startswith(f"{self.repo.id}:")):
            payload = (payload or {}) | {ORIGIN: self.origin}
        return follow_up(kind, self.repo.installation_id, self.repo.id, payload, **where)

    async def schedule(self, kind: str, payload: dict[str, Any] | None = None, **where: Any) -> None:
        """Store work for later. `where` is as for `jobs.follow_up`."""
        await self.services.enqueue(self.follow_up(kind, payload, **where))
