"""Fits an encoder further on the labels alone, with no teacher: what two cores can do."""

from pathlib import Path

import torch
from torch import Tensor

from data.batches import Batch
from data.corpus import Corpus
from data.examples import Examples
from networks.encoder import load_encoder
from settings import Schedule
from stages.loop import Task, fit, save_weights
from stages.losses import hearing_loss
from stages.progress import Progress
from stages.ratings import clear_ratings, experts_loss, merge_ratings

_SHARES = {
    "natives": 0.22,
    "nonsense": 0.15,
    "planted errors": 0.1,
    "words alone": 0.1,
    "synthetic": 0.11,
    "learners": 0.3,
    "not speech": 0.02,
}
# The experts' ratings join after this share of the steps. They are few, and are soon learned by heart.
_RATED_FROM = 0.4


def tune(corpus: Corpus, start: Path, schedule: Schedule, out: Path) -> None:
    torch.manual_seed(0)
    source, encoder = Examples(corpus.training, corpus.noises, _SHARES), load_encoder(start)
    clear_ratings(encoder.head)
    progress = Progress(corpus, source)

    def loss(batch: Batch, done: float) -> Tensor:
        ours = encoder(batch.features)
        return hearing_loss(ours, batch) + (done >= _RATED_FROM) * experts_loss(ours, batch)

    fit(Task(encoder, loss, lambda: progress.report(encoder), seed=3), [source], schedule, out)
    merge_ratings(encoder.head)
    save_weights(encoder, out)
