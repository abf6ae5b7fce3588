"""Adapting the classifier to the types that a repository's maintainers decide."""

from functools import partial
from typing import Any

import sqlalchemy as sa

from bot.classify.prediction import Adapter
from bot.learn.adaptation import FEWEST_DECISIONS, MOST_DECISIONS, MOST_UNDECIDED, Adaptation
from bot.learn.features import BODY_CHARACTERS, features_of
from bot.learning.models import Models
from bot.runtime.context import Context
from bot.store import learning
from bot.triage.state import Triage

ADAPT = "adapt-classifier"
GATHERING_SECONDS = 3  # Decisions come in runs, and one training serves them all.

adaptations = Models("types", Adaptation)


def is_learning(ctx: Context) -> bool:
    return ctx.config.features.learning and ctx.config.classifier == "model"


async def adapter(ctx: Context, title: str, body: str) -> Adapter | None:
    """For `classify(..., adapt=)`. None while the shipped model does best here."""
    if not is_learning(ctx):
        return None
    learned = await adaptations.of(ctx)
    if learned.model is None:
        return None
    if learned.is_stale:  # The shipped model may have been upgraded, or issues deleted.
        await schedule_adapting(ctx)
    return partial(learned.model.adapt, features_of(title, body))


async def schedule_adapting(ctx: Context) -> None:
    await ctx.schedule(ADAPT, lane=ADAPT, delay=GATHERING_SECONDS)


async def adapt(ctx: Context) -> None:
    if cases := await ctx.db.read(_cases, ctx.repo.id):
        await adaptations.train(ctx, {"issues": cases, "fixed_text": list(ctx.repo.fixed_text)})
    elif (await adaptations.of(ctx)).model:
        await adaptations.store(ctx, {})


def _cases(db: sa.Connection, repository_id: int) -> list[dict[str, Any]]:
    """Empty if there are too few decisions."""
    states = learning.recent_states(db, repository_id, decided=True, top=MOST_DECISIONS)
    decided = [_case(state) for state in states if _teaches(state)]
    if len(decided) < FEWEST_DECISIONS:
        return []
    undecided = learning.recent_states(db, repository_id, decided=False, top=MOST_UNDECIDED)
    return decided + [_case(state) for state in undecided if state.decision is None]


def _teaches(state: Triage) -> bool:
    # A label that was there before we looked may be from `triagist backfill`, and so our own opinion.
    is_a_persons = state.decision is not None and state.decision.by is not None
    return is_a_persons and state.proposal is not None and state.proposal.ticket_reading is None


def _case(state: Triage) -> dict[str, Any]:
    assert state.proposal is not None
    words = state.proposal.words
    return {
        "title": words.title,
        "body": words.full_body[:BODY_CHARACTERS],
        "labels": state.proposal.source.labels,
        "type": state.issue.type and state.issue.type.name,
        "decided": state.decision and state.decision.chosen,
    }
