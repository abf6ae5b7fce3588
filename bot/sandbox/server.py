"""The way of one API call: log, delay and faults, credentials, limits, permissions, endpoint."""

import asyncio
import hashlib
import re
import time
from collections import Counter
from contextlib import suppress
from email.utils import formatdate
from functools import partial

import orjson
from starlette.requests import ClientDisconnect
from starlette.requests import Request as HttpRequest
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import Receive, Scope, Send

from bot.sandbox import graphql, rest, versions  # noqa: F401 (importing the first two fills ENDPOINTS)
from bot.sandbox.access import identify
from bot.sandbox.calls import Call
from bot.sandbox.faults import Fault, Faults
from bot.sandbox.limits import Limits
from bot.sandbox.model import Repository
from bot.sandbox.refusal import Refusal
from bot.sandbox.request import ENDPOINTS, Answer, Endpoint, Request
from bot.sandbox.world import World

_ENTERPRISE_PREFIX = re.compile(r"^/api(/v3(?=/)|(?=/graphql$))")
_BY_ID = re.compile(r"/repositories/(\d+)")
_CONVERTER = re.compile(r":\w+")


def _missing(request: Request) -> Answer:
    raise NotImplementedError(f"The sandbox has no {request.call.method} {request.call.path}")


class Server:
    def __init__(self, world: World, record: bool) -> None:
        self.world = world
        self.calls: list[Call] = []
        self.faults = Faults()
        self.limits = Limits()
        self.crashes: list[Exception] = []
        self.stopping = asyncio.Event()
        self._record = record
        self._running: Counter[str | None] = Counter()
        fallbacks = [
            Endpoint(method, "/{path:path}", None, "read", _missing) for method in {e.method for e in ENDPOINTS}
        ]
        self._routers = {
            fallback.method: Router(
                [self._route(each) for each in (*ENDPOINTS, fallback) if each.method == fallback.method],
                redirect_slashes=False,
            )
            for fallback in fallbacks
        }

    def _route(self, endpoint: Endpoint) -> Route:
        serve = partial(self._serve, endpoint, _CONVERTER.sub("", endpoint.path))
        return Route(endpoint.path, serve, methods=[endpoint.method])

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = _ENTERPRISE_PREFIX.sub("", scope["path"])
        if (by_id := _BY_ID.match(path)) and isinstance(found := self.world.nodes.get(f"R_{by_id[1]}"), Repository):
            path = f"/repos/{found.full_name}{path[by_id.end() :]}"
        with suppress(ClientDisconnect):
            await self._routers.get(scope["method"], self._routers["GET"])({**scope, "path": path}, receive, send)

    async def _serve(self, endpoint: Endpoint, route: str, http: HttpRequest) -> Response:
        body, headers = await http.body(), dict(http.headers)
        call = Call(http.method, http.scope["path"], http.scope["query_string"].decode(), route, time.monotonic())
        call.api_version = headers.get("x-github-api-version")
        call.is_write = (endpoint.needs or "").endswith(":write")
        call.body = body if self._record else b""
        self.calls.append(call)
        self._running[credentials := headers.get("authorization")] += 1
        try:
            if self.faults.delay:
                await asyncio.sleep(self.faults.delay)
            fault = self.faults.draw(call.method, call.path)
            answer = await self._spoil(fault, call) if fault and not fault.after else None
            if answer is None:
                with self.world.lock:
                    answer = self._answer(endpoint, call, http, headers, body)
            if fault and fault.after:
                answer = await self._spoil(fault, call) or answer
        except Exception as crash:
            self.crashes.append(crash)
            answer = _refuse(Refusal(501 if isinstance(crash, NotImplementedError) else 500, repr(crash)))
        finally:
            self._running[credentials] -= 1
        call.status = answer.status
        content = _encode(answer)
        call.response = content if self._record and "content-type" not in answer.headers else b""
        answer.headers["date"] = formatdate(self.world.now(), usegmt=True)
        return Response(content, answer.status, answer.headers, "application/json; charset=utf-8" if content else None)

    async def _spoil(self, fault: Fault, call: Call) -> Answer | None:
        if fault.action:
            await asyncio.to_thread(fault.action)
        if fault.hang:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.stopping.wait(), fault.hang)
        call.injected = fault.answer is not None
        return _refuse(fault.answer) if fault.answer else None

    def _answer(
        self, endpoint: Endpoint, call: Call, http: HttpRequest, headers: dict[str, str], body: bytes
    ) -> Answer:
        window = None
        try:
            if call.api_version not in (None, versions.DEFAULT, versions.LATEST):
                raise Refusal(410, f"API version {call.api_version} is not supported")
            caller = identify(self.world, headers.get("authorization"))
            request = Request(self.world, self.limits, call, caller, http.path_params, headers, body)
            if endpoint.needs != "unmetered":
                window = self.limits.primary(caller.budget, _resource(call), self.world.now())
                if not window.remaining:
                    return _exhausted(call, window.headers)
                running = self._running[headers.get("authorization")]
                self.limits.spend_secondary(caller.budget, window.resource, call.is_write, running, self.world.now())
                window.used += 1
            _authorise(endpoint, request)
            answer = endpoint.handle(request)
            if call.api_version == versions.LATEST and call.path != "/graphql":
                answer.content = versions.in_latest(answer.content)
            answer.content = _encode(answer)
            if call.method == "GET" and answer.status == 200 and window:
                # An ETag holds for one token only.
                digest = hashlib.sha256(answer.content + headers.get("authorization", "").encode())
                answer.headers["etag"] = f'W/"{digest.hexdigest()}"'
                if headers.get("if-none-match") == answer.headers["etag"]:
                    answer.content, answer.status = None, 304
                    window.used -= 1
        except Refusal as refusal:
            answer = _refuse(refusal)
        answer.headers |= window.headers if window else {}
        return answer


def _resource(call: Call) -> str:
    return "graphql" if call.path == "/graphql" else "core"


def _exhausted(call: Call, headers: dict[str, str]) -> Answer:
    message = "API rate limit exceeded"
    if call.path == "/graphql":
        return Answer({"errors": [{"type": "RATE_LIMITED", "message": message}]}, 200, headers)
    return _refuse(Refusal(403, message, headers=headers))


def _authorise(endpoint: Endpoint, request: Request) -> None:
    if endpoint.needs == "jwt":
        if not request.caller.is_app:
            raise Refusal(401, "A JSON web token could not be decoded")
    elif request.caller.is_app:
        raise Refusal(401, "Bad credentials")
    elif endpoint.needs and ":" in endpoint.needs:
        request.caller.require(request.repository, endpoint.needs, endpoint.role)


def _refuse(refusal: Refusal) -> Answer:
    return Answer(refusal.body, refusal.status, dict(refusal.headers))


def _encode(answer: Answer) -> bytes:
    content = answer.content
    return content if isinstance(content, bytes) else b"" if content is None else orjson.dumps(content)
