"""Requests on behalf of an installation or a person, and within one repository."""

import asyncio
import time
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol
from urllib.parse import quote

import httpx

from bot.errors import UserError
from bot.github.connection import Connection, UntimedLimit, limit_reached
from bot.github.errors import DryRun, GitHubError, Moved, RateLimited, Unauthorised, Unavailable

# Called before each write with whether it is urgent. It may wait briefly, or raise Later.
Pace = Callable[[bool], Awaitable[None]]

# A job that reads many pages or builds many commits would hardly finish if each 5xx sent it back to its start.
SECONDS_BETWEEN_REPEATS = (0.1, 0.5)
_HARMLESS_TO_REPEAT = ("/git/trees", "/git/commits", "/access_tokens")


def segment(name: str) -> str:
    """A label, login or other name as one part of a URL path."""
    if name in ("", ".", ".."):
        raise UserError(f'"{name}" is not a valid name or path')
    return quote(name, safe="")


def segments(path: str) -> str:
    """A file path or a branch name as part of a URL path."""
    return "/".join(map(segment, path.split("/")))


class Credentials(Protocol):
    async def token(self) -> str | None: ...

    def reject(self, token: str | None, refusal: Unauthorised) -> bool:
        """Forget a token that GitHub refused. True if another may be had."""


@dataclass(frozen=True)
class PersonalToken:
    value: str | None = field(repr=False)

    async def token(self) -> str | None:
        return self.value

    def reject(self, token: str | None, refusal: Unauthorised) -> bool:
        return False


@dataclass
class Api:
    connection: Connection
    credentials: Credentials
    pace: Pace | None = None
    budget: dict[str, tuple[int, int]] = field(default_factory=dict)  # resource: remaining, limit
    on_limit: Callable[[str, float], None] | None = None  # told what `hold` is told
    _blocked_until: dict[str, float] = field(default_factory=dict)
    _limits_in_a_row: Counter[str] = field(default_factory=Counter)

    async def request(self, method: str, url: str, *, urgent: bool = False, **options: Any) -> httpx.Response:
        """`options` are those of `Connection.send`. Near the write limit, urgent writes go first."""
        return await self._send(method, url, "read" if method == "GET" else "write", urgent, options)

    async def get(self, url: str, **params: Any) -> Any:
        return (await self.request("GET", url, params=params or None)).json()

    async def pages(self, url: str, **params: Any) -> AsyncIterator[Any]:
        """The body of each page in turn."""
        response = await self.request("GET", url, params={"per_page": 100, **params})
        yield response.json()
        while following := response.links.get("next"):
            response = await self.request("GET", self.own_url(following["url"]))
            yield response.json()

    async def graphql(self, query: str, **variables: Any) -> dict[str, Any]:
        """A query's data. Nodes that are gone or forbidden are null in it; any other error is raised."""
        options = {"json": {"query": query, "variables": variables}}
        response = await self._send("POST", self.connection.graphql_url, "graphql", False, options)
        body = response.json()
        for error in body.get("errors", []):
            if error.get("type") in ("RATE_LIMITED", "RATE_LIMIT"):
                raise self._block("graphql", limit_reached(response))
            if error.get("type") not in ("NOT_FOUND", "FORBIDDEN"):
                failure = GitHubError if error.get("type") else Unavailable
                raise failure(422, error.get("message", ""), "GraphQL")
        return body.get("data") or {}

    def own_url(self, url: str) -> str:
        """An address that GitHub gave us, checked before the token goes there."""
        if not url.startswith(self.connection.api_url + "/"):
            raise GitHubError(0, "a link that leaves the API's host")
        return url

    def hold(self, kind: str, until: float) -> None:
        """Send no request of that kind (read, write or graphql) before then."""
        self._blocked_until[kind] = max(until, self._blocked_until.get(kind, 0))

    async def _send(self, method: str, url: str, kind: str, urgent: bool, options: Mapping[str, Any]) -> httpx.Response:
        for seconds in SECONDS_BETWEEN_REPEATS if kind != "write" or url.endswith(_HARMLESS_TO_REPEAT) else ():
            try:
                return await self._send_once(method, url, kind, urgent, options)
            except Unavailable as error:
                if not error.status:  # After a timeout, the worker has waited long enough.
                    raise
            await asyncio.sleep(seconds)
        return await self._send_once(method, url, kind, urgent, options)

    async def _send_once(
        self, method: str, url: str, kind: str, urgent: bool, options: Mapping[str, Any]
    ) -> httpx.Response:
        blocked_by = ("write", "read") if kind == "write" else (kind,)
        if (wait := max(self._blocked_until.get(name, 0) for name in blocked_by) - time.time()) > 0:
            raise RateLimited(wait, "waiting for GitHub's rate limit")
        token = await self.credentials.token()
        if kind == "write" and self.pace:
            await self.pace(urgent)
        try:
            response = await self._authorised(method, url, token, options)
        except RateLimited as limit:
            raise self._block(kind, limit) from None
        self._limits_in_a_row[kind] = 0
        if (remaining := response.headers.get("x-ratelimit-remaining", "")).isdigit():
            resource = response.headers.get("x-ratelimit-resource", "core")
            self.budget[resource] = int(remaining), int(response.headers.get("x-ratelimit-limit", remaining))
        return response

    async def _authorised(self, method: str, url: str, token: str | None, options: Mapping[str, Any]) -> httpx.Response:
        try:
            return await self.connection.send(method, url, token, **options)
        except Unauthorised as refusal:
            if not self.credentials.reject(token, refusal):
                raise
        return await self.connection.send(method, url, await self.credentials.token(), **options)

    def _block(self, kind: str, limit: RateLimited) -> RateLimited:
        if isinstance(limit, UntimedLimit) and self._blocked_until.get(kind, 0) < time.time():
            limit.seconds *= 2 ** min(self._limits_in_a_row[kind], 5)
            self._limits_in_a_row[kind] += 1
        self.hold(kind, time.time() + limit.seconds)
        if self.on_limit:
            self.on_limit(kind, self._blocked_until[kind])
        return limit


@dataclass(frozen=True)
class RepoApi:
    """Paths are relative to `/repos/{owner}/{repo}`."""

    api: Api
    full_name: str
    dry_run: bool = False

    def url(self, path: str = "") -> str:
        return f"/repos/{segments(self.full_name)}{path}"

    async def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        if self.dry_run and method != "GET":
            raise DryRun(f"{method} {path}")
        return await self.api.request(method, self.url(path), **options)

    async def get(self, path: str = "", **params: Any) -> Any:
        return await self.api.get(self.url(path), **params)

    async def write(self, method: str, path: str, body: Any = None, *, urgent: bool = False) -> Any:
        response = await self.request(method, path, json=body, urgent=urgent)
        return response.json() if response.content else None

    async def items(self, path: str, **params: Any) -> AsyncIterator[Any]:
        async for page in self.api.pages(self.url(path), **params):
            for item in page:
                yield item

    async def graphql(self, query: str, **variables: Any) -> dict[str, Any]:
        return await self.api.graphql(query, **variables)

    async def describe(self) -> Any:
        """The repository itself, under its new name if it was renamed."""
        try:
            return await self.get()
        except Moved as moved:
            return await self.api.get(self.api.own_url(moved.location))
