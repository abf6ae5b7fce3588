"""GitHub's record of the webhooks that it sent us."""

from bot.github.api import Api
from bot.github.events import Model, Time


class Delivery(Model):
    id: int
    guid: str  # the same on every attempt
    delivered_at: Time
    status_code: int
    event: str
    action: str | None = None


async def deliveries_since(app: Api, since: float) -> list[Delivery]:
    """Oldest first."""
    found: list[Delivery] = []
    async for page in app.pages("/app/hook/deliveries"):
        found += map(Delivery.model_validate, page)
        if not page or found[-1].delivered_at < since:
            break
    return [delivery for delivery in reversed(found) if delivery.delivered_at >= since]


async def redeliver(app: Api, delivery_id: int) -> None:
    await app.request("POST", f"/app/hook/deliveries/{delivery_id}/attempts")
