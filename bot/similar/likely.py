"""Which neighbours are worth a mention."""

from collections.abc import Iterable

from bot.similar.index import Neighbour

MENTIONS = 3
MEMORY = 500  # how many of a repository's latest best scores set its bar
LOWEST_BAR = 0.28
HIGHEST_BAR = 0.42
COVERING = 0.55


def bar(best_scores: Iterable[float]) -> float:
    """The score that a likely duplicate needs. It rises where issues are alike, so that one in ten gets a mention."""
    ranked = sorted(best_scores, reverse=True)
    return min(max(ranked[len(ranked) // 10] if ranked else 0, LOWEST_BAR), HIGHEST_BAR)


def likely(neighbours: list[Neighbour], needed: float) -> list[Neighbour]:
    return [neighbour for neighbour in neighbours[:MENTIONS] if neighbour.score >= needed]
