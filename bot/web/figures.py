"""From counts to what the dashboard's tiles and charts show."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from bot.classify.result import WORKFLOWS

DAY = 86_400
TYPES = (*WORKFLOWS, "none")
# For each choice of days: how many bars, and the days in one.
RANGES = {7: (7, 1), 30: (30, 1), 91: (13, 7), 364: (52, 7)}
BANDS = ((90, 100), (80, 89), (70, 79), (60, 69), (0, 59))
MOST_LABELS = 6


@dataclass(frozen=True, slots=True)
class Span:
    """Whole days in UTC, ending with today."""

    since: float
    bars: int
    seconds: int

    @classmethod
    def of(cls, days: int, now: float) -> "Span":
        bars, days_in_one = RANGES[days]
        return cls((now // DAY + 1 - days) * DAY, bars, days_in_one * DAY)


@dataclass(frozen=True, slots=True)
class Slice:
    """Heights are percentages of the chart's."""

    type: str
    count: int
    top: float
    height: float


@dataclass(frozen=True, slots=True)
class Bar:
    date: str
    is_labelled: bool
    slices: list[Slice]


@dataclass(frozen=True, slots=True)
class Timeline:
    scale: int
    bars: list[Bar]
    totals: Counter[str]


@dataclass(frozen=True, slots=True)
class Band:
    low: int
    high: int
    decided: int
    stated: float | None
    accepted: float | None


@dataclass(frozen=True, slots=True)
class Agreement:
    classified: int
    decided: int
    accepted: int
    matrix: Counter[tuple[str, str]]  # by our answer and people's
    bands: list[Band]

    @property
    def share(self) -> float | None:
        return self.accepted / self.decided if self.decided else None

    def shade(self, proposed: str, decided: str) -> int:
        """0 to 4, by the cell's share of its row. Overrides are rarer, so they darken sooner."""
        row = sum(self.matrix[proposed, each] for each in TYPES)
        share = self.matrix[proposed, decided] / row if row else 0
        return min(4, math.ceil(share * (4 if proposed == decided else 12)))


def timeline(span: Span, rows: Iterable[Any]) -> Timeline:
    counts: list[Counter[str]] = [Counter() for _ in range(span.bars)]
    for period, kind, count in rows:
        counts[min(period, span.bars - 1)][kind] += count  # GitHub's clock may be ahead of ours.
    scale, every = _round_up(max(each.total() for each in counts)), math.ceil(span.bars / MOST_LABELS)
    bars = []
    for period, each in enumerate(counts):
        slices, top = [], 100.0
        for kind in filter(each.get, TYPES):
            height = each[kind] / scale * 100
            top -= height
            slices.append(Slice(kind, each[kind], round(top, 2), round(height, 2)))
        day = datetime.fromtimestamp(span.since + period * span.seconds, UTC)
        bars.append(Bar(f"{day.day} {day:%b}", period % every == every // 2, slices))
    return Timeline(scale, bars, sum(counts, Counter()))


def agreement(outcomes: Iterable[Any]) -> Agreement:
    outcomes = list(outcomes)
    decided = [row for row in outcomes if row.decided]
    matrix: Counter[tuple[str, str]] = Counter()
    for row in decided:
        matrix[row.proposed, row.decided] += row.issues
    bands = [_band(low, high, [row for row in decided if low <= row.confidence <= high]) for low, high in BANDS]
    accepted = sum(matrix[kind, kind] for kind in WORKFLOWS)
    return Agreement(sum(row.issues for row in outcomes), matrix.total(), accepted, matrix, bands)


def _band(low: int, high: int, rows: list[Any]) -> Band:
    if not (count := sum(row.issues for row in rows)):
        return Band(low, high, 0, None, None)
    stated = sum(row.confidence * row.issues for row in rows) / 100
    accepted = sum(row.issues for row in rows if row.decided == row.proposed)
    return Band(low, high, count, stated / count, accepted / count)


def _round_up(count: int) -> int:
    """A round number whose half is whole."""
    power = 10 ** (len(str(count)) - 1)
    return int(next(step * power for step in (1, 1.6, 2, 3, 4, 6, 8, 10) if _fits(step * power, count)))


def _fits(scale: float, count: int) -> bool:
    return scale >= count and scale % 2 == 0
