"""Logs as JSON lines. They hold no secrets and no issue text."""

import logging
import sys
import traceback
from contextlib import suppress
from pathlib import Path

import sqlalchemy as sa
import structlog

from bot.errors import Later
from bot.github.errors import GitHubError

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()


class _Output(structlog.WriteLogger):
    def msg(self, message: str) -> None:
        with suppress(OSError):  # The log may be on the disk that is full.
            super().msg(message)

    debug = info = warning = error = critical = msg


def configure_logs(level: str) -> None:
    number = logging.getLevelNamesMapping()[level.upper()]
    shared: list[structlog.typing.Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso"),
        structlog.processors.format_exc_info,
    ]
    renderer = structlog.dev.ConsoleRenderer() if sys.stderr.isatty() else structlog.processors.JSONRenderer()
    structlog.configure(
        [*shared, renderer],
        wrapper_class=structlog.make_filtering_bound_logger(number),
        logger_factory=lambda *_: _Output(sys.stderr),
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=renderer, foreign_pre_chain=shared))
    logging.basicConfig(handlers=[handler], level=max(number, logging.WARNING))
    logging.getLogger("dbos").handlers = [handler]


def describe(error: BaseException) -> str:
    """An unforeseen error's message may quote an issue, so it is named by its type and place instead."""
    if isinstance(error, GitHubError | Later):
        return str(error)
    if isinstance(error, sa.exc.OperationalError) or getattr(error, "connection_invalidated", False):
        return "database: " + str(getattr(error, "orig", "")).partition("\n")[0]
    frames = traceback.extract_tb(error.__traceback__)
    ours = [frame for frame in frames if {"bot", "handlers"} & set(Path(frame.filename).parts)]
    places = " < ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in reversed(ours[-4:]))
    return f"{type(error).__name__} at {places}"
