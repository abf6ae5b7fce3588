"""Rebuild vectors.npz, the word vectors of routing: `python -m training.routes.vectors ISSUES.jsonl...`

Unlike retraining, it needs torch and transformers, and downloads all-mpnet-base-v2.
"""

import sys
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from bot.route.signals import form
from training.routes.rows import VECTORS, common_words, lexicon

MODEL = "sentence-transformers/all-mpnet-base-v2"
EVERYDAY_PIECES = 8_000  # the model lists its pieces by frequency, and these bring in words that no issue here holds
DIMENSIONS = 80  # for each of the two views


def views(pieces: list[list[int]]) -> tuple[Any, Any]:
    """Each word as the model takes it in, and as the model reads it when it stands alone."""
    model = AutoModel.from_pretrained(MODEL).bfloat16()
    taken_in, read = np.zeros((2, len(pieces), model.config.hidden_size))
    for _, group in groupby(sorted(range(len(pieces)), key=lambda at: len(pieces[at])), lambda at: len(pieces[at])):
        places = list(group)
        ids = torch.tensor([pieces[at] for at in places])
        with torch.no_grad():
            taken_in[places] = model.get_input_embeddings()(ids[:, 1:-1]).float().mean(1).numpy()
            read[places] = torch.cat([model(batch)[0].float().mean(1) for batch in ids.split(256)]).numpy()
    return taken_in, read


def _unit(vectors: Any) -> Any:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def _short(vectors: Any) -> Any:
    centred = _unit(vectors) - _unit(vectors).mean(axis=0)
    return _unit(centred @ np.linalg.svd(centred, full_matrices=False)[2][:DIMENSIONS].T)


if __name__ == "__main__":
    tokenizer = AutoTokenizer.from_pretrained(MODEL)
    everyday = [w for w in tokenizer.convert_ids_to_tokens(range(EVERYDAY_PIECES)) if w.isalpha() and len(w) > 2]
    listed = [word for words in lexicon().values() for word in words]
    spellings = [*reversed(everyday), *listed, *common_words([Path(name) for name in sys.argv[1:]])]
    words = sorted({form(word): word for word in spellings}.values())
    both = np.hstack([_short(view) for view in views(tokenizer(words)["input_ids"])])
    np.savez_compressed(VECTORS, words=words, vectors=np.rint(both * 127).astype(np.int8))
    print(f"{len(words)} words")
