"""HTTP to trackers: bounded in size, without cookies, and following no redirect by itself."""

import ipaddress
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar
from urllib.request import getproxies, proxy_bypass

import aiohttp
from aiohttp.abc import ResolveResult
from pydantic import BaseModel, ValidationError
from yarl import URL

from bot.trackers.ticket import Unreadable

MAX_BYTES = 2 * 1024 * 1024

M = TypeVar("M", bound=BaseModel)


class PublicResolver(aiohttp.ThreadedResolver):
    """The connection is made to the very addresses that were checked, so a name cannot change in between."""

    async def resolve(
        self, host: str, port: int = 0, family: socket.AddressFamily = socket.AF_INET
    ) -> list[ResolveResult]:
        found = await super().resolve(host, port, family)
        if not all(ipaddress.ip_address(result["host"]).is_global for result in found):
            raise Unreadable(f"{host} is not a public address")
        return found


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    content_type: str
    charset: str | None
    location: str | None
    body: bytes


async def get(url: str, headers: Mapping[str, str], *, public_only: bool = False) -> Answer:
    address = URL(url)
    # A proxy would resolve the name itself, past our check.
    proxy = None if public_only or proxy_bypass(address.host or "") else getproxies().get(address.scheme)
    connector = aiohttp.TCPConnector(resolver=PublicResolver() if public_only else None)
    try:
        async with (
            aiohttp.ClientSession(connector=connector, headers={"User-Agent": "triagist", **headers}) as session,
            session.get(address, allow_redirects=False, proxy=proxy) as response,
        ):
            body = bytearray()
            async for chunk in response.content.iter_chunked(64 * 1024):
                body += chunk
                if len(body) > MAX_BYTES:
                    raise Unreadable(f"{address.host} sent more than {MAX_BYTES // 2**20} MB")
            location = response.headers.get("location")
            return Answer(response.status, response.content_type, response.charset, location, bytes(body))
    except (aiohttp.ClientError, ValueError) as error:
        raise Unreadable(f"{address.host} could not be reached ({type(error).__name__})") from None


async def get_json(url: str, headers: Mapping[str, str], model: type[M]) -> M:
    """Only 200 counts: Azure DevOps answers a bad token with 203 or 302 and a sign-in page."""
    answer = await get(url, {"Accept": "application/json", **headers})
    if answer.status != 200:
        hint = "; check the token" if answer.status in (203, 302, 401, 403) else ""
        raise Unreadable(f"{URL(url).host} answered {answer.status}{hint}")
    try:
        return model.model_validate_json(answer.body)
    except ValidationError:
        raise Unreadable(f"{URL(url).host} answered with something other than a ticket") from None
