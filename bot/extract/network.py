"""The sentence model: two convolutions read a sentence, and two more layers weigh it among its neighbours.

For each sentence it gives the log-odds that it states open work, and a score for each confidence, firmest first.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bot.extract.spots import NOWHERE, Spot, place_terms, word_class, words

MODEL_FILE = Path(__file__).with_name("data") / "sentences.npz"
NEARBY = 6  # sentences on either side
Array = Any  # of numpy here, and of torch in training


class Inputs(NamedTuple):
    words: Array  # of all sentences, one after the other
    lengths: Array  # of each sentence
    places: Array  # sentences by terms
    related: Array  # sentences by: the one before, the one after, the heading, the lead; or NOWHERE
    nearby: Array  # sentences by 2 * NEARBY + 1, likewise


class Operations(NamedTuple):
    """Those that numpy and torch name differently."""

    join: Callable[[list[Array], int], Array]
    roll: Callable[[Array, int, int], Array]
    pool: Callable[[Array, Array], list[Array]]  # the maximum and the sum of each sentence's rows
    thin: Callable[[Array], Array] = lambda rows: rows  # dropout


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """The row of each term in the table of that name. Row 0 of the last two is for unknown terms."""

    words: dict[str, int]
    places: dict[str, int]
    actions: dict[str, int]

    def inputs(self, spots: Sequence[Spot]) -> Inputs:
        said = [words(spot.sentence) for spot in spots]
        in_order = list(chain.from_iterable(said))
        rows = {word: self.words.get(word) or self.words[word_class(word)] for word in set(in_order)}
        nearby = np.arange(len(spots))[:, None] + np.arange(-NEARBY, NEARBY + 1)
        nearby[(nearby < 0) | (nearby >= len(spots))] = NOWHERE
        return Inputs(
            np.array(list(map(rows.get, in_order))),
            np.array(list(map(len, said))),
            np.array([[self.places.get(term, 0) for term in place_terms(spot)] for spot in spots]),
            np.hstack([nearby[:, [NEARBY - 1, NEARBY + 1]], [(spot.heading, spot.lead) for spot in spots]]),
            nearby,
        )


def network(weights: Mapping[str, Array], inputs: Inputs, do: Operations) -> Array:
    def layer(name: str, *parts: Array) -> Array:
        return do.join(list(parts), 1) @ weights[name] + weights[f"{name}_bias"]

    def convolved(name: str, rows: Array, reach: int) -> Array:
        return layer(name, do.roll(rows, reach, 0), rows, do.roll(rows, -reach, 0)).clip(min=0)

    phrases = convolved("phrase", weights["words"][inputs.words], 1)
    clauses = phrases + convolved("clause", phrases, 2)
    most, total = do.pool(clauses, inputs.lengths)
    opening = clauses[inputs.lengths.cumsum(0) - inputs.lengths + 1]
    alone = layer("sentence", *map(do.thin, (most, total * inputs.lengths[:, None] ** -1.0, opening)))
    alone = (alone + weights["places"][inputs.places].sum(1)).clip(min=0)
    gist = layer("gist", alone)
    gist = do.join([gist, gist[:1] * 0], 0)  # The last row is NOWHERE.
    related, nearby = gist[inputs.related].reshape(len(alone), -1), gist[inputs.nearby].mean(1)
    return layer("scores", alone, layer("context", *map(do.thin, (alone, related, nearby))).clip(min=0))


@dataclass(frozen=True, slots=True)
class Model:
    vocabulary: Vocabulary
    weights: dict[str, Array]

    def scores(self, spots: Sequence[Spot]) -> Array:
        return network(self.weights, self.vocabulary.inputs(spots), Operations(np.concatenate, np.roll, _pool))

    def with_reading(self, scores: Array, terms: Sequence[str]) -> list[float]:
        """A sentence's scores, given the `action_terms` of what the rules made of it."""
        rows = [self.vocabulary.actions.get(term, 0) for term in terms]
        return list((scores + self.weights["actions"][rows].sum(0)).tolist())


@cache
def shipped() -> Model:
    with np.load(MODEL_FILE) as stored:
        terms = stored["terms"].tobytes().decode().split("\n\n")
        tables = [{term: row for row, term in enumerate(table.split("\n"))} for table in terms]
        return Model(Vocabulary(*tables), {name: stored[name].astype(np.float32) for name in stored if name != "terms"})


def _pool(rows: Array, lengths: Array) -> list[Array]:
    return [way.reduceat(rows, lengths.cumsum() - lengths) for way in (np.maximum, np.add)]
