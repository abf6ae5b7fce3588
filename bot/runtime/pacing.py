"""Keeping each installation's writes within GitHub's limits on creating content."""

import asyncio

from bot.errors import Later
from bot.github.api import Pace
from bot.settings import Settings
from bot.store import buckets
from bot.store.buckets import Limit
from bot.store.database import Database

PATIENCE_SECONDS = 2
RESERVED_FOR_URGENT = 0.25


def pace_writes(db: Database, settings: Settings, installation_id: int) -> Pace:
    limits = (Limit.within(settings.writes_per_minute, 60, 0.25), Limit.within(settings.writes_per_hour, 3600, 0.2))

    async def pace(urgent: bool) -> None:
        reserve = 0 if urgent else RESERVED_FOR_URGENT
        wait = await db.write(buckets.take, installation_id, "writes", limits, PATIENCE_SECONDS, reserve)
        if wait > PATIENCE_SECONDS:
            raise Later(wait, "pacing writes")
        if wait:
            await asyncio.sleep(wait)
        if db.fence:
            await db.fence()

    return pace
