"""From a source to the items of a list."""

import asyncio
from collections.abc import Sequence
from hashlib import blake2s

from bot.approval.flow import MOST_ITEMS, fitting
from bot.approval.offer import Item
from bot.approval.sources import Passage, Source
from bot.classify.classifier import classify
from bot.extract.notes import extract_issues, wording_of
from bot.extract.proposal import Proposal
from bot.extracting.draft import Draft
from bot.github.events import Issue
from bot.learning.duplicates import covering_issues
from bot.llm.proposals import model_proposals
from bot.render import extracted
from bot.render.similar import Match
from bot.runtime.context import Context
from bot.text.reading import read_issue

Found = tuple[Proposal, Passage]


async def find_work(ctx: Context, source: Source, issue: Issue, known: int) -> tuple[list[Found], str]:
    """With a remark, in Markdown, if a language model wrote them or could not."""
    consulted = await model_proposals(ctx, [passage.text for passage in source.passages])
    if consulted.value:
        return [(proposal, source.passages[place]) for proposal, place in consulted.value], consulted.remark

    def read() -> list[Found]:
        found: dict[str, Found] = {}
        for passage in source.passages:
            title = issue.title if passage.url.partition("#")[0] == issue.html_url else ""
            for proposal in extract_issues(passage.text, known + 2 * MOST_ITEMS, title).proposals:
                found.setdefault(wording_of(proposal.name), (proposal, passage))
        return list(found.values())

    return await asyncio.to_thread(read), consulted.remark  # A long file takes seconds, which webhooks cannot wait.


def marks_of(proposal: Proposal) -> tuple[str, ...]:
    """An item is the same if its name or its clause is, wherever in the note it now stands."""
    return tuple(
        blake2s(wording_of(words).encode(), digest_size=8).hexdigest()
        for words in (proposal.name, proposal.source_text)
    )


async def items_for(ctx: Context, issue: int, found: Sequence[Found]) -> list[Item]:
    """As many as fit in one comment."""
    found = found[:MOST_ITEMS]
    covering = await covering_issues(ctx, [proposal.name for proposal, _ in found], issue)
    return fitting(_item(ctx, *each, match) for each, match in zip(found, covering, strict=True))


def _item(ctx: Context, proposal: Proposal, passage: Passage, covered_by: Match | None) -> Item:
    result = classify(read_issue(proposal.name, proposal.source_text), rules=ctx.config.classifier == "rules")
    draft = Draft(
        description=proposal.description,
        confidence=proposal.confidence,
        rationale=proposal.rationale,
        workflow=result.task_type,
        labels=proposal.labels,
        priority=proposal.priority,
        owner=proposal.owner,
        url=passage.link(proposal.first_line, proposal.last_line),
        author=passage.author,
    )
    return Item(
        title=extracted.title(proposal.name),
        note=extracted.note(draft, covered_by),
        details=extracted.details(draft),
        ticked=proposal.confidence == "RECOMMENDED" and not covered_by,
        marks=marks_of(proposal),
        payload=draft.model_dump(),
    )
