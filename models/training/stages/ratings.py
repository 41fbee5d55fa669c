"""How a network learns what the experts would give each phone, word and sentence."""

import torch
from torch import Tensor, nn

from data.batches import Batch
from data.clips import UNKNOWN
from networks.encoder import PASSAGE_RATINGS, WORD_RATING, Encoding
from phones import SILENCE
from stages.loop import known_losses
from stages.pooling import clip_means, is_spoken, own_column, phone_means

# A phone's rating is learned as what remains after this much of the log posterior of its sound, which the classifier
# is told too. The corpus has too few errors to learn that part from.
_SOUND_WEIGHT, _USUAL_LOG_ODDS = 0.4, 3
# What a native's speech is taken to earn, and how much speech that nobody rated counts against a learner's.
_NATIVE_RATING, _NATIVE_PASSAGE, _UNRATED_WEIGHT = 0.995, 0.96, 0.2
# The same for a foreign accent that nobody rated. Without it, the learners could be told by their microphones.
_FOREIGN_PASSAGE = 0.78
# For each second of a batch. Fixed, since a batch of words alone has no learner, and must not count the more for that.
_WEIGHTS = {"phone": 0.6, "word": 0.2, "passage": 1.5}


def _rows(head: nn.Linear) -> list[Tensor]:
    return [values.data[-PASSAGE_RATINGS.stop :] for values in (head.weight, head.bias)]


def clear_ratings(head: nn.Linear) -> None:
    for values in _rows(head):
        values.zero_()


def merge_ratings(head: nn.Linear) -> None:
    """While fitting, the word's rating is a common part of the 39 phones', so that a rare one starts from the rest."""
    for values in _rows(head):
        values[:SILENCE] += values[WORD_RATING]


def rating_log_odds(ours: Encoding, batch: Batch) -> Tensor:
    """[clips, frames]: of the phone's rating, the word's, and the passage's four."""
    word = ours.ratings[..., WORD_RATING] + _USUAL_LOG_ODDS
    sound = _SOUND_WEIGHT * own_column(ours.sounds, batch).detach()
    phone = word + own_column(ours.ratings[..., :SILENCE], batch) + sound
    return torch.cat([phone[..., None], word[..., None], ours.ratings[..., PASSAGE_RATINGS] + 1], -1)


def _pooled(ours: Encoding, batch: Batch) -> tuple[dict[str, Tensor], Tensor]:
    """Log odds for each of _WEIGHTS, and each frame's share of its phone."""
    log_odds = rating_log_odds(ours, batch)
    means, shares = phone_means(log_odds[..., :2], batch)
    return {"phone": means[..., 0], "word": means[..., 1], "passage": clip_means(log_odds[..., 2:], batch)}, shares


def _loss(ours: Encoding, batch: Batch, ratings: dict[str, Tensor], weights: Tensor) -> Tensor:
    log_odds, shares = _pooled(ours, batch)
    amounts = {"phone": shares, "word": shares, "passage": is_spoken(batch).sum(1, keepdim=True) / 50}
    sums = [
        weight * (known_losses(log_odds[name], ratings[name]) * amounts[name] * weights[:, None]).sum()
        for name, weight in _WEIGHTS.items()
    ]
    return torch.stack(sums).sum() * 50 / batch.phone.numel()


def experts_loss(ours: Encoding, batch: Batch) -> Tensor:
    is_rated, is_native = batch.fold != UNKNOWN, batch.is_native[:, None]
    unrated = torch.where(is_native, _NATIVE_PASSAGE, _FOREIGN_PASSAGE)
    ratings = {
        "phone": torch.where(is_native, _NATIVE_RATING, batch.rating),
        "word": torch.where(is_native, _NATIVE_RATING, batch.word_rating),
        "passage": torch.where(is_rated[:, None], batch.passage, unrated),
    }
    return _loss(ours, batch, ratings, torch.where(is_rated, 1, _UNRATED_WEIGHT))


def taught_rating_loss(ours: Encoding, taught: Encoding, batch: Batch) -> Tensor:
    ratings = {name: log_odds.sigmoid() for name, log_odds in _pooled(taught, batch)[0].items()}
    return _loss(ours, batch, ratings, torch.where(batch.is_native, _UNRATED_WEIGHT, 1))
