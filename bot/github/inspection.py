"""Asking GitHub how the App is set up."""

import hmac
import time
import uuid
from email.utils import parsedate_to_datetime

import httpx

from bot.github.api import Api, segments
from bot.github.deliveries import Delivery
from bot.github.errors import Unavailable
from bot.github.events import Author, Identified, Time


class Grant(Identified):
    html_url: str
    permissions: dict[str, str]
    events: list[str]


class Registration(Grant):
    name: str
    slug: str
    owner: Author


class Installation(Grant):
    account: Author
    suspended_at: Time | None = None


async def registration(app: Api) -> Registration:
    return Registration.model_validate(await app.get("/app"))


async def installations(app: Api) -> list[Installation]:
    return [Installation.model_validate(each) async for page in app.pages("/app/installations") for each in page]


async def installation_on(app: Api, full_name: str) -> Installation:
    return Installation.model_validate(await app.get(f"/repos/{segments(full_name)}/installation"))


async def webhook_url(app: Api) -> str | None:
    return (await app.get("/app/hook/config")).get("url") or None


async def latest_deliveries(app: Api) -> list[Delivery]:
    return [Delivery.model_validate(each) for each in await app.get("/app/hook/deliveries", per_page=30)]


async def clock_error(api_url: str, timeout_seconds: float) -> float | None:
    """Seconds that we are ahead of GitHub. Any answer has the date, so this works when a wrong clock spoils the JWT."""
    answer = await _send("GET", f"{api_url}/rate_limit", timeout_seconds)
    return time.time() - parsedate_to_datetime(answer.headers["date"]).timestamp() if "date" in answer.headers else None


async def ping(url: str, secret: str, timeout_seconds: float) -> int:
    """The status that a webhook, signed as GitHub signs it, gets at that address."""
    body = b"{}"
    headers = {
        "content-type": "application/json",
        "x-github-event": "ping",
        "x-github-delivery": str(uuid.uuid4()),
        "x-hub-signature-256": "sha256=" + hmac.digest(secret.encode(), body, "sha256").hex(),
    }
    return (await _send("POST", url, timeout_seconds, headers, body)).status_code


async def _send(
    method: str, url: str, seconds: float, headers: dict[str, str] | None = None, body: bytes | None = None
) -> httpx.Response:
    try:
        async with httpx.AsyncClient(timeout=seconds) as client:
            return await client.request(method, url, headers=headers, content=body)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise Unavailable(0, str(error) or type(error).__name__) from None
