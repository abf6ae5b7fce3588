"""Someone installs, suspends or removes the App."""

import time

import sqlalchemy as sa

from bot.github.events import InstallationEvent, RepositoryEvent, RepositoryFacts
from bot.runtime import registry
from bot.runtime.context import Context, Services
from bot.runtime.registry import every, on_event, on_installation
from bot.runtime.repositories import remember
from bot.runtime.runner import TIME_LIMIT_SECONDS
from bot.store import jobs, repositories
from bot.store.erase import erase, erase_rows, erased_since, thin_out


@on_installation("installation", "created")
@on_installation("installation_repositories", "added")
async def welcome(services: Services, event: InstallationEvent) -> None:
    assert event.installation is not None
    added = {repository.id for repository in (*event.repositories, *event.repositories_added)}
    async for page in services.github.installation(event.installation.id).pages("/installation/repositories"):
        for facts in map(RepositoryFacts.model_validate, page["repositories"]):
            if facts.id in added or event.action == "created":
                await remember(services, event.installation.id, facts)


@on_installation("installation", "unsuspend", "new_permissions_accepted")
async def resume(services: Services, event: InstallationEvent) -> None:
    assert event.installation is not None
    services.github.installations.pop(event.installation.id, None)  # Its token has the old permissions.
    await services.db.write(jobs.resume, jobs.jobs.c.installation_id == event.installation.id)


@on_installation("installation", "deleted")
async def erase_installation(services: Services, event: InstallationEvent) -> None:
    assert event.installation is not None
    for repo in await services.db.read(repositories.of_installation, event.installation.id):
        await _erase_repository(services, repo.id)
    await services.db.write(erase, "installation_id", event.installation.id)
    services.github.installations.pop(event.installation.id, None)


@on_installation("installation_repositories", "removed")
async def erase_removed(services: Services, event: InstallationEvent) -> None:
    assert event.installation is not None
    for removed in event.repositories_removed:
        known = await services.db.read(repositories.get, removed.id)
        if known is None or known.installation_id == event.installation.id:  # It may have a new owner by now.
            await _erase_repository(services, removed.id)


@on_event("repository", "deleted")
async def erase_deleted(ctx: Context, event: RepositoryEvent) -> None:
    await _erase_repository(ctx.services, ctx.repo.id)


@every(60)
async def erase_stragglers(services: Services) -> None:
    """A job that was running during an erasure may have stored something afterwards."""
    since = time.time() - 2 * TIME_LIMIT_SECONDS
    for installation_id in await services.db.read(erased_since, "installation_id", since):
        for repo in await services.db.read(repositories.of_installation, installation_id):
            await _erase_repository(services, repo.id)
        await services.db.write(erase_rows, "installation_id", installation_id)
    for repository_id in await services.db.read(erased_since, "repository_id", since):
        await services.db.write(_erase_unless_back, repository_id)


def _erase_unless_back(db: sa.Connection, repository_id: int) -> None:
    if repositories.get(db, repository_id) is None:
        erase_rows(db, "repository_id", repository_id, keep_jobs=True)


async def _erase_repository(services: Services, repository_id: int) -> None:
    for eraser in registry.erasers:
        await eraser(services, repository_id)
    while await services.db.write(thin_out, repository_id):
        pass
    await services.db.write(erase, "repository_id", repository_id)
