"""The App's identity: its JWT and its installations' tokens."""

import asyncio
import time
from collections.abc import Callable
from datetime import datetime
from functools import partial

import jwt
from cachetools import LRUCache
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from bot.errors import UserError
from bot.github.api import Api, Pace
from bot.github.connection import Connection
from bot.github.errors import Unauthorised

RENEW_EARLY_SECONDS = 300


class AppToken:
    def __init__(self, app_id: str, private_key: str) -> None:
        try:
            key = load_pem_private_key(private_key.encode(), password=None)
        except (ValueError, TypeError):
            key = None
        if not isinstance(key, RSAPrivateKey):
            raise UserError(
                "The private key is not an RSA key in PEM form. Download a new one from the App's settings."
            )
        self._app_id, self._key = app_id, key
        self._token, self._expires_at = "", 0
        self._clock_error = 0.0

    async def token(self) -> str:
        now = int(time.time() - self._clock_error)
        if now > self._expires_at - RENEW_EARLY_SECONDS:
            self._expires_at = now + 540  # A minute's margin at both ends, for clocks that differ.
            self._token = jwt.encode(
                {"iat": now - 60, "exp": self._expires_at, "iss": self._app_id}, self._key, "RS256"
            )
        return self._token

    def reject(self, token: str | None, refusal: Unauthorised) -> bool:
        """The usual cause is a wrong clock, so the next one is signed by GitHub's."""
        self._clock_error, self._expires_at = time.time() - (refusal.github_time or time.time()), 0
        return True


class InstallationToken:
    def __init__(self, app: Api, installation_id: int) -> None:
        self._app, self._id = app, installation_id
        self._token, self._expires_at = "", 0.0
        self._minting = asyncio.Lock()

    async def token(self) -> str:
        async with self._minting:
            if time.time() > self._expires_at - RENEW_EARLY_SECONDS:
                await self._mint()
            return self._token

    def reject(self, token: str | None, refusal: Unauthorised) -> bool:
        if token == self._token:
            self._expires_at = 0
        return True

    async def _mint(self) -> None:
        minted = (await self._app.request("POST", f"/app/installations/{self._id}/access_tokens")).json()
        self._token, self._expires_at = minted["token"], datetime.fromisoformat(minted["expires_at"]).timestamp()


class GitHubApp:
    def __init__(
        self, connection: Connection, app_id: str, private_key: str, pace: Callable[[int], Pace] | None = None
    ) -> None:
        self.api = Api(connection, AppToken(app_id, private_key), on_limit=partial(self._note_limit, 0))
        self.limits_met: dict[tuple[int, str], float] = {}  # by installation (0 for the App) and kind: until when
        self.installations: LRUCache[int, Api] = LRUCache(20_000)
        self.known_login: str | None = None
        self._pace = pace
        self._asking = asyncio.Lock()

    def installation(self, installation_id: int) -> Api:
        if installation_id not in self.installations:
            token = InstallationToken(self.api, installation_id)
            pace = self._pace(installation_id) if self._pace else None
            on_limit = partial(self._note_limit, installation_id)
            self.installations[installation_id] = Api(self.api.connection, token, pace, on_limit=on_limit)
        return self.installations[installation_id]

    def _note_limit(self, installation_id: int, kind: str, until: float) -> None:
        self.limits_met[installation_id, kind] = until

    async def login(self) -> str:
        """The name that our own writes carry."""
        async with self._asking:
            if self.known_login is None:
                self.known_login = f"{(await self.api.get('/app'))['slug']}[bot]"
            return self.known_login
