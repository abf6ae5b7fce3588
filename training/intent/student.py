"""The encoder: all-MiniLM-L6-v2, taught to answer as the teacher does, and stored with eight bits a weight."""

import random
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch.nn.functional import scaled_dot_product_attention
from transformers import AutoModel, AutoTokenizer

from bot.learn.encoder import MOST_PIECES, NETWORK_FILE, TOKENIZER_FILE
from training.intent.teacher import Matrix
from training.optimising import optimise

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
FULL_LAYERS = 2  # The other four see pairs of pieces as one, which saves a third of the time.
EPOCHS, BATCH = 6, 16
BODY_RATE, HEAD_RATE = 3e-4, 3e-3


class Student(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.body = AutoModel.from_pretrained(MODEL, hidden_dropout_prob=0.0, add_pooling_layer=False)
        self.body.get_input_embeddings().requires_grad_(False)
        self.head = torch.nn.Linear(2 * self.body.config.hidden_size, outputs)

    def forward(self, pieces: Any) -> Any:
        early = self._through(self.body.encoder.layer[:FULL_LAYERS], self.body.embeddings(pieces))
        late = self._through(self.body.encoder.layer[FULL_LAYERS:], (early[:, ::2] + early[:, 1::2]) / 2)
        return self.head(torch.cat([early.mean(1), late.mean(1)], 1))

    @staticmethod
    def _through(layers: Any, states: Any) -> Any:
        for layer in layers:
            own = layer.attention.self
            shape = (states.shape[0], -1, own.num_attention_heads, own.attention_head_size)
            heads = [part(states).view(shape).transpose(1, 2) for part in (own.query, own.key, own.value)]
            states = layer.attention.output(scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2), states)
            states = layer.output(layer.intermediate(states), states)
        return states


def taught(texts: list[str], lessons: Matrix) -> Student:
    torch.manual_seed(0)
    student, targets, chance = Student(lessons.shape[1]), torch.tensor(lessons).float(), random.Random(0)
    pieces = [encoding.ids for encoding in map(_tokenizer().encode, texts)]
    batches = [batch for _ in range(EPOCHS) for batch in _batches(pieces, chance)]
    steps = list(zip(batches[::2], batches[1::2], strict=False))  # Texts of one length are often of one source.

    def error(rows: list[int]) -> Any:
        with torch.autocast("cpu", torch.bfloat16):
            answers = student(torch.tensor([pieces[row] for row in rows]))
        return ((answers.float() - targets[rows]) ** 2).sum() / (2 * BATCH)

    rates = [(list(student.body.parameters()), BODY_RATE), (list(student.head.parameters()), HEAD_RATE)]
    optimise(rates, steps, lambda step: sum(map(error, step)), warm_up=0.05, decay=0.01)
    return student


def save(student: Student) -> None:
    from onnxruntime.quantization import quantize_dynamic  # after bot.learn.encoder has switched its telemetry off

    with TemporaryDirectory() as folder:
        exact, example = Path(folder, "exact.onnx"), (torch.ones(1, MOST_PIECES, dtype=torch.long),)
        axes = {"pieces": {1: "length"}}
        torch.onnx.export(student.eval(), example, exact, input_names=["pieces"], dynamic_axes=axes, dynamo=False)
        # Seven bits in effect: the eighth overflows on processors without VNNI.
        quantize_dynamic(exact, NETWORK_FILE, per_channel=True, reduce_range=True)
    _tokenizer().save(str(TOKENIZER_FILE), pretty=False)


def _tokenizer() -> Any:
    """Padding is not masked: the student learns to ignore it."""
    tokenizer = AutoTokenizer.from_pretrained(MODEL).backend_tokenizer
    tokenizer.enable_truncation(MOST_PIECES)
    tokenizer.enable_padding(pad_to_multiple_of=4)
    return tokenizer


def _batches(pieces: list[list[int]], chance: random.Random) -> list[list[int]]:
    by_length = defaultdict(list)
    for row in chance.sample(range(len(pieces)), len(pieces)):
        by_length[len(pieces[row])].append(row)
    batches = [rows[start : start + BATCH] for rows in by_length.values() for start in range(0, len(rows), BATCH)]
    return chance.sample(batches, len(batches))
