import secrets

from bot.sandbox.model import Installation, Repository
from bot.sandbox.refusal import Json, Refusal
from bot.sandbox.world import Token, World

TOKEN_SECONDS = 3600


def _announce(world: World, event: str, action: str, installation: Installation, **fields: object) -> None:
    payload = {
        "installation": world.payloads.installation(installation),
        "sender": world.payloads.user(installation.account),
    }
    world.webhooks.send(event, {"action": action, **payload, **fields})


def _announce_whole(world: World, action: str, installation: Installation) -> None:
    repositories = [world.payloads.short_repository(repository) for repository in installation.repositories]
    _announce(world, "installation", action, installation, repositories=repositories)


def _announce_change(world: World, action: str, installation: Installation, repository: Repository) -> None:
    fields: Json = {
        "repositories_added": [],
        "repositories_removed": [],
        "repository_selection": "selected",
        "requester": None,
    }
    fields[f"repositories_{action}"] = [world.payloads.short_repository(repository)]
    _announce(world, "installation_repositories", action, installation, **fields)


def install(world: World, repository: Repository, announce: bool) -> Installation:
    owner = repository.owner
    existing = next((each for each in world.installations.values() if each.account is owner), None)
    installation = existing or Installation(world.new_id(), owner, dict(world.app.permissions), world.now())
    world.installations[installation.id] = repository.installation = installation
    installation.repositories.append(repository)
    if announce and existing:
        _announce_change(world, "added", installation, repository)
    elif announce:
        _announce_whole(world, "created", installation)
    return installation


def remove(world: World, repository: Repository) -> None:
    if installation := repository.installation:
        repository.installation = None
        installation.repositories.remove(repository)
        _announce_change(world, "removed", installation, repository)


def uninstall(world: World, installation: Installation) -> None:
    del world.installations[installation.id]
    for repository in installation.repositories:
        repository.installation = None
    _announce_whole(world, "deleted", installation)


def set_suspended(world: World, installation: Installation, suspended: bool) -> None:
    installation.suspended_at = world.now() if suspended else None
    _announce_whole(world, "suspend" if suspended else "unsuspend", installation)


def check_active(installation: Installation) -> None:
    if installation.suspended_at:
        raise Refusal(403, "This installation has been suspended")


def mint_token(world: World, installation: Installation) -> str:
    check_active(installation)
    token = f"ghs_{world.app.id}_{secrets.token_urlsafe(96)}"
    world.tokens[token] = Token(world.app.bot, installation, world.now() + TOKEN_SECONDS)
    return token
