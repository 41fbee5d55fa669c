"""From a batch's frames to its phones, as the engine's evidence is pooled."""

import torch
from torch import Tensor

from data.batches import Batch
from phones import SILENCE


def is_spoken(batch: Batch) -> Tensor:
    return (batch.phone >= 0) & (batch.phone != SILENCE)


def own_column(values: Tensor, batch: Batch) -> Tensor:
    """Of [clips, frames, phones], each frame's value for the phone that it is labelled with."""
    return values.gather(-1, batch.phone.clamp(0, values.shape[-1] - 1)[..., None])[..., 0]


def phone_means(values: Tensor, batch: Batch) -> tuple[Tensor, Tensor]:
    """[clips, frames, columns] with each frame replaced by the mean over its phone; and each frame's share of that."""
    same = (batch.place[:, :, None] == batch.place[:, None, :]).float()
    shares = 1 / same.sum(-1)
    with torch.autocast(values.device.type, enabled=False):
        return same @ values.float() * shares[..., None], shares * is_spoken(batch)


def clip_means(values: Tensor, batch: Batch) -> Tensor:
    """[clips, columns], over the frames with speech."""
    spoken = is_spoken(batch)[..., None]
    return (values * spoken).sum(1) / spoken.sum(1).clamp(min=1)
