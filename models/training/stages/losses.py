"""How a network learns which sound was said.

A label is what the speaker meant to say, and may not be what they said. So the loss is that of a noisy channel,

    -log(P(phone) + doubt * sum of P(near phone)),

with little doubt for natives and much for learners. A learner then shows what a child's voice is like, and where the
phones lie, but does not teach that S is a way of saying TH."""

import torch
from torch import Tensor
from torch.nn import functional

from data.batches import Batch
from data.clips import UNKNOWN
from networks.encoder import Encoding
from networks.teacher import Taught
from phones import CLASSES, NEAR, SILENCE
from stages.loop import DEVICE, known_loss, weighted_mean
from stages.pooling import is_spoken

_WELL_SAID = 0.75
_WRONG_LABEL, _SMOOTHING = 1e-4, 0.02
_TEMPERATURE = 2
_SILENCE_WEIGHT = 0.3
# How far the search's posteriors follow the prompt, and not what was said, in a phone's frames.
_FORGIVENESS = 0.7
_ARE_NEAR = torch.tensor(
    [[max(a, b) < len(NEAR) and (b in NEAR[a] or a in NEAR[b]) for b in range(CLASSES)] for a in range(CLASSES)]
).to(DEVICE)


def _label_likelihoods(batch: Batch) -> Tensor:
    """[clips, frames, classes]: the log likelihood of the frame's label, if that class was what was said."""
    phone = batch.phone.clamp(min=0)
    near = _ARE_NEAR[phone] * batch.doubt[..., None].clamp(min=0)
    return (near + _WRONG_LABEL).scatter(-1, phone[..., None], 1).log()


def label_loss(ours: Taught | Encoding, batch: Batch) -> Tensor:
    losses = -(ours.sounds + _label_likelihoods(batch)).logsumexp(-1) - _SMOOTHING * ours.sounds.mean(-1)
    usable = (batch.phone != UNKNOWN) & ((batch.rating == UNKNOWN) | (batch.rating >= _WELL_SAID))
    is_native = batch.fold[:, None] == UNKNOWN
    return weighted_mean(losses, usable) + 0.1 * known_loss(ours.stress, batch.stress, is_native)


def hearing_loss(ours: Encoding, taught: Taught | None, batch: Batch) -> Tensor:
    """For all of the encoder's outputs but the ratings."""
    heard = (taught or ours).sounds.detach()
    weights = (batch.phone != UNKNOWN) * (1 - (1 - _SILENCE_WEIGHT) * heard[..., SILENCE].exp())
    # What was heard, as the label mends it. A learner's label mends nothing.
    is_native = (batch.fold == UNKNOWN)[:, None, None]
    mended = (heard + _label_likelihoods(batch) * is_native).softmax(-1)

    # Which phone was meant. A frame of a phone is never silence here, however it was mumbled.
    as_speech = functional.pad(heard[..., :SILENCE].softmax(-1), (0, 1))
    asked = functional.one_hot(batch.phone.clamp(min=0), CLASSES)
    meant = torch.where(is_spoken(batch)[..., None], _FORGIVENESS * asked + (1 - _FORGIVENESS) * as_speech, mended)
    loss = 0.4 * weighted_mean(-(meant * ours.posteriors).sum(-1), weights)
    if not taught:
        return loss + label_loss(ours, batch)

    soft, theirs = ((sounds / _TEMPERATURE).log_softmax(-1) for sounds in (ours.sounds, heard))
    divergence = functional.kl_div(soft, theirs, reduction="none", log_target=True).sum(-1) * _TEMPERATURE**2
    stress = torch.where(batch.stress == UNKNOWN, UNKNOWN, (batch.stress + taught.stress.sigmoid()) / 2)
    loss += 0.5 * weighted_mean(divergence - (mended * ours.sounds).sum(-1), weights)
    return loss + 0.15 * known_loss(ours.stress, stress)
