"""A backfill's dealings with GitHub. It keeps no record: the labels themselves say how far it got."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from bot.backfill.plan import Step, plan
from bot.config.place import CONFIG_PATH
from bot.config.repository import RepoConfig, parse_config
from bot.errors import Later, UserError
from bot.github.api import Api, Pace, RepoApi
from bot.github.errors import Moved, NotFound, ReadOnly, Unavailable
from bot.github.events import Issue
from bot.github.history import labels_ever_set
from bot.github.labels import add_labels
from bot.github.repository_files import read_config, read_templates
from bot.triage.settle import STYLES

T = TypeVar("T")
Wait = Callable[[float, str], Awaitable[None]]  # seconds, and why

SHARE_OF_LIMITS = 0.75  # The rest is for the running App, or for the token's owner.
TRIES = 5


def pace(per_minute: int, per_hour: int) -> Pace:
    """Writes are evenly spaced, and stop when the hour's share is used."""
    times: deque[float] = deque(maxlen=int(per_hour * SHARE_OF_LIMITS))

    async def take_turn(urgent: bool) -> None:
        if len(times) == times.maxlen and (rest := times[0] + 3600 - time.monotonic()) > 0:
            raise Later(rest, "keeping within GitHub's hourly limit on writes")
        if times:
            await asyncio.sleep(times[-1] + 60 / (per_minute * SHARE_OF_LIMITS) - time.monotonic())
        times.append(time.monotonic())

    return take_turn


async def patiently(wait: Wait, attempt: Callable[[], Awaitable[T]]) -> T:
    """Sit out rate limits and short outages. `attempt` must be safe to repeat."""
    failures = 0
    while True:
        try:
            return await attempt()
        except Later as later:
            await wait(later.seconds, str(later))
        except Unavailable:
            if (failures := failures + 1) == TRIES:
                raise
            await wait(2 ** (failures - 1), "GitHub did not answer")


@dataclass(frozen=True)
class Backlog:
    github: RepoApi
    config: RepoConfig
    fixed_text: frozenset[str]
    size: int  # GitHub counts open pull requests too
    is_archived: bool
    wait: Wait

    @classmethod
    async def open(cls, api: Api, full_name: str, wait: Wait) -> "Backlog":
        facts = await patiently(wait, RepoApi(api, full_name).describe)
        github = RepoApi(api, facts["full_name"])
        try:
            config = parse_config(await patiently(wait, partial(read_config, github)) or "")
        except UserError as error:
            raise UserError(f"{CONFIG_PATH}: {error}") from error
        fixed_text = await patiently(wait, partial(read_templates, github))
        return cls(github, config, fixed_text, facts["open_issues_count"], facts["archived"], wait)

    def check_writable(self) -> None:
        if self.is_archived:
            raise UserError(f"{self.github.full_name} is archived, so its issues cannot be labelled.")
        if self.config.dry_run or not self.config.features.classify:
            setting = "dry_run: true" if self.config.dry_run else "features.classify: false"
            raise UserError(f"{CONFIG_PATH} has `{setting}`, so nothing is written.")

    async def steps(self) -> AsyncGenerator[Step]:
        """Newest first."""
        api, seen = self.github.api, set()
        url: str | None = self.github.url("/issues?state=open&per_page=100")
        while url:
            response = await patiently(self.wait, partial(api.request, "GET", url))
            for issue in map(Issue.model_validate, response.json()):
                if not issue.pull_request and issue.number not in seen:  # A new issue shifts the pages.
                    seen.add(issue.number)
                    yield plan(issue, self.config, self.fixed_text)
            following = response.links.get("next")
            url = api.own_url(following["url"]) if following else None

    async def apply(self, step: Step) -> None:
        """An issue that ever had a type label is left alone: someone took it off, or decided since we looked."""
        has_written = False

        async def attempt() -> None:
            nonlocal has_written
            had = set(map(self.config.labels.meaning, await labels_ever_set(self.github, step.number))) - {None}
            if not had:
                has_written = True
                await add_labels(self.github, step.number, {step.label: STYLES[step.task_type]})
            step.action = "labelled" if has_written and had <= {step.task_type} else "left"

        try:
            await patiently(self.wait, attempt)
        except (NotFound, Moved, ReadOnly) as error:
            if error.status == 404 and has_written:  # GitHub's answer when the token may not write.
                raise
            step.action = "left"
