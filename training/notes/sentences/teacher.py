"""A transformer, too slow to ship, that learns from the labelled notes and then answers for unlabelled ones."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from bot.extract.network import Array
from bot.extract.spots import NOWHERE, Spot
from training.notes.sentences.lessons import Lesson
from training.notes.sentences.loss import loss
from training.optimising import optimise

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
WINDOW, MOST_PIECES, CONTEXT_PIECES = 256, 70, 24
BATCH, BODY_RATE, HEAD_RATE = 4, 2e-4, 2e-3
_MARKS = {"heading": "#", "paragraph": "¶", "row": "| |", "code": "`"}


class Window(NamedTuple):
    pieces: list[int]
    spans: list[tuple[int, int]]  # the pieces of each sentence
    answers: Array  # a view of the lesson's


class Teacher(torch.nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        torch.manual_seed(0)
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.body = AutoModel.from_pretrained(MODEL, attention_probs_dropout_prob=0.0, hidden_dropout_prob=0.0)
        self.body.get_input_embeddings().requires_grad_(False)
        self.head = torch.nn.Linear(self.body.config.hidden_size, 4)

    def meanings(self, words: list[str]) -> Array:
        table = self.body.get_input_embeddings().weight.numpy()
        return np.array([table[pieces or [self.tokenizer.unk_token_id]].mean(0) for pieces in self._pieces(words)])

    def learn(self, epochs: list[list[Lesson]]) -> None:
        def loss_of(batch: list[Window]) -> Any:
            return loss(self(batch), torch.from_numpy(np.vstack([each.answers for each in batch]))) / (15 * BATCH)

        chance = random.Random(0)
        rates = [(list(self.body.parameters()), BODY_RATE), (list(self.head.parameters()), HEAD_RATE)]
        optimise(rates, [batch for epoch in epochs for batch in self._batches(epoch, chance)], loss_of)

    def answer(self, lessons: Sequence[Lesson]) -> None:
        """Writes its scores where their answers are."""
        with torch.no_grad():
            for batch in self._batches(lessons, random.Random(0)):
                for window, scores in zip(batch, self(batch).split([len(each.spans) for each in batch]), strict=True):
                    window.answers[:] = scores.numpy()

    def forward(self, batch: list[Window]) -> Any:
        pieces = torch.nn.utils.rnn.pad_sequence([torch.tensor(window.pieces) for window in batch], batch_first=True)
        with torch.autocast("cpu", torch.bfloat16):
            states = self.body(pieces, attention_mask=pieces != 0).last_hidden_state
        scores = self.head(states.float())
        spans = [(row, start, end) for row, window in enumerate(batch) for start, end in window.spans]
        return torch.stack([scores[row, start:end].mean(0) for row, start, end in spans])

    def _batches(self, lessons: Sequence[Lesson], chance: random.Random) -> list[list[Window]]:
        windows = [window for lesson in lessons for window in self._windows(lesson)]
        windows.sort(key=lambda window: len(window.pieces) + 20 * chance.random())
        batches = [windows[start : start + BATCH] for start in range(0, len(windows), BATCH)]
        return chance.sample(batches, len(batches))

    def _windows(self, lesson: Lesson) -> Iterator[Window]:
        """Of about equal length. Each opens with its heading and the sentence before it."""
        said = [pieces[:MOST_PIECES] for pieces in self._pieces(list(map(_marked, lesson.spots)))]
        total, first = sum(map(len, said)), 0
        while first < len(said):
            context = sorted({lesson.spots[first].heading, first - 1} - {NOWHERE})
            pieces = [self.tokenizer.cls_token_id, *(piece for at in context for piece in said[at][:CONTEXT_PIECES])]
            spans, full = [], len(pieces) + total / (total // WINDOW + 1)
            for sentence in said[first:]:
                if len(pieces) < full:
                    spans.append((len(pieces), len(pieces) + len(sentence)))
                    pieces += sentence
            yield Window([*pieces, self.tokenizer.sep_token_id], spans, lesson.answers[first : first + len(spans)])
            first += len(spans)

    def _pieces(self, texts: list[str]) -> list[list[int]]:
        return list(self.tokenizer(texts, add_special_tokens=False, truncation=True)["input_ids"])


def _marked(spot: Spot) -> str:
    """With signs for where it stands."""
    block = spot.block
    box = {None: "", True: " done", False: " todo"}[block.ticked]
    mark = _MARKS.get(block.kind, "-" * min(block.level, 3)) + box + " ~" * block.struck + " >" * block.quoted
    text = re.sub(r"`[^`]{14,}`", "`code`", re.sub(r"https?://\S+", "url", spot.sentence))
    return f"{'|' if spot.number else mark} {text}"
