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
    app, since = services.github.api, await services.db.read(missed.read_until)
    try:
        deliveries = await deliveries_since(app, since - OVERLAP_SECONDS)
    except NotFound:  # The App has no webhook of its own.
        return
    answered = {each.guid for each in deliveries if 200 <= each.status_code < 300 or each.status_code in HOPELESS}
    failed = {
        each.guid: each.id
        for each in deliveries
        if each.guid not in answered and is_handled(each.event, each.action or "")
    }
    await services.db.write(missed.note, failed, answered, max([since, *(each.delivered_at for each in deliveries)]))
    failures_in_a_row = 0
    for row in await services.db.read(missed.due):
        log.info("asking for a missed delivery", missed=row.guid)
        try:
            await redeliver(app, row.delivery_id)
            failures_in_a_row = 0
        except Unavailable:  # One failure must not hold back the rest.
            failures_in_a_row += 1
            if failures_in_a_row == FAILURES_IN_AN_OUTAGE:
                raise
        except GitHubError as error:
            if error.status not in (400, 404, 422):  # Those mean that this one is too old.
                raise
        await services.db.write(missed.count_attempt, row)


@on_job(REMOVE_TWINS)
async def look_for_twins(ctx: Context, payload: dict[str, Any]) -> None:
    await remove_twins(ctx, payload["issue"], payload["key"], payload["since"])


@every(3600)
async def prune(services: Services) -> None:
    while await services.db.write(pruning.prune):
        pass
