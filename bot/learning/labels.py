"""`learn_labels`: learning a repository's own labels from its history, and applying them to new issues."""

import asyncio
from typing import Any

from bot.github.events import Issue
from bot.github.history import history_page, label_exists, labels_ever_set
from bot.github.labels import add_labels
from bot.learn.features import BODY_CHARACTERS, features_of
from bot.learn.labeller import Labeller, matches
from bot.learn.meaning import with_meaning
from bot.learn.ridge import MOST_EXAMPLES
from bot.learning.models import Models
from bot.runtime.context import Context
from bot.store import learning

LEARN_LABELS = "learn-labels"
MOST_PAGES = 40

labellers = Models("labels", Labeller)


async def is_due(ctx: Context) -> bool:
    if not ctx.config.learn_labels:
        return False
    learned = await labellers.of(ctx)
    return learned.is_stale or learned.report["patterns"] != list(ctx.config.learn_labels)


async def learn_from_history(ctx: Context) -> None:
    if await is_due(ctx):
        await labellers.train(ctx, {"issues": await _labelled_by_people(ctx), "patterns": ctx.config.learn_labels})


async def suggested_labels(ctx: Context, issue: Issue) -> list[str]:
    if not (labeller := (await labellers.of(ctx)).model):
        return []
    features = await asyncio.to_thread(with_meaning, features_of(issue.title, issue.body))
    names = labeller.suggest(features, issue.label_names)
    return [name for name in names if matches(name, ctx.config.learn_labels)]


async def apply_labels(ctx: Context, number: int) -> None:
    """Goes by the issue as it is now: this may run long after it was opened, or for a second time."""
    issue = Issue.model_validate(await ctx.github.get(f"/issues/{number}"))
    names = await suggested_labels(ctx, issue) if issue.state == "open" else []
    had = await labels_ever_set(ctx.github, number) if names else set()
    # Adding a label that has since been deleted or renamed would create it again.
    names = [name for name in names if name.casefold() not in had and await label_exists(ctx.github, name)]
    if names:
        if not ctx.config.dry_run:
            await ctx.db.write(learning.add_guesses, ctx.repo.id, number, names)
        await add_labels(ctx.github, number, dict.fromkeys(names))


async def _labelled_by_people(ctx: Context) -> list[dict[str, Any]]:
    """The newest issues that someone has labelled. One with a guess that nobody has judged teaches nothing."""
    route_prefixes = tuple(f"{kind}:" for kind in ctx.config.routing.labels)
    examples: list[dict[str, Any]] = []
    cursor = None
    for _ in range(MOST_PAGES):
        page, cursor = await history_page(ctx.github, cursor)
        guessed = await ctx.db.read(learning.guessed_issues, ctx.repo.id, [past.number for past in page])
        for past in page:
            labels = [
                name
                for name in past.labels
                if not ctx.config.labels.meaning(name) and not name.lower().startswith(route_prefixes)
            ]
            if labels and past.number not in guessed:
                examples.append({"title": past.title, "body": past.body[:BODY_CHARACTERS], "labels": labels})
        if cursor is None or len(examples) >= MOST_EXAMPLES:
            break
    return examples[:MOST_EXAMPLES]
