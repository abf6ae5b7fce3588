"""Knowing a repository: its name, its config and its issue templates."""

import asyncio
import time
from weakref import WeakValueDictionary

import sqlalchemy as sa

from bot.config.place import CONFIG_PATH
from bot.config.repository import RepoConfig, parse_config
from bot.errors import Later, UserError
from bot.github.api import RepoApi
from bot.github.events import IssueEvent, PushEvent, RepositoryEvent, RepositoryFacts
from bot.github.repository_files import read_config, read_templates
from bot.runtime import registry
from bot.runtime.context import ORIGIN, Context, Services
from bot.store import jobs, repositories
from bot.store.erase import note_return, was_erased
from bot.store.jobs import Job
from bot.store.repositories import Repository

# A push tells us of a change at once. This is for an owner's `.github` repository that we are not installed on.
REREAD_SECONDS = 3600
REREAD = "reread-config"
REPORT_CONFIG = "report-config"

_reading: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()


async def open_context(services: Services, job: Job, event: RepositoryEvent | None = None) -> Context | None:
    """None if the repository or the issue has been erased, so that a late event brings no data back."""
    assert job.repository_id is not None and job.installation_id is not None
    repo, is_erased = await services.db.look_up(_look_up, job.installation_id, job.repository_id, event)
    if is_erased:
        return None
    if event and repo is None:
        repo = await _meet(services, job.installation_id, event.repository)
    elif event and repo and _differs(event.repository, repo, job.installation_id):
        # The event may be older or newer than what we know.
        repo = await _ask_again(services, job.installation_id, repo.id)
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
    return Context(services, job, repo, config, _api(services, repo, config), job.payload.get(ORIGIN))


def _look_up(
    db: sa.Connection, installation_id: int, repository_id: int, event: RepositoryEvent | None
) -> tuple[Repository | None, bool]:
    repo = repositories.get(db, repository_id)
    if (repo is None or repo.installation_id != installation_id) and was_erased(db, "installation_id", installation_id):
        return repo, True
    # The deletion itself may need a retry.
    if isinstance(event, IssueEvent) and (
        type(event) is not IssueEvent or event.action not in ("deleted", "transferred")
    ):
        return repo, was_erased(db, "repository_id", repository_id, event.issue.number)
    return repo, False


async def _meet(services: Services, installation_id: int, facts: RepositoryFacts) -> Repository | None:
    """A repository that was removed counts again only if GitHub says that it is back."""
    api = services.github.installation(installation_id)
    if not await services.db.read(was_erased, "repository_id", facts.id):
        await api.credentials.token()  # This fails if the App was uninstalled and we have not heard yet.
        return await remember(services, installation_id, facts)
    async for page in api.pages("/installation/repositories"):
        if found := next((each for each in page["repositories"] if each["id"] == facts.id), None):
            return await remember(services, installation_id, RepositoryFacts.model_validate(found))
    return None


async def remember(services: Services, installation_id: int, facts: RepositoryFacts) -> Repository:
    values = facts.model_dump(exclude={"id"})
    return await services.db.write(_store_facts, facts.id, values | {"installation_id": installation_id})


def _store_facts(db: sa.Connection, repository_id: int, values: dict[str, object]) -> Repository:
    is_new = repositories.get(db, repository_id) is None
    repo = repositories.save(db, repository_id, **values)
    if is_new:
        note_return(db, repository_id)
        for kind in registry.first_jobs:
            jobs.add(db, jobs.follow_up(kind, repo.installation_id, repo.id, lane=kind, delay=2))
    return repo


async def follow_rename(services: Services, job: Job) -> None:
    if repo := await services.db.read(repositories.get, job.repository_id or 0):
        await _ask_again(services, repo.installation_id, repo.id)


async def _ask_again(services: Services, installation_id: int, repository_id: int) -> Repository:
    """By id, since a former name may belong to another repository by now."""
    facts = await services.github.installation(installation_id).get(f"/repositories/{repository_id}")
    return await remember(services, installation_id, RepositoryFacts.model_validate(facts))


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
