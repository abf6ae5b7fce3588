"""GitHub's record of the webhooks that it sent us."""

from collections.abc import AsyncIterator

from bot.github.api import Api
from bot.github.events import Model, Time


class Delivery(Model):
    id: int
    guid: str  # the same on every attempt
    delivered_at: Time
    redelivery: bool = False
    status_code: int
    event: str
    action: str | None = None


async def deliveries_since(app: Api, since: float) -> AsyncIterator[Delivery]:
    """Newest first."""
    async for page in app.pages("/app/hook/deliveries"):
        deliveries = list(map(Delivery.model_validate, page))
        for delivery in deliveries:
            if delivery.delivered_at >= since:
                yield delivery
        if not deliveries or deliveries[-1].delivered_at < since:
            return


async def redeliver(app: Api, delivery_id: int) -> None:
    await app.request("POST", f"/app/hook/deliveries/{delivery_id}/attempts")
