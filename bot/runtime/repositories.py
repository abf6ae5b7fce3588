"""Knowing a repository: its name, its config and its issue templates."""

import asyncio
import time
from dataclasses import replace
from weakref import WeakValueDictionary

import sqlalchemy as sa

from bot.config.repository import CONFIG_PATH, RepoConfig, parse_config
from bot.errors import Later, UserError
from bot.github.api import RepoApi
from bot.github.errors import NotFound
from bot.github.events import PushEvent, RepositoryEvent, RepositoryFacts
from bot.github.repository_files import read_config, read_templates
from bot.runtime import registry
from bot.runtime.context import Context, Services
from bot.store import jobs, repositories
from bot.store.jobs import Job
from bot.store.repositories import Repository

# A push tells us of a change at once. This is for an owner's `.github` repository that we are not installed on.
REREAD_SECONDS = 3600
REREAD = "reread-config"
REPORT_CONFIG = "report-config"

_reading: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def open_context(services: Services, job: Job, event: RepositoryEvent | None = None) -> Context | None:
    """None if the repository has been erased since the job was stored."""
    assert job.repository_id is not None and job.installation_id is not None
    repo = await services.db.read(repositories.get, job.repository_id)
    if event and repo is None:
        # This fails once the App is uninstalled, so that a late event brings no data back.
        await services.github.installation(job.installation_id).credentials.token()
        repo = await remember(services, job.installation_id, event.repository)
    elif event and repo and _differs(event.repository, repo, job.installation_id):
        # The event may be older or newer than what we know.
        repo = await _ask_again(services, replace(repo, installation_id=job.installation_id), event.repository)
    if repo is None:
        return None
    changes_files = isinstance(event, PushEvent) and event.is_to_default_branch and event.may_touch(".github/")
    if changes_files and repo.name == ".github":
        for sibling in await services.db.read(repositories.of_installation, repo.installation_id):
            await services.enqueue(_upkeep(REREAD, sibling))
    # These must not wait for a broken config to be mended, since they are how that happens.
    is_upkeep = job.kind in (REREAD, REPORT_CONFIG) or type(event) is RepositoryEvent
    if changes_files or (repo.files_read_at is None and not is_upkeep):
        repo = await read_files(services, repo, again=changes_files)
    elif not is_upkeep and (repo.files_read_at or 0) < time.time() - REREAD_SECONDS:
        await services.enqueue(_upkeep(REREAD, repo))
    if repo.config_error and repo.config_text is None and not is_upkeep:
        if job.lane == str(repo.id):  # Waiting here would hold back the push that mends it.
            return None
        raise Later(600, f"waiting for {CONFIG_PATH} to be mended")
    config = parse_config(repo.config_text or "")
    return Context(services, job, repo, config, _api(services, repo, config))


async def remember(services: Services, installation_id: int, facts: RepositoryFacts) -> Repository:
    values = facts.model_dump(exclude={"id"})
    return await services.db.write(_store_facts, facts.id, values | {"installation_id": installation_id})


def _store_facts(db: sa.Connection, repository_id: int, values: dict[str, object]) -> Repository:
    is_new = repositories.get(db, repository_id) is None
    repo = repositories.save(db, repository_id, **values)
    for kind in registry.first_jobs if is_new else ():
        jobs.add(db, jobs.follow_up(kind, repo.installation_id, repo.id, lane=kind, delay=2))
    return repo


async def follow_rename(services: Services, job: Job) -> bool:
    repo = await services.db.read(repositories.get, job.repository_id or 0)
    return repo is not None and (await _ask_again(services, repo)).full_name != repo.full_name


async def _ask_again(services: Services, repo: Repository, told: RepositoryFacts | None = None) -> Repository:
    github = _api(services, replace(repo, full_name=told.full_name) if told else repo)
    facts = RepositoryFacts.model_validate(await github.describe())
    if facts.id != repo.id:
        raise NotFound(404, "the name now belongs to another repository")
    return await remember(services, repo.installation_id, facts)


async def read_files(services: Services, repo: Repository, *, again: bool) -> Repository:
    async with _reading.setdefault(repo.id, asyncio.Lock()):
        stored = await services.db.read(repositories.get, repo.id)
        repo = stored or repo
        if repo.files_read_at is not None and not again:
            return repo
        github = _api(services, repo)
        config, templates = await asyncio.gather(_check_config(github), read_templates(github))
        values: dict[str, object] = {
            **config,
            "template_text": "\n".join(sorted(templates)),
            "files_read_at": time.time(),
        }
        return await services.db.write(_store_files, repo, values)


def _store_files(db: sa.Connection, repo: Repository, values: dict[str, object]) -> Repository:
    repositories.change(db, repo.id, **values)
    if values["config_error"] != repo.config_error:
        jobs.add(db, _upkeep(REPORT_CONFIG, repo))
        jobs.resume(db, jobs.jobs.c.repository_id == repo.id)
    return repositories.get(db, repo.id) or repo


async def _check_config(github: RepoApi) -> dict[str, str | None]:
    try:
        text = await read_config(github)
        parse_config(text or "")
    except UserError as error:
        return {"config_error": str(error)}
    return {"config_text": text, "config_error": None}


def _differs(facts: RepositoryFacts, repo: Repository, installation_id: int) -> bool:
    told = (installation_id, facts.full_name, facts.private, facts.archived, facts.default_branch)
    known = (repo.installation_id, repo.full_name, repo.private, repo.archived, repo.default_branch)
    return told != known


def _api(services: Services, repo: Repository, config: RepoConfig | None = None) -> RepoApi:
    return RepoApi(services.github.installation(repo.installation_id), repo.full_name, bool(config and config.dry_run))


def _upkeep(kind: str, repo: Repository) -> Job:
    return jobs.follow_up(kind, repo.installation_id, repo.id)
