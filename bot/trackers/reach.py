"""Choosing where a reference is looked up. Credentials go to the operator's addresses, never to an issue's."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from bot.github.api import Api
from bot.github.tickets import fetch_ticket, is_github_address
from bot.text.reading import Reading
from bot.text.references import Reference
from bot.trackers import azure, jira, pages
from bot.trackers.settings import Binding, is_under
from bot.trackers.ticket import Link, Ticket, Unreadable, link_to

MAX_SECONDS = 5
MAX_TRIES = 3

Fetch = Callable[[], Awaitable[Ticket]]


@dataclass(frozen=True)
class Reach:
    """What one repository, or one user of the command line, may read."""

    github: Api
    home: str | None  # the repository that `#123` is in
    bindings: tuple[Binding, ...]
    hosts: tuple[str, ...]
    public_only: bool = True  # of the other repositories

    async def follow(
        self, references: list[Reference], reading: Reading, report: Callable[[Reference, str], None]
    ) -> Link:
        """The first ticket that can be read. `report` is told why others could not."""
        ways = [(reference, fetch) for reference in references for fetch in self._ways(reference)]
        if not ways:
            report(references[0], "no tracker or host is set up for it")
        deadline = asyncio.get_running_loop().time() + MAX_SECONDS
        for reference, fetch in ways[:MAX_TRIES]:
            try:
                async with asyncio.timeout_at(deadline):
                    return link_to(reference, await fetch(), reading)
            except Unreadable as error:
                report(reference, str(error))
            except TimeoutError:
                report(reference, f"no answer within {MAX_SECONDS} s")
                break
        return link_to(references[0], None, reading)

    def _ways(self, reference: Reference) -> list[Fetch]:
        url = reference.url
        if reference.tracker == "github" and (url is None or is_github_address(self.github.connection.api_url, url)):
            return [partial(fetch_ticket, self.github, reference, self.home, public_only=self.public_only)]
        client = jira if reference.tracker == "jira" else azure
        ways: list[Fetch] = [
            partial(client.fetch, binding, reference)
            for binding in self.bindings
            if binding.type == reference.tracker != "web" and client.serves(binding, reference)
        ]
        bound = tuple(binding.url for binding in self.bindings if binding.type == "web")
        if url and not ways and any(is_under(url, base) for base in (*self.hosts, *bound)):
            ways.append(partial(pages.fetch, url, self.hosts, bound))
        return ways
