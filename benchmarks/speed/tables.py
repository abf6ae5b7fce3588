"""The results as Markdown tables."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import median, quantiles

from benchmarks.speed.runs import PER_SECOND, Result, Size
from benchmarks.speed.stage import Load


@dataclass(frozen=True)
class Measure:
    name: str
    of: Callable[[Result], float]
    form: str
    more_is_better: bool = False

    def show(self, result: Result) -> str:
        return self.form.format(self.of(result))

    def beside(self, peer: Result, ours: Result) -> list[str]:
        ratio = self.of(ours) / self.of(peer)
        return [self.show(peer), _times(ratio if self.more_is_better else 1 / ratio)]


def percentile(values: Sequence[float], percent: int) -> float:
    return quantiles(values, n=100, method="inclusive")[percent - 1]


def megabytes(count: float) -> str:
    return f"{count / 1e6:.0f} MB"


def beside_probot(
    size: Size, ours: Result, plain: list[Load], peers: Mapping[str, Result], command: Sequence[float]
) -> str:
    rows = [
        [each.name, each.show(ours), *(cell for peer in peers.values() for cell in each.beside(peer, ours))]
        for each in _measures(size)
    ]
    rate = _rate(plain)
    rates = (cell for peer in peers.values() for cell in ("", _times(rate / _rate(peer.bursts))))
    rows.insert(4, ["The same, without routing, duplicates and code search", f"{rate:,.0f}", *rates])
    losses = (cell for peer in peers.values() for cell in (_lost(peer), ""))
    rows.append(["Acknowledged, then lost on `kill -9`", _lost(ours), *losses])
    rows.append(_reactions([ours]))
    rows.append(["`triagist classify`, whole process, p50", f"{median(command):.2f} s"])
    return table(["Measure, one process", "Triagist", *(cell for name in peers for cell in (name, "Ratio"))], rows)


def side_by_side(size: Size, results: Mapping[str, Result]) -> str:
    rows = [[each.name, *map(each.show, results.values())] for each in _measures(size)]
    return table(["Measure", *results], [*rows, _reactions(results.values())])


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    cells = [[*row, *[""] * (len(heads) - len(row))] for row in (heads, *rows)]
    first, *widths = (max(3, *map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    padded = ([name.ljust(first), *map(str.rjust, values, widths)] for name, *values in cells)
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)


def _measures(size: Size) -> list[Measure]:
    return [
        Measure("Issue opened → comment and label, p50", lambda it: 1000 * median(it.stream.in_place), "{:,.0f} ms"),
        Measure(
            f"Acknowledgement at {PER_SECOND} issues/s, p99",
            lambda it: 1000 * percentile(it.stream.acknowledged, 99),
            "{:,.1f} ms",
        ),
        Measure(
            f"Acknowledgements/s in a burst of {size.burst:,}",
            lambda it: median(load.acknowledged_per_second for load in it.bursts),
            "{:,.0f}",
            more_is_better=True,
        ),
        Measure("Issues/s, fully processed", lambda it: _rate(it.bursts), "{:,.0f}", more_is_better=True),
        Measure("CPU time an issue", lambda it: 1000 * median(load.cpu_per_issue for load in it.bursts), "{:.1f} ms"),
        Measure("API calls an issue", lambda it: it.stream.calls_per_issue, "{:.2f}"),
        Measure("Peak memory", lambda it: it.peak_bytes / 1e6, "{:.0f} MB"),
    ]


def _rate(bursts: Iterable[Load]) -> float:
    return median(load.handled_per_second for load in bursts)


def _reactions(results: Iterable[Result]) -> list[str]:
    return ["Reaction → label, p95", *(f"{percentile(result.reactions, 95):.1f} s" for result in results)]


def _lost(result: Result) -> str:
    return "{} of {}".format(*result.lost) if result.lost else ""


def _times(ratio: float) -> str:
    return f"{ratio:.2f}×" if ratio < 3 else f"{ratio:.1f}×"
