"""What the encoder should say of a text, according to a model that is eight times its size and too slow to ship."""

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import Ridge
from transformers import AutoModel, AutoTokenizer

from bot.learn.encoder import MOST_PIECES
from bot.learn.intent import KINDS

MODEL = "sentence-transformers/all-mpnet-base-v2"
LAYERS = (8, 12)
PENALTY = 4_000
OWN_LABEL = 0.3  # of a written example's scores; the rest is the teacher's opinion
DIMENSIONS = 128
SUBJECT_WEIGHT = 1.3  # beside the kinds, in the student's loss

Matrix = NDArray[np.float64]


def lessons(written: list[str], kinds: list[str], real: list[str]) -> Matrix:
    """A row for each written text, and then each real one: its scores for KINDS, and its subject."""
    seen = states([*written, *real])
    seen = (seen - seen.mean(axis=0)) / (seen.std(axis=0) + 1e-3)
    count, truth = len(written), np.equal.outer(kinds, KINDS)
    scores = Ridge(PENALTY).fit(seen[:count], truth).predict(seen)
    scores[:count] += OWN_LABEL * (truth - scores[:count])
    scores -= scores[count:].mean(axis=0)
    subjects = seen @ np.linalg.eigh(seen.T @ seen).eigenvectors[:, -DIMENSIONS:]
    return np.hstack([scores / _usual_length(scores[count:]), SUBJECT_WEIGHT * subjects / _usual_length(subjects)])


def states(texts: list[str]) -> Matrix:
    tokenizer, model = AutoTokenizer.from_pretrained(MODEL), AutoModel.from_pretrained(MODEL).bfloat16()
    model.requires_grad_(False)
    pieces = tokenizer(texts, truncation=True, max_length=MOST_PIECES)["input_ids"]
    found = np.zeros((len(texts), len(LAYERS) * model.config.hidden_size))
    for rows in np.array_split(np.argsort(list(map(len, pieces))), len(texts) // 16 + 1):
        batch = tokenizer.pad({"input_ids": [pieces[row] for row in rows]}, return_tensors="pt")
        layers, present = model(**batch, output_hidden_states=True).hidden_states, batch["attention_mask"][..., None]
        found[rows] = (torch.cat([layers[at] for at in LAYERS], -1).float() * present).sum(1) / present.sum(1)
    return found


def _usual_length(rows: Matrix) -> float:
    return float(np.sqrt((rows**2).sum(axis=1).mean()))
