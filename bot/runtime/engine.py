"""Starting and stopping everything that works behind the webhook route."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from functools import partial

import sqlalchemy as sa
from filelock import FileLock, Timeout

from bot.errors import UserError
from bot.github.app import GitHubApp
from bot.github.connection import Connection
from bot.runtime import registry
from bot.runtime.cluster import Node
from bot.runtime.context import Services
from bot.runtime.logs import describe
from bot.runtime.loops import repeat
from bot.runtime.pacing import pace_writes, share_limits
from bot.runtime.queue import Queue
from bot.runtime.runner import run_job
from bot.runtime.watcher import Watcher
from bot.settings import Settings
from bot.store import jobs
from bot.store.database import Database
from bot.store.jobs import Job
from bot.store.migrate import migrate

FIRST_CHORE_SECONDS = 5


@asynccontextmanager
async def running(settings: Settings) -> AsyncIterator[Services]:
    async with AsyncExitStack() as stack:
        db = _open_database(settings, stack)
        connection = Connection(settings.github_api_url, settings.github_timeout_seconds)
        stack.push_async_callback(connection.close)
        github = GitHubApp(
            connection, settings.app_id or "", settings.read_private_key(), partial(pace_writes, db, settings)
        )
        node = Node(db, settings.takeover_seconds)
        await node.join()
        db.fence = node.fence
        queue = Queue(db, node.id)
        services = Services(settings, db, github, queue.add)
        watcher = Watcher(services, node.serves)

        async def take_over() -> None:
            await queue.take_over(await node.dismiss_silent())

        async def hear_of_limits() -> None:
            await share_limits(db, github)

        await db.write(_add_chores)
        await hear_of_limits()
        await queue.start(partial(run_job, services))
        stack.enter_context(node.ending_if_paused())
        beating = repeat(node.heartbeat, node.beat_seconds)
        tasks = [repeat(watcher.round, 0), repeat(take_over, node.beat_seconds), repeat(hear_of_limits, 1)]
        tasks += (asyncio.create_task(task(services)) for task in registry.node_tasks)
        try:
            await asyncio.sleep(0)
            for task in filter(asyncio.Task.done, tasks):
                task.result()
            yield services
        finally:
            for task in tasks:
                task.cancel()
            watcher.stop()
            await queue.stop()
            beating.cancel()
            await asyncio.wait([beating, *tasks])
            with suppress(sa.exc.SQLAlchemyError):
                await node.leave()


def _open_database(settings: Settings, stack: AsyncExitStack) -> Database:
    db = Database(settings.database)
    stack.push_async_callback(db.close)
    try:
        if db.is_sqlite:
            stack.enter_context(FileLock(f"{db.engine.url.database}.lock", timeout=5))
        migrate(db.engine)
    except Timeout:
        raise UserError("Another process is serving from this SQLite database. Several need PostgreSQL.") from None
    except sa.exc.OperationalError as error:
        raise UserError(f"Cannot open the {describe(error)}") from None
    return db


def _add_chores(db: sa.Connection) -> None:
    for name in sorted(registry.chores):
        jobs.add(db, Job(name, name, name, due_at=time.time() + FIRST_CHORE_SECONDS))
