"""How a network learns which sound was said.

A label is what the speaker meant to say, and may not be what they said. So the loss is that of a noisy channel,

    -log(P(phone) + doubt * sum of P(near phone)),

with little doubt for natives, and much for the errors that learners are known to make. A learner then shows what a
child's M is like, but does not teach that S is a way of saying TH. The loss is taken for each frame, and again for each
phone as a whole: that is what is judged, and it does not depend on just where the phone ends."""

import torch
from torch import Tensor
from torch.nn import functional

from data.batches import Batch
from data.clips import UNKNOWN
from networks.encoder import Encoding
from phones import CLASSES, COUNTED, NEAR, SILENCE, VOWELS
from stages.loop import DEVICE, known_loss, weighted_mean
from stages.pooling import is_spoken, phone_means

_WELL_SAID = 0.75
_WRONG_LABEL, _SMOOTHING = 1e-4, 0.02
_TEMPERATURE = 2
_SILENCE_WEIGHT = 0.3
# How far the search's posteriors follow the prompt, and not what was said, in a phone's frames.
_FORGIVENESS = 0.7
# The share of the doubt that goes to a near consonant which learners are not known to say for this one.
_SELDOM = 0.12
# A phone counts as a whole in proportion to its frames, up to this many: a shorter one is often slurred.
_FULL_FRAMES = 5
_WHOLE_PHONE_WEIGHT, _MEANT_WEIGHT = 0.8, 0.4


def _shares_of_doubt() -> Tensor:
    """[label, class that was said]."""
    shares = torch.zeros(CLASSES, CLASSES)
    for phone, near in enumerate(NEAR):
        shares[phone, near] = shares[near, phone] = 1 if phone in VOWELS else _SELDOM
    for asked, said in COUNTED:
        shares[asked, said] = said != SILENCE
    return shares.to(DEVICE)


_SHARES_OF_DOUBT = _shares_of_doubt()


def _label_likelihoods(batch: Batch) -> Tensor:
    """[clips, frames, classes]: the log likelihood of the frame's label, if that class was what was said."""
    phone = batch.phone.clamp(min=0)
    near = _SHARES_OF_DOUBT[phone] * batch.doubt[..., None].clamp(min=0)
    return (near + _WRONG_LABEL).scatter(-1, phone[..., None], 1).log()


def _whole_phone_loss(ours: Encoding, likelihoods: Tensor, usable: Tensor, batch: Batch) -> Tensor:
    means, shares = phone_means(ours.sounds[..., :SILENCE], batch)
    wholes = -(means.log_softmax(-1) + likelihoods[..., :SILENCE]).logsumexp(-1)
    return _WHOLE_PHONE_WEIGHT * weighted_mean(wholes, usable * shares.clamp(max=1 / _FULL_FRAMES))


def _label_loss(ours: Encoding, batch: Batch) -> Tensor:
    likelihoods = _label_likelihoods(batch)
    usable = (batch.phone != UNKNOWN) & ((batch.rating == UNKNOWN) | (batch.rating >= _WELL_SAID))
    frames = -(ours.sounds + likelihoods).logsumexp(-1) - _SMOOTHING * ours.sounds.mean(-1)
    stress_loss = known_loss(ours.stress, batch.stress, batch.is_native[:, None])
    return weighted_mean(frames, usable) + _whole_phone_loss(ours, likelihoods, usable, batch) + 0.1 * stress_loss


def _frame_weights(heard: Tensor, batch: Batch) -> Tensor:
    return (batch.phone != UNKNOWN) * (1 - (1 - _SILENCE_WEIGHT) * heard[..., SILENCE].exp())


def _mended(heard: Tensor, likelihoods: Tensor, batch: Batch) -> Tensor:
    """What was heard, as the label mends it. A learner's label mends nothing."""
    return (heard + likelihoods * batch.is_native[:, None, None]).softmax(-1)


def hearing_loss(ours: Encoding, batch: Batch) -> Tensor:
    """From the labels, for all outputs but the ratings."""
    heard = ours.sounds.detach()
    # Which phone was meant. A frame of a phone is never silence here, however it was mumbled.
    as_speech = functional.pad(heard[..., :SILENCE].softmax(-1), (0, 1))
    forgiven = _FORGIVENESS * functional.one_hot(batch.phone.clamp(min=0), CLASSES) + (1 - _FORGIVENESS) * as_speech
    meant = torch.where(is_spoken(batch)[..., None], forgiven, _mended(heard, _label_likelihoods(batch), batch))
    meant_loss = weighted_mean(-(meant * ours.posteriors).sum(-1), _frame_weights(heard, batch))
    return _MEANT_WEIGHT * meant_loss + _label_loss(ours, batch)


def taught_hearing_loss(ours: Encoding, taught: Encoding, batch: Batch) -> Tensor:
    """The same from a teacher."""
    soft, theirs = ((one.sounds / _TEMPERATURE).log_softmax(-1) for one in (ours, taught))
    divergence = functional.kl_div(soft, theirs, reduction="none", log_target=True) * _TEMPERATURE**2
    likelihoods = _label_likelihoods(batch)
    sounds = divergence - _mended(taught.sounds, likelihoods, batch) * ours.sounds
    frames = (0.5 * sounds - _MEANT_WEIGHT * taught.posteriors.exp() * ours.posteriors).sum(-1)
    stress = torch.where(batch.stress == UNKNOWN, UNKNOWN, (batch.stress + taught.stress.sigmoid()) / 2)
    wholes = _whole_phone_loss(ours, likelihoods, batch.is_native[:, None], batch)
    return weighted_mean(frames, _frame_weights(taught.sounds, batch)) + wholes + 0.15 * known_loss(ours.stress, stress)
