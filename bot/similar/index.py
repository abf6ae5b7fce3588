"""An inverted index of one repository's issues, ranked by how likely each is to be the same as a new one."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bot.similar.terms import HASH_SHIFT, IN_TITLE, WEIGHT, Terms

AGE_PENALTY = 0.03  # per factor of e in distance: most duplicates follow soon after the original
CROWD = slice(3, 10)  # the ranks whose mean says how alike this kind of issue is anyway

_SLOT_SHIFT = 8
_LOW_HALF = np.uint64((1 << HASH_SHIFT) - 1)
_CHUNK = 1 << 16  # postings handled at a time, so that temporary arrays stay small
_ISSUE = np.dtype([("number", "i8"), ("live", "?"), ("length", "f4"), ("title_mass", "f4")], align=True)


@dataclass(frozen=True, slots=True)
class Neighbour:
    number: int
    likeness: float  # 0 to 1, of the two texts alone
    score: float  # likeness, less what age and a crowd of look-alikes take off


class Index:
    """New postings wait in a short sorted array, which is merged into the long one when it has grown by a tenth."""

    def __init__(self) -> None:
        self._settled: Terms = np.empty(0, np.uint64)
        self._recent: Terms = np.empty(0, np.uint64)
        self._issues = np.zeros(16, _ISSUE)
        self._count = 0

    def __len__(self) -> int:
        return self._count

    @property
    def nbytes(self) -> int:
        return self._settled.nbytes + self._recent.nbytes + self._issues.nbytes

    def put(self, number: int, terms: Terms) -> None:
        """Add an issue, or replace it. With no terms, it is never found again."""
        issues = self._issues[: self._count]
        issues["live"][issues["number"] == number] = False
        slot = self._reserve([number])
        postings = terms | np.uint64(slot << _SLOT_SHIFT)
        self._recent = np.concatenate([self._recent, postings])
        self._recent.sort(kind="stable")  # which merges the two sorted runs in one pass
        if len(self._recent) * 10 > len(self._settled):
            self._settle()
        else:
            length, title_mass = _masses(terms, self._rarity(self._spans(terms)))
            self._issues[slot] = number, True, np.sqrt(length.sum()), title_mass.sum()

    @classmethod
    def of(cls, issues: Iterable[tuple[int, bytes]]) -> "Index":
        """Many distinct issues at once, each with the bytes of its terms."""
        numbers, ends, packed = [], [0], bytearray()
        for number, terms in issues:
            numbers.append(number)
            packed += terms
            ends.append(len(packed) // 8)
        index = cls()
        index._reserve(numbers)
        index._settled = np.frombuffer(packed, np.uint64)
        for first in range(0, len(numbers), 1000):
            bounds = ends[first : first + 1001]
            slots = np.arange(first, first + len(bounds) - 1, dtype=np.uint64) << _SLOT_SHIFT
            index._settled[bounds[0] : bounds[-1]] |= np.repeat(slots, np.diff(bounds))
        index._settled.sort()
        index._weigh()
        return index

    def nearest(self, terms: Terms, top: int, number: int) -> list[Neighbour]:
        """The issues before `number` that it most likely duplicates, best first."""
        likeness = self._likeness(terms)
        distance = number - self._issues["number"][: self._count]
        score = likeness * (distance > 0) * (1 - AGE_PENALTY * np.log(np.maximum(distance, 1), dtype="f4"))
        slots = self._best(score, max(top, CROWD.stop))
        crowd = float(score[slots[CROWD]].sum()) / (CROWD.stop - CROWD.start)
        # Where ten reports say the very same they are all duplicates, so the crowd cannot take everything.
        return [self._neighbour(slot, likeness, max(score[slot] - crowd, score[slot] ** 2 / 2)) for slot in slots[:top]]

    def most_alike(self, terms: Terms, top: int, other_than: int) -> list[Neighbour]:
        """By their words alone, whenever they were opened."""
        likeness = self._likeness(terms) * (self._issues["number"][: self._count] != other_than)
        return [self._neighbour(slot, likeness, likeness[slot]) for slot in self._best(likeness, top)]

    def _neighbour(self, slot: int, likeness: NDArray[np.float64], score: float) -> Neighbour:
        return Neighbour(int(self._issues["number"][slot]), float(likeness[slot]), float(score))

    def _best(self, score: NDArray[np.float64], top: int) -> list[int]:
        slots = np.flatnonzero((score > 0) & self._issues["live"][: self._count])
        if len(slots) > top:
            slots = slots[np.argpartition(-score[slots], top)[:top]]
        return list(slots[np.lexsort((self._issues["number"][slots], -score[slots]))].tolist())

    def _likeness(self, terms: Terms) -> NDArray[np.float64]:
        """Half the TF-IDF cosine, and a quarter each for how much of one's title the other's text contains."""
        if not len(terms):
            return np.zeros(self._count)
        spans = self._spans(terms)
        rarity = self._rarity(spans)
        length, title_mass = _masses(terms, rarity)
        runs = [part[_within(*span)] for part, span in zip((self._settled, self._recent), spans, strict=True)]
        postings = np.concatenate(runs).astype(np.uint32)
        sizes = np.concatenate([ends - starts for starts, ends in spans])
        slots = (postings >> _SLOT_SHIFT).astype(np.intp)

        def total(per_term: NDArray[np.float64], per_posting: NDArray[np.integer] | int) -> NDArray[np.float64]:
            shares = np.concatenate([per_term, per_term]).repeat(sizes) * per_posting
            return np.bincount(slots, shares, self._count).astype(np.float64, copy=False)

        issues = self._issues[: self._count]
        cosine = total(np.sqrt(length / length.sum()) * rarity, postings & WEIGHT) / np.maximum(issues["length"], 1e-9)
        ours = total(title_mass / max(title_mass.sum(), 1e-9), 1)
        theirs = total(rarity / IN_TITLE, postings & IN_TITLE) / np.maximum(issues["title_mass"], 1e-9)
        # Lengths date from the last merge, so a share can come out a little above one.
        return np.asarray(np.minimum(cosine / 2 + ours / 4 + np.minimum(theirs, 1) / 4, 1))

    def _spans(self, terms: Terms) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
        """Where each term's postings start and end, in each of the two arrays."""
        first, last = terms & ~_LOW_HALF, terms | _LOW_HALF
        return [(part.searchsorted(first), part.searchsorted(last, "right")) for part in (self._settled, self._recent)]

    def _rarity(self, spans: list[tuple[NDArray[np.intp], NDArray[np.intp]]]) -> NDArray[np.float64]:
        # The imagined issues keep the first few real ones from making every shared word look common.
        uses = sum(ends - starts for starts, ends in spans)
        return np.asarray(np.log((self._count + 200) / (uses + 3)))

    def _reserve(self, numbers: list[int]) -> int:
        first, self._count = self._count, self._count + len(numbers)
        if self._count > len(self._issues):
            self._issues = np.resize(self._issues, self._count + self._count // 4)
        self._issues["number"][first : self._count] = numbers
        self._issues["live"][first : self._count] = True
        return first

    def _settle(self) -> None:
        """Merge the recent postings, and drop those of replaced issues."""
        merged = np.concatenate([self._settled, self._recent])
        self._settled = self._recent = np.empty(0, np.uint64)
        live = self._issues["live"][: self._count]
        new_slots = (np.cumsum(live) - 1).astype(np.uint64)
        kept = 0
        for start in range(0, len(merged), _CHUNK):
            chunk = merged[start : start + _CHUNK]
            chunk = chunk[live[_slots(chunk)]]
            slots = _slots(chunk)
            merged[kept : kept + len(chunk)] = chunk ^ (slots.astype(np.uint64) ^ new_slots[slots]) << _SLOT_SHIFT
            kept += len(chunk)
        self._issues = self._issues[: self._count][live]
        self._count = len(self._issues)
        self._settled = merged[:kept]
        self._settled.sort()
        self._weigh()

    def _weigh(self) -> None:
        """Measure every issue by today's rarity of its terms."""
        lengths, title_masses = np.zeros(self._count), np.zeros(self._count)
        for start in range(0, len(self._settled), _CHUNK):
            chunk = self._settled[start : start + _CHUNK]
            hashes = chunk >> HASH_SHIFT
            firsts = np.flatnonzero(np.append(True, hashes[1:] != hashes[:-1]))
            rarity = np.repeat(self._rarity(self._spans(chunk[firsts])), np.diff(firsts, append=len(chunk)))
            length, title_mass = _masses(chunk, rarity)
            lengths += np.bincount(_slots(chunk), length, self._count)
            title_masses += np.bincount(_slots(chunk), title_mass, self._count)
        self._issues["length"][: self._count] = np.sqrt(lengths)
        self._issues["title_mass"][: self._count] = title_masses


def _within(starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.intp]:
    """Every position of these spans."""
    sizes = ends - starts
    positions: NDArray[np.intp] = (ends - sizes.cumsum()).repeat(sizes)
    positions += np.arange(len(positions))
    return positions


def _slots(postings: Terms) -> NDArray[np.intp]:
    return (postings.astype(np.uint32) >> _SLOT_SHIFT).astype(np.intp)


def _masses(terms: Terms, rarity: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """What each term adds to its issue's squared length, and to the mass of its title."""
    return ((terms & WEIGHT) * rarity) ** 2, ((terms & IN_TITLE) > 0) * rarity
