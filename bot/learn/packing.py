"""Learned models as bytes: named arrays in numpy's own format, never a pickle."""

from dataclasses import fields
from io import BytesIO
from typing import Any, TypeVar

import numpy as np

from bot.learn.adaptation import Adaptation
from bot.learn.labeller import Labeller
from bot.learn.ridge import Ridge

Model = TypeVar("Model", Adaptation, Labeller)


def pack(model: Adaptation | Labeller) -> bytes:
    arrays = {field.name: getattr(part, field.name) for part in (model, model.ridge) for field in fields(part)}
    del arrays["ridge"]
    packed = BytesIO()
    np.savez(packed, allow_pickle=False, **arrays)
    return packed.getvalue()


def unpack(kind: type[Model], packed: bytes) -> Model:
    with np.load(BytesIO(packed)) as stored:
        arrays: dict[str, Any] = dict(stored)
    ridge = Ridge(**{field.name: arrays.pop(field.name) for field in fields(Ridge)})
    return kind(ridge, **arrays)
