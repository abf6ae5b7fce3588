"""The operator starts the server, and hears of a mistake in the trackers' settings before any issue needs them."""

from bot.runtime.context import Services
from bot.runtime.logs import log
from bot.runtime.registry import on_node
from bot.trackers.lookup import tracker_settings


@on_node
async def check_trackers(services: Services) -> None:
    for name, binding in tracker_settings().trackers.items():
        if not binding.repositories:
            log.warning("a tracker is bound to no repository", setting=f"TRACKERS__{name.upper()}__REPOSITORIES")
