"""What the teacher and the student both minimise."""

from typing import Any

from torch.nn.functional import binary_cross_entropy_with_logits

TAG_WEIGHT = 0.6


def loss(scores: Any, answers: Any) -> Any:
    """Summed over the sentences."""
    work = binary_cross_entropy_with_logits(scores[:, 0], answers[:, 0], reduction="sum")
    return work - TAG_WEIGHT * (answers[:, 1:] * scores[:, 1:].log_softmax(1)).sum()
