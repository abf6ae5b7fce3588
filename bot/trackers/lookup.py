"""The ticket that an issue links, as far as its repository may read it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from bot.runtime.context import Context
from bot.runtime.logs import log
from bot.settings import from_environment
from bot.text.reading import Reading
from bot.text.references import Reference, find_references, linked_references
from bot.trackers.reach import Reach
from bot.trackers.settings import Binding, TrackerSettings
from bot.trackers.ticket import Link


@cache
def tracker_settings() -> TrackerSettings:
    return from_environment(TrackerSettings)


async def follow_link(ctx: Context, reading: Reading, issue: int, additions: Sequence[str] = ()) -> Link | None:
    """None, at no cost, if the issue links nothing."""
    if not ctx.config.features.linked_tickets:
        return None
    references = [found for found in linked_references(reading, additions) if not _is_itself(found, ctx, issue)]
    if not references:
        return None
    reach = Reach(ctx.github.api, ctx.repo.full_name, await _bindings(ctx, references), tracker_settings().ticket_hosts)
    link = await reach.follow(references, reading, _report)
    is_added = link.reference in linked_references(Reading("", "", ""), additions)
    return replace(link, was_asked_for=is_added or link.reference not in find_references(reading.title))


def _is_itself(reference: Reference, ctx: Context, issue: int) -> bool:
    is_here = (reference.repository or ctx.repo.full_name).casefold() == ctx.repo.full_name.casefold()
    return reference.tracker == "github" and is_here and reference.id == str(issue)


async def _bindings(ctx: Context, references: list[Reference]) -> tuple[Binding, ...]:
    bound = tracker_settings().bound_to(ctx.repo.full_name)
    if not bound or all(reference.tracker == "github" and not reference.url for reference in references):
        return ()
    # An event may be handled long after it was sent, so ask whether the repository is private now.
    if ctx.repo.private and (await ctx.github.get())["private"]:
        return bound
    log.warning("trackers are not used for a public repository", repository=ctx.repo.id)
    return ()


def _report(reference: Reference, cause: str) -> None:
    log.info("ticket not read", tracker=reference.tracker, cause=cause)
