"""Receiving a delivery: verify, store, and only then say yes."""

import asyncio
import hmac
import re
from urllib.parse import parse_qs

import orjson
import sqlalchemy as sa
from pydantic import ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response

from bot.runtime import metrics
from bot.runtime.context import Services
from bot.runtime.intake import job_for
from bot.runtime.logs import describe, log

MAX_BYTES = 25 * 1024 * 1024  # GitHub sends nothing larger.
STORE_SECONDS = 5  # GitHub waits ten.
_DELIVERY_ID = re.compile(r"[\w.-]{1,100}", re.ASCII)


async def receive(request: Request) -> Response:
    status, message = await _receive(request, request.app.state.services)
    metrics.WEBHOOKS.labels(status).inc()
    return PlainTextResponse(message, status) if message else Response(status_code=status)


async def _receive(request: Request, services: Services | None) -> tuple[int, str]:
    if services is None or services.settings.webhook_secret is None:
        return 503, "The App is not set up yet."
    try:
        body = await _read(request)
    except ClientDisconnect:
        return 400, "The body was cut off."
    if body is None:
        return 413, "The body is larger than 25 MB."
    signature = (
        "sha256=" + hmac.digest(services.settings.webhook_secret.get_secret_value().encode(), body, "sha256").hex()
    )
    if not hmac.compare_digest(signature.encode(), request.headers.get("x-hub-signature-256", "").encode()):
        return 401, "The signature does not match WEBHOOK_SECRET."
    name, delivery_id = request.headers.get("x-github-event"), request.headers.get("x-github-delivery", "")
    if not name or not _DELIVERY_ID.fullmatch(delivery_id):
        return 400, "X-GitHub-Event or X-GitHub-Delivery is missing or malformed."
    try:
        is_form = body.startswith(b"payload=")
        payload = orjson.loads(parse_qs(body.decode())["payload"][0] if is_form else body)
        job = job_for(name, delivery_id, {**payload}, services.github.known_login)
    except ValidationError as error:
        return 400, f"The payload's {'.'.join(map(str, error.errors()[0]['loc']))} is missing or malformed."
    except (ValueError, KeyError, TypeError, AttributeError):
        return 400, "The body is not a webhook payload in JSON."
    if job is None:
        return 204, ""
    try:
        async with asyncio.timeout(STORE_SECONDS):
            await services.enqueue(job)
    except (sa.exc.SQLAlchemyError, TimeoutError) as error:
        cause = "database: no answer" if isinstance(error, TimeoutError) else describe(error)
        log.error("cannot store a delivery", delivery=delivery_id, error=cause)
        return 503, "The event could not be stored."
    return 202, ""


async def _read(request: Request) -> bytearray | None:
    if int(request.headers.get("content-length", 0)) > MAX_BYTES:
        return None
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MAX_BYTES:
            return None
    return body
