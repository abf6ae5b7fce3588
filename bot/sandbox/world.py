"""All state, the clock, and the announcement of changes. One lock guards it."""

import itertools
import threading
import time
from dataclasses import dataclass

from bot.sandbox.app import App
from bot.sandbox.model import Account, Comment, Installation, Issue, Repository
from bot.sandbox.payloads import Payloads
from bot.sandbox.refusal import Json
from bot.sandbox.webhooks import Webhooks


@dataclass(slots=True)
class Token:
    account: Account
    installation: Installation | None = None
    expires_at: float = float("inf")


class World:
    def __init__(self, url: str, record: bool) -> None:
        self.url = url
        self.lock = threading.RLock()
        self.clock_offset = 0.0
        # Beyond 32 bits, like GitHub's ids of issues and comments, so that a narrow column fails here first.
        self.new_id = itertools.count(5_000_000_001).__next__
        self.accounts: dict[str, Account] = {}
        self.repositories: dict[str, Repository] = {}  # by lower-case full name, former names too
        self.installations: dict[int, Installation] = {}
        self.nodes: dict[str, Repository | Issue | Comment] = {}
        self.tokens: dict[str, Token] = {}
        self.manifests: dict[str, tuple[Json, Account, int]] = {}  # by code: with its owner and expiry
        self.downloads: dict[str, tuple[Repository, str, int]] = {}  # by token: with its commit and expiry
        self.app = App(4242, self.account("acme", "Organization"), self.account("triagist[bot]", "Bot"))
        self.payloads = Payloads(url, self.app)
        self.webhooks = Webhooks(self.app, self.now, record)

    def now(self) -> int:
        return int(time.time() + self.clock_offset)

    def account(self, login: str, type: str = "User") -> Account:
        if login.lower() not in self.accounts:
            self.accounts[login.lower()] = Account(1001 + len(self.accounts), login, type)
        return self.accounts[login.lower()]

    def announce(
        self, event: str, action: str | None, repository: Repository, sender: Account, /, **fields: object
    ) -> None:
        """Send a repository's webhook, if the App is there to hear it."""
        installation = repository.installation
        if not installation or installation.suspended_at or event not in self.app.events:
            return
        payload: Json = {
            "repository": self.payloads.repository(repository),
            "sender": self.payloads.user(sender),
            "installation": {"id": installation.id, "node_id": f"II_{installation.id}"},
            **fields,
        }
        if repository.owner.type == "Organization":
            payload["organization"] = self.payloads.organization(repository.owner)
        self.webhooks.send(event, {"action": action, **payload} if action else payload)
