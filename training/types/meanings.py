"""Rebuild meanings.npz, the word vectors: `python -m training.types.meanings ISSUES.jsonl...`

Unlike retraining, it downloads all-MiniLM-L6-v2.
"""

import sys
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from bot.learn.encoder import network
from training.routes.rows import common_words
from training.types.rows import MEANINGS

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 96


def embed(words: list[str]) -> Any:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.padding = None
    encode, model = tokenizer.compile().encode, network(Path(hf_hub_download(MODEL, "onnx/model.onnx")))
    pieces = {word: encode(word).ids for word in words}
    vectors: dict[str, Any] = {}
    for _, group in groupby(sorted(words, key=lambda word: len(pieces[word])), lambda word: len(pieces[word])):
        batch = list(group)
        ids = np.array([pieces[word] for word in batch], dtype=np.int64)
        states = model.run(None, {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0})[0]
        vectors.update(zip(batch, states.mean(axis=1), strict=True))
    return np.array([vectors[word] for word in words])


def _unit(vectors: Any) -> Any:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


if __name__ == "__main__":
    words = common_words([Path(name) for name in sys.argv[1:]])
    vectors = _unit(embed(words))
    vectors -= vectors.mean(axis=0)
    short = _unit(vectors @ np.linalg.svd(vectors, full_matrices=False)[2][:DIMENSIONS].T)
    np.savez_compressed(MEANINGS, words=words, vectors=np.rint(short * 127).astype(np.int8))
    print(f"{len(words)} words")
