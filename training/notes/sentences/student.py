"""Training the network of bot/extract/network.py."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch

from bot.extract.network import MODEL_FILE, Array, Inputs, Model, Operations, Vocabulary, network
from bot.extract.spots import NOWHERE, place_terms, word_class, words
from bot.extract.tagging import usual_tags
from bot.extract.verbs import is_work_verb
from training.notes.genres import FEWEST_SOURCES
from training.notes.sentences.lessons import Lesson
from training.notes.sentences.loss import loss
from training.optimising import optimise

MOST_WORDS = 8_000
WORD, CLAUSE, SENTENCE, GIST = 64, 128, 96, 32  # widths
BATCH, RATE = 12, 2.5e-3
DROPOUT, WORD_DROPOUT = 0.2, 0.06
UNKNOWN = "<>"
_READING_TERMS = 6
_READING_PACE = 3  # Their few weights need larger steps.
_CLASSES = [word_class(word) for word in ("x", "`", "@", "#", "://", "0", "x.x", "xing", "xed", "xs", "xly", "xtion")]


def vocabulary_of(lessons: Sequence[Lesson]) -> Vocabulary:
    seen: dict[str, list[set[str]]] = defaultdict(lambda: [set(), set(), set()])
    for lesson in lessons:
        said, places, actions = seen[lesson.source]
        for spot, reading in zip(lesson.spots, lesson.readings, strict=True):
            said.update(word for word in words(spot.sentence) if word[0] not in "`@#" and not word[0].isdigit())
            places.update(place_terms(spot))
            actions.update(reading)
    tables = []
    for first, sets in zip((_CLASSES, [UNKNOWN], [UNKNOWN]), zip(*seen.values(), strict=True), strict=True):
        counts = Counter(term for terms in sets for term in sorted(terms) if "://" not in term)
        common = [term for term, count in counts.most_common(MOST_WORDS) if count >= FEWEST_SOURCES]
        tables.append({term: row for row, term in enumerate([*first, *common])})
    return Vocabulary(*tables)


def taught(vocabulary: Vocabulary, meanings: Array, epochs: list[list[Lesson]]) -> Model:
    """`meanings` has a pretrained vector for each word."""
    torch.manual_seed(0)
    weights, chance = _initial(vocabulary, meanings), random.Random(0)
    distinct = {id(lesson): lesson for epoch in epochs for lesson in epoch}
    arrays = {key: _arrays(lesson, vocabulary) for key, lesson in distinct.items()}
    classes = torch.tensor([vocabulary.words[word_class(word)] for word in vocabulary.words])
    classes[: len(_CLASSES)] = torch.arange(len(_CLASSES))
    operations = Operations(torch.cat, torch.roll, _pool, lambda rows: torch.dropout(rows, DROPOUT, train=True))

    def loss_of(batch: list[Lesson]) -> Any:
        *inputs, readings, answers = _joined([arrays[id(lesson)] for lesson in batch])
        inputs[0] = torch.where(torch.rand(len(inputs[0])) < WORD_DROPOUT, classes[inputs[0]], inputs[0])
        with torch.autocast("cpu", torch.bfloat16):
            scores = network(weights, Inputs(*inputs), operations).float()
        read = scores + (weights["actions"][readings] * (readings > 0)[..., None]).sum(1)
        return (loss(scores, answers) / 2 + loss(read, answers)) / (15 * BATCH)

    shuffled = [chance.sample(epoch, len(epoch)) for epoch in epochs]
    batches = [epoch[start : start + BATCH] for epoch in shuffled for start in range(0, len(epoch), BATCH)]
    others = [table for name, table in weights.items() if name != "actions"]
    optimise([(others, RATE), ([weights["actions"]], RATE * _READING_PACE)], batches, loss_of)
    return Model(vocabulary, {name: table.detach().numpy() for name, table in weights.items()})


def save(model: Model) -> None:
    tables = (model.vocabulary.words, model.vocabulary.places, model.vocabulary.actions)
    terms = np.frombuffer("\n\n".join(map("\n".join, tables)).encode(), np.uint8)
    np.savez(MODEL_FILE, terms=terms, **{name: table.astype(np.float16) for name, table in model.weights.items()})


def _initial(vocabulary: Vocabulary, meanings: Array) -> dict[str, Any]:
    weights = {
        "words": torch.tensor(_word_vectors(list(vocabulary.words), meanings)).float(),
        "places": torch.randn(len(vocabulary.places), SENTENCE) / 20,
        "actions": torch.zeros(len(vocabulary.actions), 4),
    }
    layers = {
        "phrase": (3 * WORD, CLAUSE),
        "clause": (3 * CLAUSE, CLAUSE),
        "sentence": (3 * CLAUSE, SENTENCE),
        "gist": (SENTENCE, GIST),
        "context": (SENTENCE + 5 * GIST, SENTENCE),
        "scores": (2 * SENTENCE, 4),
    }
    for name, (before, after) in layers.items():
        weights |= {name: torch.randn(before, after) / (3 * before) ** 0.5, f"{name}_bias": torch.zeros(after)}
    return {name: table.requires_grad_() for name, table in weights.items()}


def _word_vectors(known: list[str], meanings: Array) -> Array:
    """The main directions of their meanings and their grammar, as seen in the commoner words."""
    grammar = [
        [word_class(word) == each or word == each for each in _CLASSES]
        + [tag in usual_tags(word) for tag in "VNJ"]
        + [is_work_verb(word)]
        for word in known
    ]
    vectors = np.hstack([meanings / np.linalg.norm(meanings, axis=1, keepdims=True), 0.25 * np.array(grammar)])
    vectors -= vectors.mean(0)
    commonness = (np.arange(len(known))[:, None] + 50) ** -0.25
    vectors = vectors @ np.linalg.svd(vectors * commonness, full_matrices=False).Vh[:WORD].T
    return vectors / vectors.std() / 2


def _arrays(lesson: Lesson, vocabulary: Vocabulary) -> list[Array]:
    readings = [
        [vocabulary.actions.get(term, 0) for term in terms] or [0] * _READING_TERMS for terms in lesson.readings
    ]
    return [*vocabulary.inputs(lesson.spots), np.array(readings), lesson.answers]


def _joined(lessons: list[list[Array]]) -> list[Any]:
    columns = [np.concatenate(column) for column in zip(*lessons, strict=True)]
    counts = np.array([len(lesson[-1]) for lesson in lessons])
    for name in ("related", "nearby"):
        indexes = columns[Inputs._fields.index(name)]
        indexes += (indexes != NOWHERE) * np.repeat(counts.cumsum() - counts, counts)[:, None]
    return list(map(torch.from_numpy, columns))


def _pool(rows: Any, lengths: Any) -> list[Any]:
    return [torch.segment_reduce(rows, way, lengths=lengths) for way in ("max", "sum")]
