"""What nobody asks for: fetching missed deliveries, removing twins, and pruning."""

from typing import Any

from bot.github.deliveries import deliveries_since, redeliver
from bot.github.errors import GitHubError, NotFound, Unavailable
from bot.runtime.context import Context, Services
from bot.runtime.logs import log
from bot.runtime.posting import REMOVE_TWINS, remove_twins
from bot.runtime.registry import every, is_handled, on_job
from bot.store import missed, pruning

# GitHub lists a delivery only once it has ended, up to its timeout after it began.
OVERLAP_SECONDS = 60
HOPELESS = (400, 413)
FAILURES_IN_AN_OUTAGE = 5


@every(60)
async def recover_deliveries(services: Services) -> None:
    try:
        await _note_missed(services)
    except NotFound:  # The App has no webhook of its own.
        return
    failures_in_a_row = 0
    for row in await services.db.read(missed.due):
        log.info("asking for a missed delivery", missed=row.guid)
        try:
            await redeliver(services.github.api, row.delivery_id)
            failures_in_a_row = 0
        except Unavailable:  # One failure must not hold back the rest.
            failures_in_a_row += 1
            if failures_in_a_row == FAILURES_IN_AN_OUTAGE:
                raise
        except GitHubError as error:
            if error.status not in (400, 404, 422):  # Those mean that this one is too old.
                raise
        await services.db.write(missed.count_attempt, row)


async def _note_missed(services: Services) -> None:
    """Only failures and redeliveries are kept: after a busy minute or a long stop, the whole list is large."""
    since = until = await services.db.read(missed.read_until)
    failed: dict[str, int] = {}
    made_good: set[str] = set()
    async for each in deliveries_since(services.github.api, since - OVERLAP_SECONDS):
        until = max(until, each.delivered_at)
        if 200 <= each.status_code < 300 or each.status_code in HOPELESS:
            failed.pop(each.guid, None)
            if each.redelivery:
                made_good.add(each.guid)
        elif each.guid not in made_good and is_handled(each.event, each.action or ""):
            failed.setdefault(each.guid, each.id)
    await services.db.write(missed.note, failed, made_good, until)


@on_job(REMOVE_TWINS)
async def look_for_twins(ctx: Context, payload: dict[str, Any]) -> None:
    await remove_twins(ctx, payload["issue"], payload["key"], payload["since"])


@every(3600)
async def prune(services: Services) -> None:
    while await services.db.write(pruning.prune):
        pass
