"""Teaches the encoder which sound was said, and what the experts would give each phone, word and sentence.

Beside the encoder that ships, one more is fitted for each fold of the learners, without that fold's ratings. The
classifier is fitted on what those make of the speakers whom they never met."""

from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from data.batches import Batch
from data.clips import UNKNOWN
from data.corpus import Corpus
from data.examples import Examples
from networks.encoder import OUTPUTS, PASSAGE_RATINGS, WORD_RATING, Encoder, Encoding, load_encoder
from networks.teacher import Teacher
from phones import SILENCE
from settings import Size
from stages.loop import Task, fit, known_losses, save_weights
from stages.losses import hearing_loss
from stages.pooling import clip_means, is_spoken, own_column, phone_means
from stages.progress import Progress

_SHARES = {
    "natives": 0.22,
    "nonsense": 0.15,
    "planted errors": 0.1,
    "words alone": 0.1,
    "synthetic": 0.11,
    "learners": 0.3,
    "not speech": 0.02,
}
# A phone's rating is learned as what remains after this much of the log posterior of its sound, which the classifier
# is told too. The corpus has too few errors to learn that part from.
_SOUND_WEIGHT, _USUAL_LOG_ODDS = 0.4, 3
# What a native's speech is taken to earn, and how much that counts against a learner's ratings.
_NATIVE_RATING, _NATIVE_PASSAGE, _NATIVE_WEIGHT = 0.995, 0.96, 0.2
# The same for a foreign accent that nobody rated. Without it, the learners could be told by their microphones.
_FOREIGN_PASSAGE = 0.78
# The experts' ratings join after this share of the steps. They are few, and are soon learned by heart.
_RATED_FROM = 0.4
# For each second of a batch. Fixed, since a batch of words alone has no learner, and must not count the more for that.
_WEIGHTS = {"phone": 0.6, "word": 0.2, "passage": 1.5}


class _Examiner(nn.Module):
    """An encoder whose 39 phone ratings have a common part, so that a rare phone starts from the rest."""

    def __init__(self, start: Path) -> None:
        super().__init__()
        self.encoder = load_encoder(start)
        self.rows = slice(OUTPUTS - PASSAGE_RATINGS.stop, OUTPUTS)
        self.encoder.head.weight.data[self.rows] = self.encoder.head.bias.data[self.rows] = 0

    def merged(self) -> Encoder:
        """The common part is the word's rating."""
        for values in (self.encoder.head.weight.data[self.rows], self.encoder.head.bias.data[self.rows]):
            values[:SILENCE] += values[WORD_RATING]
        return self.encoder.cpu()


def _log_odds(ours: Encoding, batch: Batch) -> Tensor:
    """[clips, frames]: of the phone's rating, the word's, and the passage's four."""
    word = ours.ratings[..., WORD_RATING] + _USUAL_LOG_ODDS
    phone = (
        word + own_column(ours.ratings[..., :SILENCE], batch) + _SOUND_WEIGHT * own_column(ours.sounds, batch).detach()
    )
    return torch.cat([phone[..., None], word[..., None], ours.ratings[..., PASSAGE_RATINGS] + 1], -1)


def _rating_loss(ours: Encoding, batch: Batch, is_taught: Tensor) -> Tensor:
    """`is_taught` says of each learner's clip whether its ratings count."""
    log_odds = _log_odds(ours, batch)
    means, shares = phone_means(log_odds[..., :2], batch)
    is_rated, is_native = (batch.fold != UNKNOWN)[:, None], batch.is_native[:, None]
    weights = torch.where(is_rated, is_taught[:, None].float(), _NATIVE_WEIGHT)
    phone, word = (torch.where(is_native, _NATIVE_RATING, labels) for labels in (batch.rating, batch.word_rating))
    passage = torch.where(is_rated, batch.passage, torch.where(is_native, _NATIVE_PASSAGE, _FOREIGN_PASSAGE))
    seconds = is_spoken(batch).sum(1, keepdim=True) / 50
    sums = {
        "phone": known_losses(means[..., 0], phone) * weights * shares,
        "word": known_losses(means[..., 1], word) * weights * shares,
        "passage": known_losses(clip_means(log_odds[..., 2:], batch), passage) * weights * seconds,
    }
    return (
        torch.stack([_WEIGHTS[name] * losses.sum() for name, losses in sums.items()]).sum() * 50 / batch.phone.numel()
    )


def tune(corpus: Corpus, start: Path, teacher: Teacher | None, size: Size, out: Path) -> None:
    torch.manual_seed(0)
    source = Examples(corpus.training, corpus.noises, _SHARES)
    examiners = [_Examiner(start) for _ in range(size.folds + 1)]
    whole, progress = examiners[-1], Progress(corpus, source)

    def loss(batch: Batch, done: float) -> Tensor:
        with torch.no_grad():
            taught = teacher(batch.features) if teacher else None
        losses = []
        for fold, examiner in enumerate(examiners):
            ours = examiner.encoder(batch.features)
            is_taught = ((batch.fold != fold) | (examiner is whole)) & (done >= _RATED_FROM)
            losses.append(hearing_loss(ours, taught, batch) + _rating_loss(ours, batch, is_taught))
        return torch.stack(losses).mean()

    def report() -> str:
        ours, labels = progress.phones("speechocean762", lambda batch: _log_odds(whole.encoder(batch.features), batch))
        truths = {"phone": labels.rating, "word": labels.word_rating, "sentence, by phones": labels.passage[:, 0]}
        agreement = [
            f"{name} r {np.corrcoef(ours[:, i].sigmoid(), truths[name])[0, 1]:.3f}" for i, name in enumerate(truths)
        ]
        return f"{progress.near_sounds(lambda batch: whole.encoder(batch.features).sounds)}\n  {', '.join(agreement)}"

    fit(Task(nn.ModuleList(examiners), loss, report, seed=3), source, size.tuning, out)
    for fold, examiner in enumerate(examiners):
        folder = out if examiner is whole else out / f"fold-{fold}"
        folder.mkdir(exist_ok=True)
        save_weights(examiner.merged(), folder)
