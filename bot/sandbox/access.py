"""Who is calling, and what they may do."""

import time
from dataclasses import dataclass

import jwt

from bot.sandbox.actions.installations import check_active
from bot.sandbox.app import signing_key
from bot.sandbox.model import Account, Installation, Repository
from bot.sandbox.refusal import Refusal, not_found
from bot.sandbox.world import World

MAX_JWT_SECONDS = 600


@dataclass(frozen=True, slots=True)
class Caller:
    account: Account | None = None
    installation: Installation | None = None
    is_app: bool = False  # holds the App's JWT

    @property
    def budget(self) -> object:
        """Whose rate limits the call counts against."""
        return "app" if self.is_app else self.installation or self.account

    def sees(self, world: World, repository: Repository) -> bool:
        if repository.node_id not in world.nodes:
            return False
        if not repository.private:
            return True
        if self.installation:
            return repository.installation is self.installation
        return self.account is not None and repository.allows(self.account, "read")

    def require(self, repository: Repository, permission: str, role: str = "read") -> None:
        """An installation needs the permission (such as `issues:write`), a person the role."""
        name, _, level = permission.partition(":")
        is_open = level == "read" and role == "read" and not repository.private
        if self.installation:
            granted = self.installation.permissions.get(name) if repository.installation is self.installation else None
            if granted not in (level, "write") and not is_open:
                accepted = {"x-accepted-github-permissions": f"{name}={level}"}
                raise Refusal(403, "Resource not accessible by integration", headers=accepted)
        elif self.account is None:
            if not is_open:
                raise Refusal(401, "Requires authentication")
        elif not repository.allows(self.account, role):
            raise Refusal(403, f"Must have {role} access to this repository.") if level == "read" else not_found()
        if level == "write" and repository.archived:
            raise Refusal(403, "Repository was archived so is read-only.")


def identify(world: World, authorization: str | None) -> Caller:
    if not authorization:
        return Caller()
    scheme, _, secret = authorization.partition(" ")
    if scheme.lower() == "bearer" and secret.count(".") == 2:
        _verify_jwt(world, secret)
        return Caller(is_app=True)
    token = world.tokens.get(secret) if scheme.lower() in ("bearer", "token") else None
    if token is None or token.expires_at <= world.now():
        raise Refusal(401, "Bad credentials")
    if token.installation:
        if token.installation.id not in world.installations:
            raise Refusal(401, "Bad credentials")
        check_active(token.installation)
    return Caller(token.account, token.installation)


def _verify_jwt(world: World, token: str) -> None:
    """By the machine's clock, so that advancing the sandbox's does not lock the App out."""
    try:
        claims = jwt.decode(token, signing_key().public_key(), ["RS256"], options={"require": ["exp", "iat", "iss"]})
    except jwt.PyJWTError as error:
        raise Refusal(401, "A JSON web token could not be decoded") from error
    if claims["exp"] > time.time() + MAX_JWT_SECONDS:
        raise Refusal(401, "'Expiration time' claim ('exp') is too far in the future")
    if str(claims["iss"]) not in (str(world.app.id), world.app.client_id):
        raise Refusal(404, "Integration not found")
