"""Rebuild meanings.npz, a short vector for each common word: `python -m training.routes.meanings ISSUES.jsonl...`

Unlike retraining, it needs onnxruntime, tokenizers<0.23 and huggingface-hub, and downloads all-MiniLM-L6-v2.
"""

import json
import sys
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-not-found]
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer  # type: ignore[import-not-found]

from bot.route.signals import form
from bot.text.reading import read_issue
from bot.text.words import tokens
from training.routes.rows import MEANINGS, WRITTEN, written

MODEL = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 96


def common_words(issue_files: list[Path]) -> list[str]:
    """The usual spelling of each stem that two projects use, or an example."""
    texts = [(WRITTEN, row.reading) for row in written()]
    for file in issue_files:
        with file.open(encoding="utf-8") as lines:
            texts += [(issue["project"], read_issue(issue["title"], issue["body"])) for issue in map(json.loads, lines)]
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    projects = defaultdict(set)
    for project, reading in texts:
        for word in tokens(f"{reading.title} {reading.prose[:1_500]}"):
            if word.isalpha() and word.isascii() and 1 < len(word) < 18:
                spellings[form(word)][word] += 1
                projects[form(word)].add(project)
    common = (stem for stem, used_in in projects.items() if len(used_in) > 1 or WRITTEN in used_in)
    return sorted(spellings[stem].most_common(1)[0][0] for stem in common)


def embed(words: list[str]) -> Any:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"), options)
    pieces = {word: tokenizer.encode(word).ids for word in words}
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
