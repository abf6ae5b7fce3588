"""Running one job, and deciding what its failure means."""

import asyncio
import random
import time
from functools import partial
from typing import Any

import sqlalchemy as sa
import structlog

from bot.errors import Later
from bot.github.errors import DryRun, GitHubError, Moved, NotFound, ReadOnly, Unauthorised, Unavailable
from bot.github.events import EVENTS, InstallationEvent, RepositoryEvent
from bot.runtime import metrics, registry
from bot.runtime.context import ORIGIN, Services
from bot.runtime.intake import is_echo
from bot.runtime.logs import describe, log
from bot.runtime.pacing import seconds_to_wait
from bot.runtime.queue import Outcome
from bot.runtime.repositories import follow_rename, open_context
from bot.store import jobs
from bot.store.jobs import Job

TIME_LIMIT_SECONDS = 15 * 60
TRIES = 3
TRIES_IN_AN_OUTAGE = 300  # about a day
LONGEST_BACK_OFF_SECONDS = 300
ROLLING_UPGRADE_SECONDS = 24 * 3600
COMMAND_FAILED = "command-failed"


async def run_job(services: Services, job: Job) -> Outcome:
    started = time.perf_counter()
    with structlog.contextvars.bound_contextvars(delivery=job.id, kind=job.payload.get("name", job.kind)):
        try:
            async with asyncio.timeout(TIME_LIMIT_SECONDS):
                await _dispatch_following_renames(services, job)
            result, outcome = "done", _done(job)
        except Exception as error:
            result, outcome = _after_error(job, error)
        seconds = time.perf_counter() - started
        metrics.JOBS.labels(job.kind, result).observe(seconds)
        (log.info if job.kind == jobs.EVENT else log.debug)(result, ms=round(seconds * 1000))
    return outcome


async def _dispatch_following_renames(services: Services, job: Job) -> None:
    try:
        await _dispatch(services, job)
    except Moved:
        await follow_rename(services, job)
        await _dispatch(services, job)  # If it has still moved, it is the issue that was transferred.


async def _dispatch(services: Services, job: Job) -> None:
    if job.kind in registry.chores:
        await registry.chores[job.kind][1](services)
    elif job.kind == jobs.EVENT:
        await _dispatch_event(services, job)
    elif job.kind not in registry.follow_ups and job.created_at > time.time() - ROLLING_UPGRADE_SECONDS:
        raise Later(10, "waiting for a node whose release knows this kind of job")
    elif ctx := await open_context(services, job):
        await registry.follow_ups[job.kind](ctx, job.payload)


async def _dispatch_event(services: Services, job: Job) -> None:
    name = job.payload["name"]
    event = EVENTS[name].model_validate(job.payload["event"])
    if isinstance(event, InstallationEvent):
        for installation_handler in registry.installation_events.get((name, event.action), ()):
            await installation_handler(services, event)
    elif (
        isinstance(event, RepositoryEvent)
        and not is_echo(name, event, await services.github.login())
        and (ctx := await open_context(services, job, event))
    ):
        for handler in registry.events.get((name, event.action), ()):
            try:
                await handler(ctx, event)
            except DryRun as write:
                log.info("dry run", would=str(write))


def _done(job: Job) -> Outcome:
    if job.kind in registry.chores:
        return partial(jobs.postpone, job=job, seconds=registry.chores[job.kind][0], reason=None, failures=0)
    return partial(jobs.finish, job=job)


def _after_error(job: Job, error: Exception) -> tuple[str, Outcome]:
    cause = describe(error)
    if isinstance(error, Later):
        return "postponed", lambda db: jobs.postpone(db, job, seconds_to_wait(db, job, error), cause, job.failures)
    if isinstance(error, DryRun):
        log.info("dry run", would=str(error))
        return "done", _done(job)
    # GitHub can answer 404 for something that it created a moment ago.
    is_gone = isinstance(error, NotFound) and (error.status == 410 or job.failures + 1 >= TRIES)
    if is_gone or isinstance(error, ReadOnly | Moved):
        log.info("nothing left to write to", cause=cause)
        return "dropped", _done(job)
    if job.failures + 1 < _tries(error):
        log.warning("will retry", error=cause)
        seconds = min(2.0 ** min(job.failures, 10), LONGEST_BACK_OFF_SECONDS) * random.uniform(1, 1.25)
        return "retried", partial(jobs.postpone, job=job, seconds=seconds, reason=cause, failures=job.failures + 1)
    log.error("failed for good", error=cause)
    return "failed", _done(job) if job.kind in registry.chores else partial(_fail, job=job, error=error)


def _tries(error: Exception) -> int:
    if isinstance(error, Unavailable | Unauthorised | sa.exc.OperationalError | sa.exc.TimeoutError):
        return TRIES_IN_AN_OUTAGE
    return 1 if isinstance(error, GitHubError) and not isinstance(error, NotFound) else TRIES


def _fail(db: sa.Connection, job: Job, error: Exception) -> None:
    jobs.fail(db, job, describe(error))
    payload: dict[str, Any] = {"cause": error.message if isinstance(error, GitHubError) else None}
    if job.kind == jobs.EVENT and job.payload["name"] == "issue_comment":
        payload["event"] = job.payload["event"]
        number = payload["event"]["issue"]["number"]
    elif origin := job.payload.get(ORIGIN):
        payload |= origin
        number = origin["issue"]
    else:
        return
    assert job.installation_id and job.repository_id
    jobs.add(
        db, jobs.follow_up(COMMAND_FAILED, job.installation_id, job.repository_id, payload, issue=number, key=job.id)
    )
