"""Someone installs the App, pushes or uninstalls, and the index of their code follows."""

from typing import Any

from bot.codebase.indexer import indexer_of
from bot.github.events import PushEvent
from bot.runtime.context import Context, Services
from bot.runtime.registry import on_erase, on_event, on_job, on_node


@on_node
async def keep_indexes(services: Services) -> None:
    await indexer_of(services).run(services)


@on_job("index-code", for_new_repositories=True)
async def index_new_repository(ctx: Context, payload: dict[str, Any]) -> None:
    indexer_of(ctx.services).note_use(ctx.repo.id, found=True)


@on_event("push")
async def refresh_index(ctx: Context, event: PushEvent) -> None:
    if event.is_to_default_branch:
        indexer_of(ctx.services).note_push(ctx.repo.id)


@on_erase
async def erase_index(services: Services, repository_id: int) -> None:
    indexer_of(services).erase(repository_id)
