"""A repository's survey: made once, kept until a push touches what it read."""

import asyncio
import time
from dataclasses import replace
from datetime import UTC, datetime
from functools import lru_cache
from weakref import WeakValueDictionary

from pydantic import TypeAdapter

from bot.errors import Later
from bot.github.errors import GitHubError, Unavailable
from bot.github.folders import list_folders, read_texts
from bot.route.survey import folders, survey, wanted
from bot.route.values import Gate, Project
from bot.runtime.context import Context
from bot.store import routes
from bot.store.routes import Survey

SURVEY = "survey-routing"
LONGEST_AGE_SECONDS = 24 * 3600  # in case a push was never delivered
UNCHECKED = "The required rules could not be read from GitHub, so nothing is routed for now."

_JSON = TypeAdapter(Project)
_surveying: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def known_project(ctx: Context, stored: Survey | None) -> Project:
    """Costs no API call once there is a survey, and never keeps an issue from being classified."""
    if stored and stored.basis == _basis(ctx):
        if stored.started_at < time.time() - LONGEST_AGE_SECONDS:
            await survey_soon(ctx, stored.started_at)
        return _cached(stored.project)
    try:
        return await survey_project(ctx)
    except (Unavailable, Later):
        unknown = _unknown(ctx)
        await _save(ctx, unknown, stored.started_at if stored else 0)
        await survey_soon(ctx, time.time())
        return unknown


async def survey_soon(ctx: Context, since: float) -> None:
    # The key keeps it apart from a new repository's first survey, which waits in a lane that all of them share.
    await ctx.schedule(SURVEY, {"since": since}, key="again")


async def survey_project(ctx: Context, since: float = 0) -> Project:
    """Read the repository, unless that was begun after `since`."""
    async with _surveying.setdefault(ctx.repo.id, asyncio.Lock()):
        stored = await ctx.db.read(routes.get_survey, ctx.repo.id)
        if stored and stored.basis == _basis(ctx) and stored.started_at > since:
            return _cached(stored.project)
        started_at = time.time()
        try:
            project = await _read(ctx)
        except Unavailable:
            raise
        except GitHubError:
            project = _unknown(ctx)
        await _save(ctx, project, started_at)
        return project


async def _read(ctx: Context) -> Project:
    rules = ctx.config.routing.rule_files
    commit, paths = await list_folders(ctx.github, folders(rules))
    texts = await read_texts(ctx.github, commit, wanted(paths, rules)) if commit else {}
    return await asyncio.to_thread(survey, paths, texts, rules, commit, datetime.now(UTC).isoformat(timespec="seconds"))


async def _save(ctx: Context, project: Project, started_at: float) -> None:
    await ctx.db.write(
        routes.save_survey, ctx.repo.id, Survey(_basis(ctx), started_at, _JSON.dump_json(project).decode())
    )


def _unknown(ctx: Context) -> Project:
    """A gate that cannot be checked stays shut."""
    required = ctx.config.routing.rule_files.required
    return Project(gate=Gate(required, UNCHECKED if required else None))


def _basis(ctx: Context) -> str:
    return repr((ctx.repo.default_branch, ctx.config.routing.rule_files))


@lru_cache(maxsize=64)
def _cached(stored: str) -> Project:
    project = _JSON.validate_json(stored)
    return replace(project, gate=replace(project.gate, cached=True))
