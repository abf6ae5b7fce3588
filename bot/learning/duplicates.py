"""Finding a repository's issues that resemble a text, and keeping their index complete."""

import asyncio
import re
from collections.abc import Sequence

import sqlalchemy as sa
from cachetools import LRUCache

from bot.github.events import Issue
from bot.github.history import PAGE_SIZE, PastIssue, history_page
from bot.learning.indexes import FILL, MOST_ISSUES, Copy, consult
from bot.render.similar import Match, possible_duplicates
from bot.runtime.context import Context
from bot.similar.index import Neighbour
from bot.similar.likely import COVERING, MENTIONS, bar, likely
from bot.similar.terms import Terms, issue_terms
from bot.store import similar
from bot.store.similar import Entry

LISTED = 5
PAGES_A_TURN = 10

_REFERENCE = re.compile(r"(?:#|/issues/)(\d{1,9})\b")
_indexed_by: LRUCache[str, int] = LRUCache(1000)  # job: issue, to spare a new issue's second write


async def duplicates_line(ctx: Context, issue: Issue) -> str | None:
    """Markdown for the confirmation comment, if an earlier issue is likely the same. Also indexes this one."""
    if not ctx.config.features.duplicates:
        return None
    terms = _terms(ctx, issue.title, issue.body)
    known_to_author = set(map(int, _REFERENCE.findall(f"{issue.title} {issue.body}")))

    def ask(db: sa.Connection, copy: Copy) -> tuple[float, list[Match]]:
        neighbours = copy.index.nearest(terms, MENTIONS, issue.number)
        shown = likely(neighbours, bar(copy.best_scores.values()))
        news = [neighbour for neighbour in shown if neighbour.number not in known_to_author]
        return neighbours[0].score if neighbours else 0, _matches(db, ctx, news)

    best_score, matches = await consult(ctx, ask)
    await ctx.db.write(similar.save, ctx.repo.id, [_entry(issue, terms, best_score)])
    _indexed_by[ctx.job.id] = issue.number
    return possible_duplicates(matches) if matches else None


async def nearest_issues(ctx: Context, issue: Issue, text: str = "") -> tuple[list[Match], bool]:
    """Those most like `text`, or else the issue itself; and whether the index is complete."""
    terms = _terms(ctx, text, "") if text else _terms(ctx, issue.title, issue.body)

    def ask(db: sa.Connection, copy: Copy) -> tuple[list[Match], bool]:
        return _matches(db, ctx, copy.index.most_alike(terms, LISTED, issue.number)), copy.state.is_filled

    return await consult(ctx, ask)


async def covering_issues(ctx: Context, proposals: Sequence[str], source: int) -> list[Match | None]:
    """For each proposed title, the existing issue other than `source` that seems to cover it."""
    if not ctx.config.features.duplicates:
        return [None] * len(proposals)

    def ask(db: sa.Connection, copy: Copy) -> list[Match | None]:
        best = [copy.index.most_alike(_terms(ctx, title, ""), 1, source) for title in proposals]
        covering = [[neighbour for neighbour in found if neighbour.likeness >= COVERING] for found in best]
        return [next(iter(_matches(db, ctx, found)), None) for found in covering]

    return await consult(ctx, ask)


async def index_issue(ctx: Context, issue: Issue) -> None:
    if ctx.config.features.duplicates and _indexed_by.pop(ctx.job.id, None) != issue.number:
        await ctx.db.write(similar.save, ctx.repo.id, [_entry(issue, _terms(ctx, issue.title, issue.body))])


async def fill_index(ctx: Context) -> None:
    """Read some more of the history, then let the next repository have a turn."""
    if not ctx.config.features.duplicates:
        await ctx.db.write(similar.clear, ctx.repo.id)
        return
    for _ in range(PAGES_A_TURN):
        state = await ctx.db.read(similar.state, ctx.repo.id)
        if state.is_filled:
            return
        page, cursor = await history_page(ctx.github, state.fill_cursor)
        entries = await asyncio.to_thread(_past_entries, ctx, page)
        is_full = (state.fill_pages + 1) * PAGE_SIZE >= MOST_ISSUES
        await ctx.db.write(similar.save_page, ctx.repo.id, entries, None if is_full else cursor)
    await ctx.schedule(FILL, lane=FILL, delay=1)


def _terms(ctx: Context, title: str, body: str) -> Terms:
    return issue_terms(title, body, ctx.repo.fixed_text)


def _entry(issue: Issue, terms: Terms, best_score: float | None = None) -> Entry:
    return Entry(issue.number, issue.updated_at, issue.state == "open", issue.title, terms.tobytes(), best_score)


def _past_entries(ctx: Context, page: list[PastIssue]) -> list[Entry]:
    # Timestamps are whole seconds, and a webhook of the same second may be newer than this page.
    return [
        Entry(
            past.number, past.updated_at - 0.5, past.is_open, past.title, _terms(ctx, past.title, past.body).tobytes()
        )
        for past in page
    ]


def _matches(db: sa.Connection, ctx: Context, neighbours: list[Neighbour]) -> list[Match]:
    headings = similar.headings(db, ctx.repo.id, [neighbour.number for neighbour in neighbours])
    return [Match(near.number, *headings[near.number], near.likeness) for near in neighbours if near.number in headings]
