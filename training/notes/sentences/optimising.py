"""How the teacher and the student are both fitted."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch
from torch.nn.functional import binary_cross_entropy_with_logits

TAG_WEIGHT = 0.6
Batch = TypeVar("Batch")


def loss(scores: Any, answers: Any) -> Any:
    """Summed over the sentences."""
    work = binary_cross_entropy_with_logits(scores[:, 0], answers[:, 0], reduction="sum")
    return work - TAG_WEIGHT * (answers[:, 1:] * scores[:, 1:].log_softmax(1)).sum()


def optimise(rates: list[tuple[list[Any], float]], batches: Sequence[Batch], loss_of: Callable[[Batch], Any]) -> None:
    """`rates` has groups of parameters, each with its highest learning rate."""
    optimizer = torch.optim.AdamW([{"params": group} for group, _ in rates], weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer,
        [rate for _, rate in rates],
        len(batches),
        pct_start=0.08,
        anneal_strategy="linear",
        cycle_momentum=False,
    )
    for batch in batches:
        loss_of(batch).backward()
        torch.nn.utils.clip_grad_norm_([parameter for group, _ in rates for parameter in group], 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
