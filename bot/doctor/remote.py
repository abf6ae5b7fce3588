"""The checks of the App on GitHub. They only read."""

from collections.abc import AsyncIterator, Iterator

from bot.config.place import CONFIG_PATH
from bot.doctor.config import check_config
from bot.doctor.finding import Finding
from bot.doctor.webhook import check_webhook
from bot.errors import Later, UserError
from bot.github import inspection
from bot.github.api import RepoApi
from bot.github.app import GitHubApp
from bot.github.connection import Connection
from bot.github.errors import GitHubError, Moved, NotFound
from bot.github.inspection import Grant, Installation, Registration
from bot.github.manifest import manifest, site_url
from bot.github.repository_files import read_config
from bot.settings import Settings

CLOCK_WARNING_SECONDS = 20
CLOCK_LIMIT_SECONDS = 60  # the margin that the JWT leaves
_LEVELS = {"read": 1, "write": 2, "admin": 3}
_CHECK_API_URL = "Check the network, HTTPS_PROXY and GITHUB_API_URL. For Enterprise Server it is https://HOST/api/v3."


async def check_github(settings: Settings, repository: str | None) -> AsyncIterator[Finding]:
    if missing := settings.missing_credentials:
        run_setup = "Run `triagist serve` and open the link that it prints."
        fix = run_setup if settings.needs_setup else "Set it, from the App's settings page."
        yield Finding("Credentials", "failed", f"Not set: {', '.join(missing)}.", fix)
        return
    connection = Connection(settings.github_api_url, settings.github_timeout_seconds)
    try:
        async for finding in _check_app(settings, connection, repository):
            yield finding
    except Later as error:
        yield Finding("GitHub", "failed", str(error), "Try again later.")
    except GitHubError as error:
        yield Finding("GitHub", "failed", f"{settings.github_api_url}: {error.message}", _CHECK_API_URL)
    except ValueError:
        yield Finding("GitHub", "failed", f"{settings.github_api_url} does not answer as GitHub's API.", _CHECK_API_URL)
    finally:
        await connection.close()


async def _check_app(settings: Settings, connection: Connection, repository: str | None) -> AsyncIterator[Finding]:
    new_key = "Generate a key on the App's settings page, and point PRIVATE_KEY_PATH at the .pem file."
    try:
        github = GitHubApp(connection, settings.app_id or "", settings.read_private_key())
    except UserError as error:
        yield Finding("Key", "failed", str(error), new_key)
        return
    clock = _check_clock(await inspection.clock_error(settings.github_api_url, settings.github_timeout_seconds))
    yield clock
    try:
        app = await inspection.registration(github.api)
    except GitHubError as error:
        if error.status != 401 and "integration not found" not in error.message.lower():
            raise
        fix = "Set the clock first." if clock.status == "failed" else f"Check APP_ID. If it is right: {new_key}"
        yield Finding("Key", "failed", f"GitHub refuses it for App {settings.app_id}: {error.message}", fix)
        return
    yield Finding("Key", "ok", f"belongs to {app.name} (App {app.id}, owned by {app.owner.login})")
    owner = f"/organizations/{app.owner.login}" if app.owner.type == "Organization" else ""
    page = f"{site_url(settings.github_api_url)}{owner}/settings/apps/{app.slug}"
    for finding in _check_grants(app, page):
        yield finding
    async for finding in check_webhook(settings, github.api, page):
        yield finding
    for finding in _check_installations(app, await inspection.installations(github.api)):
        yield finding
    if repository:
        async for finding in _check_repository(github, app, repository):
            yield finding


def _check_clock(ahead: float | None) -> Finding:
    if ahead is None:
        return Finding("Clock", "warning", "The answer had no date to compare with.", _CHECK_API_URL)
    if abs(ahead) < CLOCK_WARNING_SECONDS:
        return Finding("Clock", "ok", f"within {CLOCK_WARNING_SECONDS} s of GitHub's")
    detail = f"{abs(ahead):,.0f} s {'ahead of' if ahead > 0 else 'behind'} GitHub's."
    fix = "Switch on time synchronisation, as with `timedatectl set-ntp true`."
    return Finding("Clock", "failed" if abs(ahead) >= CLOCK_LIMIT_SECONDS else "warning", detail, fix)


def _lacking(grant: Grant) -> list[str]:
    needed = manifest()["default_permissions"].items()
    return [
        f"{name}: {level}" for name, level in needed if _LEVELS.get(grant.permissions.get(name, ""), 0) < _LEVELS[level]
    ]


def _check_grants(app: Registration, page: str) -> Iterator[Finding]:
    if lacking := _lacking(app):
        fix = f"Grant them at {page}/permissions, then accept the change in each installation."
        yield Finding("Permissions", "failed", f"Missing {', '.join(lacking)}.", fix)
    else:
        yield Finding("Permissions", "ok", ", ".join(manifest()["default_permissions"]))
    if unheard := [name for name in manifest()["default_events"] if name not in app.events]:
        yield Finding("Events", "failed", f"Missing {', '.join(unheard)}.", f"Subscribe at {page}/permissions.")
    else:
        yield Finding("Events", "ok", ", ".join(manifest()["default_events"]))


def _check_installations(app: Registration, installations: list[Installation]) -> Iterator[Finding]:
    sound = []
    for each in installations:
        owner = each.account.login
        if each.suspended_at:
            yield Finding("Installations", "warning", f"{owner} is suspended.", f"Unsuspend it at {each.html_url}.")
        elif unaccepted := [name for name in _lacking(each) if name not in _lacking(app)]:
            detail = f"{owner} has not accepted {', '.join(unaccepted)}."
            yield Finding("Installations", "failed", detail, f"Accept the request at {each.html_url}.")
        else:
            sound.append(owner)
    if sound:
        yield Finding(
            "Installations", "ok", ", ".join(sound[:5]) + (f" and {len(sound) - 5:,} more" if sound[5:] else "")
        )
    if not installations:
        yield Finding("Installations", "warning", "None yet.", f"Install it at {app.html_url}/installations/new.")


async def _check_repository(github: GitHubApp, app: Registration, name: str) -> AsyncIterator[Finding]:
    try:
        installation = await inspection.installation_on(github.api, name)
    except (NotFound, Moved):
        detail = f"The App is not installed on {name}, or that is not its present name."
        yield Finding("Repository", "failed", detail, f"Add it at {app.html_url}/installations/new.")
        return
    if installation.suspended_at:
        yield Finding("Repository", "failed", "Its installation is suspended.", f"See {installation.html_url}.")
        return
    repository = RepoApi(github.installation(installation.id), name)
    facts = await repository.get()
    if facts.get("archived") or facts.get("has_issues") is False:
        fault = "is archived" if facts.get("archived") else "has its issues switched off"
        yield Finding("Repository", "failed", f"{name} {fault}.", f"Change that at {facts['html_url']}/settings.")
    else:
        yield Finding("Repository", "ok", f"installed on {name}")
    try:
        text = await read_config(repository)
    except (UserError, GitHubError) as error:
        yield Finding("Config", "failed", str(error), "It must be UTF-8 text, and the App needs contents: read.")
    else:
        yield (
            Finding("Config", "ok", "none, so the defaults apply") if text is None else check_config(text, CONFIG_PATH)
        )
