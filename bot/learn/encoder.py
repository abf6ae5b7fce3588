"""What an issue means, by a small transformer (training/intent). Only a repository's own labels need it."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.text.reading import Reading

NETWORK_FILE = Path(__file__).with_name("encoder.onnx")
TOKENIZER_FILE = Path(__file__).with_name("tokenizer.json")
MOST_PIECES = 128

_NO_WORD = re.compile(r"https?://\S+|\S{40,}")
_ERROR = re.compile(r"error|exception|fail|fault|abort", re.IGNORECASE)

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or ONNX Runtime reports to its maker


def passage(reading: Reading) -> str:
    """The title and the prose. Where those are short, the first error in the logs is read too."""
    error = next(filter(_ERROR.search, reading.logs[:8000].split("\n")), "").strip()
    text = _NO_WORD.sub("link", f"{reading.title[:300]}\n{reading.prose[:1200]}\n{error[:200]}")
    return text.encode(errors="replace").decode()  # The tokenizer refuses half of a surrogate pair.


def network(file: Path) -> Any:
    import onnxruntime  # late, like the tokenizer, so that a server without `learn_labels` never holds it

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(file, options, ["CPUExecutionProvider"])


class Encoder:
    def __init__(self) -> None:
        from tokenizers import Tokenizer

        self._network = network(NETWORK_FILE)
        self._tokenizer = Tokenizer.from_file(str(TOKENIZER_FILE)).compile()

    def encode(self, text: str) -> NDArray[np.float32]:
        """A score for each of `intent.KINDS`, and then the subject as a vector. Other threads run meanwhile."""
        [[numbers]] = self._network.run(None, {"pieces": np.array([self._tokenizer.encode(text).ids], np.int64)})
        return np.asarray(numbers)


encoder = cache(Encoder)
