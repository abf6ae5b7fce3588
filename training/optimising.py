"""The loop that fits every network."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch

Batch = TypeVar("Batch")


def optimise(
    rates: list[tuple[list[Any], float]],
    batches: Sequence[Batch],
    loss_of: Callable[[Batch], Any],
    warm_up: float = 0.08,
    decay: float = 0.03,
) -> None:
    """`rates` has groups of parameters, each with its highest learning rate. `warm_up` is a share of the batches."""
    optimizer = torch.optim.AdamW([{"params": group} for group, _ in rates], weight_decay=decay, fused=True)
    highest = [rate for _, rate in rates]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, highest, len(batches), pct_start=warm_up, anneal_strategy="linear", cycle_momentum=False
    )
    for batch in batches:
        loss_of(batch).backward()
        torch.nn.utils.clip_grad_norm_([parameter for group, _ in rates for parameter in group], 1)
        optimizer.step()
        optimizer.zero_grad()
        schedule.step()
