"""Extraction proposals written by the model."""

import asyncio
from collections.abc import Sequence

from bot.extract.proposal import Proposal
from bot.llm.consulting import Consulted, Question, consult, has_model, written_by_model
from bot.llm.failure import UNQUOTED, ModelFailure
from bot.llm.quotes import Visible
from bot.llm.schemas import ProposedIssues
from bot.runtime.context import Context

Proposals = list[tuple[Proposal, int]]  # each with the place of the note that it is from

QUESTION = Question(
    "List the work in these notes that should become issues in a tracker. Leave out what is done, rejected or out of"
    " scope, and never add a detail that the notes lack. For each issue give a quote that asks for it, a name that"
    " starts with a verb, and a description that keeps any owner's name. confidence is RECOMMENDED for clear action"
    " items, DEFAULT for implied work and ALTERNATIVE for tentative ideas; rationale says why in a few words.",
    ProposedIssues,
)


async def model_proposals(ctx: Context, notes: Sequence[str]) -> Consulted[Proposals]:
    if not has_model(ctx):
        return Consulted()
    visible = await asyncio.to_thread(Visible, notes)
    return await consult(ctx, QUESTION, visible.text, lambda answer: checked_proposals(answer, visible))


def checked_proposals(answer: ProposedIssues, visible: Visible) -> Consulted[Proposals]:
    found: dict[str, tuple[Proposal, int]] = {}
    unquoted = 0
    for issue in answer.issues:
        if not (origin := visible.find(issue.quote)) or not issue.name.strip():
            unquoted += 1
            continue
        note, block = origin
        proposal = Proposal(
            name=issue.name,
            description=f"{issue.quote}\nSummary by a language model: {issue.description}"
            if issue.description
            else issue.quote,
            confidence=issue.confidence,
            source_block_id=block.id,
            source_text=issue.quote,
            labels=tuple(dict.fromkeys(issue.labels)),
            priority=issue.priority,
            rationale=issue.rationale,
            owner=None,
            first_line=block.first_line,
            last_line=block.last_line,
        )
        found.setdefault(issue.name.casefold(), (proposal, note))
    if not found:
        raise ModelFailure(UNQUOTED if answer.issues else "found no work")
    return Consulted(list(found.values()), written_by_model(unquoted))
