"""Gathering the facts about an issue and asking the classifier."""

from collections.abc import Sequence
from dataclasses import replace

from bot.classify.classifier import classify
from bot.classify.record import IssueSource
from bot.classify.result import Evidence
from bot.codebase.lookup import search_code
from bot.extract.notes import looks_like_notes
from bot.github.events import Issue, Labelled
from bot.learning.duplicates import duplicates_line
from bot.learning.types import adapter
from bot.llm.consulting import has_model
from bot.render.context import code_findings, likely_files_line, ticket_line
from bot.roles import Role
from bot.runtime.context import Context
from bot.text.reading import read_issue
from bot.trackers.lookup import follow_link
from bot.triage.decisions import Decision
from bot.triage.state import Proposal, Triage


async def assess(
    ctx: Context, state: Triage, *, is_new: bool = False, transferred_from: Labelled | None = None
) -> None:
    """Give the state a proposal for its present words."""
    is_first = state.proposal is None
    proposal, duplicates = await _classify(ctx, state), await duplicates_line(ctx, state.issue)
    state.propose(proposal.model_copy(update={"remarks": (duplicates, *proposal.remarks)}) if duplicates else proposal)
    state.needs_opinion = proposal.level != "high" and not proposal.result.question and has_model(ctx)
    if not is_first or state.decisions:
        return
    if transferred_from:  # The label that we would give may well be our own, and nobody's decision.
        await _adopt_label(ctx, state, transferred_from.label_names, unless=state.label)
    else:
        await _adopt_label(ctx, state, list(state.labels), is_authors=is_new)


def is_wanted(ctx: Context, issue: Issue) -> bool:
    return ctx.config.features.classify and not ctx.config.ignores(issue.title, issue.user.login, issue.label_names)


async def reassess_if_changed(ctx: Context, state: Triage) -> None:
    is_pending = is_wanted(ctx, state.issue) and state.issue.state == "open" and not state.is_decided
    if is_pending and state.proposal and state.proposal.words != state.words:
        await assess(ctx, state)


async def _classify(ctx: Context, state: Triage) -> Proposal:
    issue, words, config = state.issue, state.words, ctx.config
    reading = read_issue(words.title, words.full_body, ctx.repo.fixed_text)
    labels = tuple(name for name in issue.label_names if not config.labels.meaning(name))
    evidence = Evidence(labels, issue.type.name if issue.type else None)
    if link := await follow_link(ctx, reading, issue.number, words.additions):
        reading, evidence = link.reading, link.evidence(evidence)
    found = await search_code(ctx, reading, issue)
    code = found.context if found else None
    adapt = await adapter(ctx, words.title, words.full_body)
    evidence = replace(evidence, code=code, is_notes=looks_like_notes(words.title, words.body))
    result = classify(reading, evidence, rules=config.classifier == "rules", adapt=adapt)
    result = link.classified(result) if link else result
    return Proposal(
        words=words,
        result=result,
        level=result.level(config.thresholds.high, config.thresholds.medium),
        source=(link.source if link else None) or IssueSource("github", f"#{issue.number}", issue.title, labels),
        code=code,
        ticket_url=link.url if link else None,
        ticket_reading=link.reading if link and link.ticket else None,
        is_notes=evidence.is_notes,
        remarks=tuple(filter(None, (ticket_line(link), likely_files_line(found, ctx.repo.html_url)))),
        findings=tuple(code_findings(code)),
    )


async def _adopt_label(
    ctx: Context, state: Triage, names: Sequence[str], *, is_authors: bool = False, unless: str | None = None
) -> None:
    """A type label that was there before we looked is somebody's decision."""
    issue = state.issue
    for meaning in map(ctx.config.labels.meaning, names):
        if meaning and meaning != "unconfirmed" and meaning != unless:
            by, role = (issue.user.login, await ctx.role(issue.user, issue)) if is_authors else (None, Role.TRIAGE)
            state.decide(Decision("label-before-us", "choose", meaning, by, role, "label", issue.created_at))
