"""Which neighbours are worth a mention."""

from collections.abc import Iterable

from bot.similar.index import Neighbour

MENTIONS = 3
MEMORY = 500  # how many of a repository's latest best scores set its bar
SHARE = 0.099
LOWEST_BAR = 0.28
HIGHEST_BAR = 0.42
COVERING = 0.6  # the likeness from which an issue seems to cover a proposed title


def bar(best_scores: Iterable[float]) -> float:
    """The score that a likely duplicate needs. It rises where issues are alike, so that SHARE of them reach it."""
    ranked = sorted(best_scores, reverse=True)
    return min(max(ranked[int(len(ranked) * SHARE)] if ranked else 0, LOWEST_BAR), HIGHEST_BAR)


def likely(neighbours: list[Neighbour], needed: float) -> list[Neighbour]:
    return [neighbour for neighbour in neighbours[:MENTIONS] if neighbour.score >= needed]
