"""Assembling the server: the one module that knows the handlers."""

import importlib
import pkgutil

import uvicorn
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.routing import Route

import handlers
from bot.runtime.engine import running
from bot.runtime.logs import configure_logs, log
from bot.settings import Settings
from bot.web import webhooks


def load_handlers() -> None:
    for module in pkgutil.iter_modules(handlers.__path__):
        importlib.import_module(f"handlers.{module.name}")


async def serve(settings: Settings) -> None:
    configure_logs(settings.log_level)
    load_handlers()

    async def healthz(request: Request) -> PlainTextResponse:
        return PlainTextResponse("ok")

    app = Starlette(
        routes=[Route("/api/github/webhooks", webhooks.receive, methods=["POST"]), Route("/healthz", healthz)]
    )
    config = uvicorn.Config(
        app,
        settings.host,
        settings.port,
        log_config=None,
        access_log=False,
        lifespan="off",
        ws="none",
        timeout_keep_alive=75,
    )
    async with running(settings) as app.state.services:
        log.info("listening", url=f"http://{settings.host}:{settings.port}")
        await _Server(config).serve()


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: object) -> None:
        # uvicorn would raise the signal again on its way out, before the jobs have drained.
        self.should_exit = True
