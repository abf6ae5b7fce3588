"""Gathering the facts about an issue and asking the classifier."""

import asyncio

from bot.classify.classifier import classify
from bot.classify.record import IssueSource
from bot.classify.result import Evidence
from bot.extract.notes import looks_like_notes
from bot.github.events import Issue
from bot.learning.duplicates import duplicates_line
from bot.learning.types import adapter
from bot.roles import Role
from bot.runtime.context import Context
from bot.text.reading import read_issue
from bot.triage.decisions import Decision
from bot.triage.state import Proposal, Triage


async def assess(ctx: Context, state: Triage, *, is_new: bool = False) -> None:
    """Give the state a proposal for its present words."""
    issue, words, config = state.issue, state.words, ctx.config
    reading = read_issue(words.title, words.full_body, ctx.repo.fixed_text)
    labels = tuple(name for name in issue.label_names if not config.labels.meaning(name))
    evidence = Evidence(labels, issue.type.name if issue.type else None)
    adapt, duplicates = await asyncio.gather(adapter(ctx, words.title, words.full_body), duplicates_line(ctx, issue))
    result = classify(reading, evidence, rules=config.classifier == "rules", adapt=adapt)
    is_first = state.proposal is None
    state.propose(
        Proposal(
            words=words,
            result=result,
            level=result.level(config.thresholds.high, config.thresholds.medium),
            source=IssueSource("github", f"#{issue.number}", issue.title, labels),
            is_notes=looks_like_notes(words.title, words.body),
            remarks=tuple(filter(None, [duplicates])),
        )
    )
    if is_first and not state.decisions:
        await _adopt_label(ctx, state, is_new)


def is_wanted(ctx: Context, issue: Issue) -> bool:
    return ctx.config.features.classify and not ctx.config.ignores(issue.title, issue.user.login, issue.label_names)


async def reassess_if_changed(ctx: Context, state: Triage) -> None:
    is_pending = is_wanted(ctx, state.issue) and state.issue.state == "open" and not state.is_decided
    if is_pending and state.proposal and state.proposal.words != state.words:
        await assess(ctx, state)


async def _adopt_label(ctx: Context, state: Triage, is_new: bool) -> None:
    """A type label that was there before we looked is somebody's decision."""
    issue = state.issue
    for meaning in map(ctx.config.labels.meaning, list(state.labels)):
        if meaning and meaning != "unconfirmed":
            by, role = (issue.user.login, await ctx.role(issue.user, issue)) if is_new else (None, Role.TRIAGE)
            state.decide(Decision("label-before-us", "choose", meaning, by, role, "label", issue.created_at))
