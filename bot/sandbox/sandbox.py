"""The sandbox as its users see it: a server in a background thread, driven from any other."""

import asyncio
import socket
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Self, TypeVar

import jwt
import uvicorn

from bot.sandbox.actions import installations, refs
from bot.sandbox.app import signing_key
from bot.sandbox.calls import Call
from bot.sandbox.model import ROLES, Installation, Repository, Role
from bot.sandbox.payloads import LONG_AGO
from bot.sandbox.person import Person
from bot.sandbox.server import Server
from bot.sandbox.waiting import wait_until
from bot.sandbox.world import World

T = TypeVar("T")


class Sandbox:
    def __init__(self, *, record: bool = True) -> None:
        """Without `record`, calls and successful deliveries are logged without their bodies, to spare memory."""
        self._socket = socket.create_server(("127.0.0.1", 0), backlog=2048)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.url = f"http://127.0.0.1:{self._socket.getsockname()[1]}"
        self._world = World(self.url, record)
        self._server = Server(self._world, record)
        self.app, self.webhooks = self._world.app, self._world.webhooks
        self.calls, self.faults, self.limits = self._server.calls, self._server.faults, self._server.limits
        self._people: dict[str, Person] = {}
        self._config = uvicorn.Config(
            self._server,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            date_header=False,
            timeout_keep_alive=3600,
        )
        self._started = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sandbox", daemon=True)
        self._loop: asyncio.AbstractEventLoop

    def __enter__(self) -> Self:
        self._thread.start()
        self._started.wait()
        self._raise_crash()
        return self

    def __exit__(self, *exception: object) -> None:
        self._loop.call_soon_threadsafe(self._server.stopping.set)
        self._thread.join()
        self._raise_crash()

    def _raise_crash(self) -> None:
        if self._server.crashes:
            raise self._server.crashes[0]

    def _run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=self._config.get_loop_factory()) as runner:
                runner.run(self._serve())
        except Exception as crash:
            self._server.crashes.append(crash)
        finally:
            self._started.set()

    async def _serve(self) -> None:
        self._loop = asyncio.get_running_loop()
        server = uvicorn.Server(self._config)
        delivering = asyncio.create_task(self.webhooks.run())
        serving = asyncio.create_task(server.serve([self._socket]))
        await asyncio.sleep(0)  # lets both tasks begin; the socket is listening already
        self._started.set()
        await self._server.stopping.wait()
        server.should_exit = True
        await serving
        delivering.cancel()
        with suppress(asyncio.CancelledError):
            await delivering

    @property
    def environment(self) -> dict[str, str]:
        """The variables that point `triagist serve` here."""
        return {
            "APP_ID": str(self.app.id),
            "PRIVATE_KEY": self.app.private_key,
            "WEBHOOK_SECRET": self.app.webhook_secret,
            "GITHUB_API_URL": self.url,
        }

    @property
    def writes(self) -> list[Call]:
        return [call for call in self.calls if call.is_write]

    def wait_until(self, condition: Callable[[], T | None], timeout: float = 20) -> T:
        """The condition's first true value."""

        def explain() -> str:
            return "\n".join(
                map(repr, ["last calls and deliveries", *self.calls[-15:], *self.webhooks.deliveries[-5:]])
            )

        def check() -> T | None:
            self._raise_crash()
            return condition()

        return wait_until(check, timeout, explain)

    def advance(self, seconds: float) -> None:
        """Move the clock of timestamps, tokens and rate limits."""
        self._world.clock_offset += seconds

    def repository(
        self,
        full_name: str = "acme/shop",
        files: Mapping[str, str | bytes] | None = None,
        *,
        private: bool = False,
        installed: bool = True,
        announce: bool = False,
        default_branch: str = "main",
    ) -> Repository:
        """With a README, or with these files; with none it is empty. An unknown owner is an organisation."""
        login, name = full_name.split("/")
        world = self._world
        with world.lock:
            owner = world.account(login, "Organization")
            repository = Repository(world.new_id(), owner, name, private, world.now(), default_branch)
            world.repositories[full_name.lower()] = world.nodes[repository.node_id] = repository
            if contents := {"README.md": f"# {name}\n"} if files is None else files:
                commit = refs.commit_files(world, repository, owner, None, contents, "Initial commit")
                repository.refs[f"refs/heads/{default_branch}"] = commit.sha
            if installed:
                installations.install(world, repository, announce)
            return repository

    def _person(self, login: str, type: str) -> Person:
        with self._world.lock:
            if login not in self._people:
                self._people[login] = Person(self._world, self._world.account(login, type))
            return self._people[login]

    def user(self, login: str) -> Person:
        return self._person(login, "User")

    def bot(self, slug: str) -> Person:
        return self._person(f"{slug.removesuffix('[bot]')}[bot]", "Bot")

    def member(self, repository: Repository, login: str, role: str = "write", *, base: str | None = None) -> Person:
        """A user with a role. A custom role names the `base` that it extends."""
        if (base or role) not in ROLES:
            raise ValueError(f"{base or role} is not one of {', '.join(ROLES)}")
        person = self.user(login)
        repository.roles[person.account] = Role(role, base or role)
        return person

    def install(self, repository: Repository) -> Installation:
        with self._world.lock:
            return installations.install(self._world, repository, announce=True)

    def remove(self, repository: Repository) -> None:
        """Take one repository out of its installation."""
        with self._world.lock:
            installations.remove(self._world, repository)

    def uninstall(self, installation: Installation) -> None:
        with self._world.lock:
            installations.uninstall(self._world, installation)

    def suspend(self, installation: Installation) -> None:
        with self._world.lock:
            installations.set_suspended(self._world, installation, True)

    def unsuspend(self, installation: Installation) -> None:
        with self._world.lock:
            installations.set_suspended(self._world, installation, False)

    def installation_token(self, installation: Installation) -> str:
        with self._world.lock:
            return installations.mint_token(self._world, installation)

    def expire_tokens(self) -> None:
        with self._world.lock:
            for token in self._world.tokens.values():
                if token.installation:
                    token.expires_at = 0

    def app_jwt(self) -> str:
        now = int(time.time())
        return jwt.encode({"iat": now - 60, "exp": now + 540, "iss": str(self.app.id)}, signing_key(), "RS256")

    def ping(self) -> None:
        hook = {"id": 1, "type": "App", "name": "web", "active": True, "events": self.app.events, "app_id": self.app.id}
        details = {
            "config": {"content_type": self.webhooks.content_type},
            "created_at": LONG_AGO,
            "updated_at": LONG_AGO,
        }
        with self._world.lock:
            self.webhooks.send("ping", {"zen": "Keep it quiet.", "hook_id": 1, "hook": hook | details})
