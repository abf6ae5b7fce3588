"""What load balancers and Prometheus ask."""

import asyncio
import time
from contextlib import suppress

import sqlalchemy as sa
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from bot.runtime import metrics
from bot.runtime.context import Services
from bot.store import reports
from bot.web.access import Door

DATABASE_SECONDS = 3


async def healthz(request: Request) -> Response:
    return PlainTextResponse("ok")


async def readyz(request: Request) -> Response:
    services: Services | None = request.app.state.services
    if services is None:
        return PlainTextResponse("The App is not set up yet.", 503)
    try:
        await asyncio.wait_for(services.db.read(reports.node_count), DATABASE_SECONDS)
    except (sa.exc.SQLAlchemyError, TimeoutError):
        return PlainTextResponse("The database does not answer.", 503)
    return PlainTextResponse("ok")


async def scrape(door: Door, request: Request) -> Response:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not door.is_secret(token.strip()):
        return PlainTextResponse("Send ADMIN_TOKEN as a bearer token.", 401, {"www-authenticate": "Bearer"})
    is_ready = False
    if services := request.app.state.services:
        with suppress(sa.exc.SQLAlchemyError, TimeoutError):
            await asyncio.wait_for(_measure(services), DATABASE_SECONDS)
            is_ready = True
    metrics.READY.set(is_ready)
    return Response(generate_latest(), headers={"content-type": CONTENT_TYPE_LATEST})


async def _measure(services: Services) -> None:
    metrics.RATE_LIMIT.clear()
    for budget in reversed(metrics.budgets(services.github)):
        metrics.RATE_LIMIT.labels(budget.resource).set(budget.share)
    backlog = await services.db.read(reports.backlog)
    for state, count in (("due", backlog.due), ("later", backlog.later), ("failed", backlog.failed)):
        metrics.QUEUE.labels(state).set(count)
    metrics.LAG.set(time.time() - backlog.oldest_due_at if backlog.oldest_due_at else 0)
    metrics.NODES.set(await services.db.read(reports.node_count))
