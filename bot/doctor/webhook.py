"""Whether webhooks arrive: by a ping of our own, and by GitHub's record."""

from collections.abc import AsyncIterator

from bot.doctor.finding import Finding
from bot.github import inspection
from bot.github.api import Api
from bot.github.deliveries import Delivery
from bot.github.errors import NotFound, Unavailable
from bot.settings import Settings
from bot.web.addresses import WEBHOOK_PATH

GITHUBS_PATIENCE_SECONDS = 10


async def check_webhook(settings: Settings, app: Api, page: str) -> AsyncIterator[Finding]:
    try:
        url = await inspection.webhook_url(app)
    except NotFound:
        url = None
    if url is None:
        fix = f"At {page}, make the webhook active, with the address https://YOUR-HOST{WEBHOOK_PATH}."
        yield Finding("Webhook URL", "failed", "The App has none.", fix)
        return
    # GitHub's first ping comes before the setup page has the secret.
    deliveries = [each for each in await inspection.latest_deliveries(app) if each.event != "ping"]
    yield await _check_url(settings, url, page)
    yield _check_deliveries(deliveries, page)


async def _check_url(settings: Settings, url: str, page: str) -> Finding:
    assert settings.webhook_secret is not None
    try:
        status = await inspection.ping(url, settings.webhook_secret.get_secret_value(), GITHUBS_PATIENCE_SECONDS)
    except Unavailable as error:
        return Finding("Webhook URL", "failed", f"{url} does not answer this machine: {error.message}", _fix(0, page))
    if status == 204:
        return Finding("Webhook URL", "ok", f"{url} accepts a signed ping")
    if status < 300:
        fix = f"That is fine for a relay. Otherwise correct the address at {page}; it ends in {WEBHOOK_PATH}."
        return Finding("Webhook URL", "warning", f"{url} answers {status}, where Triagist answers 204.", fix)
    return Finding("Webhook URL", "failed", f"{url} answers {status} to a signed ping.", _fix(status, page))


def _check_deliveries(deliveries: list[Delivery], page: str) -> Finding:
    if not deliveries:
        return Finding("Deliveries", "ok", "none in the last days")
    if 200 <= (status := deliveries[0].status_code) < 300:
        return Finding("Deliveries", "ok", "GitHub's latest one arrived")
    fix = f"{_fix(status, page)} GitHub's record is at {page}/advanced."
    return Finding("Deliveries", "failed", f"GitHub's latest one got {status or 'no answer'}.", fix)


def _fix(status: int, page: str) -> str:
    if status == 401:
        return f"Make WEBHOOK_SECRET the same as the secret at {page}, and restart the server."
    if 300 <= status < 500:
        return f"Correct the address at {page}. It ends in {WEBHOOK_PATH}, and must not redirect or ask for a sign-in."
    return f"Start the server and its proxy or tunnel, and see /readyz. If the address changed, correct it at {page}."
