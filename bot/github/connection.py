"""HTTP to GitHub through githubkit, with its retries, cache and redirects off: each can double or hide a write."""

import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, asynccontextmanager
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.request import getproxies, proxy_bypass

import httpx
from githubkit import GitHub, Response, UnauthAuthStrategy
from githubkit.exception import RequestError, RequestFailed, RequestTimeout
from httpx_aiohttp import AiohttpTransport

from bot.github.errors import GitHubError, Moved, NotFound, RateLimited, ReadOnly, Suspended, Unauthorised, Unavailable

# The one version that github.com and every supported Enterprise Server know.
API_VERSION = "2022-11-28"
MAX_CONNECTIONS = 100


class _Client(httpx.AsyncClient):
    """Straight to the transport: we use none of httpx's authentication, redirects and cookies, which cost as much."""

    async def send(self, request: httpx.Request, *, stream: bool = False, **_: Any) -> httpx.Response:
        response = await self._transport.handle_async_request(request)
        if not stream:
            async with aclosing(response):
                await response.aread()
        return response


class _Kit(GitHub[UnauthAuthStrategy]):
    """githubkit would make a client for every request, and close its connections afterwards."""

    client: _Client

    @asynccontextmanager
    async def get_async_client(self) -> AsyncGenerator[httpx.AsyncClient]:
        yield self.client


class Connection:
    def __init__(self, api_url: str, timeout: float = 20) -> None:
        self.api_url = api_url.rstrip("/")
        self.graphql_url = self.api_url.removesuffix("/v3") + "/graphql"
        url = httpx.URL(self.api_url)
        proxy = None if proxy_bypass(url.host) else getproxies().get(url.scheme)
        transport = AiohttpTransport(
            limits=httpx.Limits(max_connections=MAX_CONNECTIONS, keepalive_expiry=4),
            proxy=httpx.Proxy(proxy) if proxy else None,
        )
        self._kit = _Kit(base_url=self.api_url, auto_retry=False, http_cache=False)
        self._kit.client = _Client(
            base_url=self.api_url,
            headers={"User-Agent": "triagist", "Accept": self._kit.config.accept, "Cache-Control": "no-cache"},
            timeout=timeout,
            trust_env=False,
            transport=transport,
        )

    async def send(
        self,
        method: str,
        url: str,
        token: str | None,
        *,
        json: Any = None,
        params: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        stream: bool = False,
    ) -> httpx.Response:
        """A 2xx or 304 answer. Anything else raises an error of `bot.github.errors`."""
        request = f"{method} {url.partition('?')[0]}"
        sent = {"X-GitHub-Api-Version": API_VERSION, **(headers or {})}
        if token:
            sent["Authorization"] = f"Bearer {token}"
        try:
            answer: Response[Any] = await self._kit.arequest(
                method, url, json=json, params=params, headers=sent, stream=stream
            )
        except RequestFailed as error:
            raise _refusal(error.response.raw_response, request) from None
        except (RequestError, RequestTimeout) as error:
            raise Unavailable(0, type(error.exc).__name__, request) from None
        response = answer.raw_response
        if response.has_redirect_location:
            await response.aclose()
            raise Moved(response.status_code, str(response.url.join(response.headers["location"])), request)
        return response

    async def close(self) -> None:
        await self._kit.client.aclose()


def limit_reached(response: httpx.Response) -> RateLimited:
    headers = response.headers
    if headers.get("retry-after", "").isdigit():
        return RateLimited(int(headers["retry-after"]), "GitHub asked us to wait")
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return RateLimited(max(1, int(headers["x-ratelimit-reset"]) - time.time() + 1), "GitHub's rate limit is spent")
    return UntimedLimit(60, "GitHub's secondary rate limit")


class UntimedLimit(RateLimited):
    """GitHub named no time, and asks for longer waits while the limit lasts."""


def _refusal(response: httpx.Response, request: str) -> Exception:
    status, message = response.status_code, _message(response)
    words = message.lower()
    spent = "retry-after" in response.headers or response.headers.get("x-ratelimit-remaining") == "0"
    if status == 429 or (status == 403 and (spent or "rate limit" in words or "abuse" in words)):
        return limit_reached(response)
    if status == 422 and "submitted too quickly" in words:
        return limit_reached(response)
    if status >= 500 or status == 408:
        return Unavailable(status, message, request)
    if status == 401 or (status == 404 and "integration not found" in words):  # The latter is a wrong APP_ID.
        date = parsedate_tz(response.headers.get("date"))
        return Unauthorised(status, message, request, mktime_tz(date) if date else None)
    if status == 403 and "installation" in words and "suspended" in words:
        return Suspended()
    if status in (404, 410):
        return NotFound(status, message, request)
    if status == 403 and ("locked" in words or "archived" in words):
        return ReadOnly(status, message, request)
    return GitHubError(status, message, request)


def _message(response: httpx.Response) -> str:
    try:
        body = response.json()
        details = [
            item.get("message") or item.get("code") if isinstance(item, dict) else item
            for item in body.get("errors", [])
        ]
        return "; ".join(str(part) for part in (body["message"], *details) if part)[:500]
    except (ValueError, KeyError, AttributeError, TypeError):
        return response.reason_phrase
