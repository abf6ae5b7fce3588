"""Someone installs, suspends or removes the App."""

from bot.github.events import InstallationEvent, RepositoryEvent, RepositoryFacts
from bot.runtime import registry
from bot.runtime.context import Context, Services
from bot.runtime.registry import on_event, on_installation
from bot.runtime.repositories import remember
from bot.store import jobs, repositories
from bot.store.erase import erase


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
    for repository in event.repositories_removed:
        await _erase_repository(services, repository.id)


@on_event("repository", "deleted")
async def erase_deleted(ctx: Context, event: RepositoryEvent) -> None:
    await _erase_repository(ctx.services, ctx.repo.id)


async def _erase_repository(services: Services, repository_id: int) -> None:
    for eraser in registry.erasers:
        await eraser(services, repository_id)
    await services.db.write(erase, "repository_id", repository_id)
