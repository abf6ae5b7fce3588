"""A sentence model, far too slow to ship, whose top layers learn the kinds of issue."""

import random
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.nn.functional import cross_entropy
from transformers import AutoModel, AutoTokenizer

from bot.learn.encoder import MOST_PIECES
from bot.learn.intent import KINDS
from training.optimising import optimise

MODEL = "sentence-transformers/all-roberta-large-v1"
TUNED_LAYERS = 5
BATCH = 8
BODY_RATE, HEAD_RATE = 5e-5, 1e-2
DIMENSIONS = 128
SUBJECT_WEIGHT = 1.3  # beside the kinds, in the student's loss

Matrix = NDArray[np.float32]


class Teacher:
    def __init__(self) -> None:
        torch.manual_seed(0)
        self._tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self._body = AutoModel.from_pretrained(MODEL, add_pooling_layer=False).requires_grad_(False)
        self._top = self._body.encoder.layer[-TUNED_LAYERS:].requires_grad_(True)
        self._head = torch.nn.Linear(self._body.config.hidden_size, len(KINDS))
        torch.nn.init.zeros_(self._head.weight)
        for part in self._body.encoder.layer[:-TUNED_LAYERS].modules():
            if isinstance(part, torch.nn.Linear):
                part.bfloat16()  # once, not for every batch

    def study(self, texts: list[str], kinds: list[str]) -> None:
        pieces, truth = self._pieces(texts), torch.tensor(list(map(KINDS.index, kinds)))
        batches = _batches(pieces)
        random.Random(0).shuffle(batches)

        def error(rows: list[int]) -> Any:
            scores = self._answers([pieces[row] for row in rows])[:, : len(KINDS)]
            return cross_entropy(scores, truth[rows], label_smoothing=0.1) / 2

        rates = [(list(self._top.parameters()), BODY_RATE), (list(self._head.parameters()), HEAD_RATE)]
        optimise(rates, list(zip(batches[::2], batches[1::2], strict=False)), lambda step: sum(map(error, step)))

    def read(self, texts: list[str]) -> Matrix:
        """A row for each text: its scores for KINDS, and the mean state of the last untuned layer."""
        pieces = self._pieces(texts)
        answers = np.empty((len(texts), len(KINDS) + self._body.config.hidden_size), np.float32)
        with torch.inference_mode():
            for rows in _batches(pieces):
                answers[rows] = self._answers([pieces[row] for row in rows])
        return answers

    def _pieces(self, texts: list[str]) -> list[list[int]]:
        return list(self._tokenizer(texts, truncation=True, max_length=MOST_PIECES)["input_ids"])

    def _answers(self, pieces: list[list[int]]) -> Any:
        batch = self._tokenizer.pad({"input_ids": pieces}, return_tensors="pt")
        with torch.autocast("cpu", torch.bfloat16):
            layers = self._body(**batch, output_hidden_states=True).hidden_states
        states = torch.cat([self._head(layers[-1]), layers[-1 - TUNED_LAYERS]], -1)
        present = batch["attention_mask"][..., None]
        return (states * present).sum(1) / present.sum(1)


def lessons(answers: Matrix, usual: slice) -> Matrix:
    """What the encoder should say of each text: the kinds, on the scale of the `usual` rows, and the subject."""
    scores, states = np.split(answers, [len(KINDS)], axis=1)
    scores = scores - scores[usual].mean(axis=0)
    states = (states - states.mean(axis=0)) / (states.std(axis=0) + 1e-3)
    subjects = states @ np.linalg.eigh(states.T @ states).eigenvectors[:, -DIMENSIONS:]
    return np.hstack([scores / _usual_length(scores[usual]), SUBJECT_WEIGHT * subjects / _usual_length(subjects)])


def _usual_length(rows: Matrix) -> float:
    return float(np.sqrt((rows**2).sum(axis=1).mean()))


def _batches(pieces: list[list[int]]) -> list[list[int]]:
    """Of texts that are about as long as each other."""
    order = sorted(random.Random(0).sample(range(len(pieces)), len(pieces)), key=lambda row: len(pieces[row]))
    return [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
