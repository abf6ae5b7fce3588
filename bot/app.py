"""Assembling the server: the one module that knows the handlers."""

import asyncio
import gc
import importlib
import os
import pkgutil
import socket
from contextlib import AsyncExitStack
from functools import partial

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route

import handlers
from bot.errors import UserError
from bot.runtime.engine import running
from bot.runtime.logs import configure_logs, log
from bot.settings import Settings, from_environment
from bot.web import health, pages, webhooks
from bot.web.access import Door
from bot.web.addresses import WEBHOOK_PATH
from bot.web.dashboard import Dashboard
from bot.web.listening import HttpServer, listen, local_url
from bot.web.setup import Setup

# Between collections. Jobs leave few cycles, and at Python's default it looks through their objects again and again.
YOUNG_OBJECTS = 10_000


def load_handlers() -> None:
    for module in pkgutil.iter_modules(handlers.__path__):
        importlib.import_module(f"handlers.{module.name}")


def run() -> None:
    settings = from_environment(Settings)
    if settings.missing_credentials and not settings.needs_setup:
        missing = " and ".join(settings.missing_credentials)
        raise UserError(f"Set {missing} too, or set no credentials at all to get the setup page.")
    configure_logs(settings.log_level)
    os.umask(0o077)  # The database holds private issues, also in a DATA_DIR that others may enter.
    settings.prepare_data_dir()
    loop_factory = uvicorn.Config("", log_config=None).get_loop_factory()
    with listen(settings.host, settings.port) as listener, asyncio.Runner(loop_factory=loop_factory) as runner:
        load_handlers()
        gc.collect()
        gc.freeze()  # Or else a full collection would stop acknowledgements to look through all that was imported.
        gc.set_threshold(YOUNG_OBJECTS)
        runner.run(_serve(settings, listener))


async def _serve(settings: Settings, listener: socket.socket) -> None:
    app = Starlette(routes=_routes(settings))
    app.state.services = None
    server, stack, url = HttpServer(app), AsyncExitStack(), local_url(listener)
    failures: list[UserError] = []

    async def start_after_setup() -> None:
        try:
            app.state.services = await stack.enter_async_context(running(from_environment(Settings)))
        except UserError as error:
            failures.append(error)
            server.should_exit = True
            raise

    async with stack:
        if settings.needs_setup:
            setup = Setup(settings, start_after_setup)
            app.router.routes += setup.routes
            print(f"\nTriagist has no GitHub App yet. To create one, open\n\n    {url}{setup.path}\n", flush=True)
        else:
            app.state.services = await stack.enter_async_context(running(settings))
        log.info("listening", url=url)
        await server.serve([listener])
        log.info("stopping")
    if failures:
        raise failures[0]


def _routes(settings: Settings) -> list[Route]:
    routes = [
        Route(WEBHOOK_PATH, webhooks.receive, methods=["POST"]),
        Route("/healthz", health.healthz),
        Route("/readyz", health.readyz),
        *pages.ROUTES,
    ]
    if settings.admin_token:
        door = Door("dashboard", settings.admin_token.get_secret_value())
        routes += [Route("/metrics", partial(health.scrape, door)), *Dashboard(door).routes]
    return routes
