"""Signed deliveries, and the ways in which they go wrong."""

import asyncio
import hmac
import itertools
import random
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from urllib.parse import urlencode

import aiohttp
import orjson

from bot.sandbox.app import App
from bot.sandbox.refusal import Json
from bot.sandbox.waiting import wait_until

ANSWER_SECONDS = 10
MAX_BYTES = 25 * 1024 * 1024


@dataclass(eq=False, slots=True)
class Delivery:
    id: int
    guid: str
    event: str
    action: str | None
    installation_id: int | None
    repository_id: int | None
    body: bytes = field(repr=False)
    redelivery: bool = False
    status_code: int | None = None  # None until tried, 0 when nothing answered
    delivered_at: int = 0
    time: float = 0.0  # time.monotonic() when sent
    duration: float = 0.0

    @property
    def payload(self) -> Json:
        payload: Json = orjson.loads(self.body)
        return payload

    @property
    def succeeded(self) -> bool:
        return 200 <= (self.status_code or 0) < 300


class Webhooks:
    def __init__(self, app: App, now: Callable[[], int], record: bool) -> None:
        self.url: str | None = None
        self.other_urls: list[str] = []  # These share the deliveries with `url`, as behind a load balancer.
        self.content_type = "json"
        self.concurrency = 1  # one at a time keeps the order
        self.copies = 1  # the copies of a delivery are sent at the same moment
        self.loss = 0.0
        self.jitter = 0.0
        self.random = random.Random(0)
        self.deliveries: list[Delivery] = []
        self._app, self._now, self._record = app, now, record
        self._new_id = itertools.count(100_000_000_001).__next__
        self._held: list[Delivery] | None = None
        self._unanswered: set[object] = set()
        self._queue: asyncio.Queue[tuple[object, Delivery]] = asyncio.Queue()
        self._loop: asyncio.AbstractEventLoop

    def send(self, event: str, payload: Json) -> None:
        body = orjson.dumps(payload)
        if len(body) > MAX_BYTES:
            return
        ids = [payload.get(key, {}).get("id") for key in ("installation", "repository")]
        delivery = Delivery(self._new_id(), str(uuid.uuid4()), event, payload.get("action"), ids[0], ids[1], body)
        self.deliveries.append(delivery)
        if self._held is not None:
            self._held.append(delivery)
        elif self.url is None or self.random.random() < self.loss:
            self._lose(delivery)
        else:
            self._enqueue(delivery)

    def redeliver(self, delivery: Delivery) -> Delivery:
        again = replace(delivery, id=self._new_id(), redelivery=True, status_code=None)
        self.deliveries.append(again)
        self._enqueue(again)
        return again

    @contextmanager
    def held(self) -> Iterator[list[Delivery]]:
        """Gather deliveries in a list, and send what it holds at the end. Those taken out of it have failed."""
        start = len(self.deliveries)
        held = self._held = []
        try:
            yield held
        finally:
            end, self._held = len(self.deliveries), None
            for delivery in set(self.deliveries[start:end]).difference(held):
                self._lose(delivery)
            for delivery in held:
                self._enqueue(delivery)

    def wait(self, timeout: float = 30) -> None:
        """Until every delivery that is on its way has been answered, or has failed."""
        wait_until(lambda: not self._unanswered, timeout, lambda: f"{len(self._unanswered)} deliveries are unanswered")

    def _lose(self, delivery: Delivery) -> None:
        delivery.status_code, delivery.delivered_at = 0, self._now()

    def _enqueue(self, delivery: Delivery) -> None:
        ticket = object()
        self._unanswered.add(ticket)
        put = self._queue.put_nowait
        if self.jitter:
            delay = self.random.uniform(0, self.jitter)
            self._loop.call_soon_threadsafe(self._loop.call_later, delay, put, (ticket, delivery))
        else:
            self._loop.call_soon_threadsafe(put, (ticket, delivery))

    async def run(self) -> None:
        self._loop = asyncio.get_running_loop()
        timeout = aiohttp.ClientTimeout(total=ANSWER_SECONDS)
        sending: set[asyncio.Task[None]] = set()
        ended = asyncio.Event()

        def end(task: asyncio.Task[None]) -> None:
            sending.remove(task)
            ended.set()

        async with (
            aiohttp.ClientSession(timeout=timeout, connector=aiohttp.TCPConnector(limit=0)) as session,
            asyncio.TaskGroup() as group,
        ):
            while True:
                ticket, delivery = await self._queue.get()
                while len(sending) >= self.concurrency:
                    ended.clear()
                    await ended.wait()
                sending.add(task := group.create_task(self._deliver(session, ticket, delivery)))
                task.add_done_callback(end)

    async def _deliver(self, session: aiohttp.ClientSession, ticket: object, delivery: Delivery) -> None:
        as_form = self.content_type == "form"
        body = urlencode({"payload": delivery.body}).encode() if as_form else delivery.body
        headers = {
            "Content-Type": "application/x-www-form-urlencoded" if as_form else "application/json",
            "User-Agent": "GitHub-Hookshot/sandbox",
            "X-GitHub-Event": delivery.event,
            "X-GitHub-Delivery": delivery.guid,
            "X-GitHub-Hook-ID": "1",
            "X-GitHub-Hook-Installation-Target-ID": str(self._app.id),
            "X-GitHub-Hook-Installation-Target-Type": "integration",
            "X-Hub-Signature-256": "sha256=" + hmac.digest(self._app.webhook_secret.encode(), body, "sha256").hex(),
        }
        delivery.time, delivery.delivered_at = time.monotonic(), self._now()
        statuses = await asyncio.gather(*(self._post(session, body, headers) for _ in range(self.copies)))
        delivery.duration = time.monotonic() - delivery.time
        delivery.status_code = min(filter(None, statuses), default=0)
        if delivery.succeeded and not self._record:
            delivery.body = b"{}"
        self._unanswered.discard(ticket)

    async def _post(self, session: aiohttp.ClientSession, body: bytes, headers: dict[str, str]) -> int:
        try:
            url = self.random.choice([self.url, *self.other_urls]) if self.other_urls else self.url
            async with session.post(url or "", data=body, headers=headers, allow_redirects=False) as response:
                await response.read()
                return response.status
        except (aiohttp.ClientError, TimeoutError):
            return 0
