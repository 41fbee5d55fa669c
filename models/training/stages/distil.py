"""Fits the encoder to hear and rate as the teachers do, on the same varied audio.

A learner is always heard by the teacher that never met them, and their sounds and ratings are that teacher's. So the
encoder makes of the training learners nearly what it would of new ones, and the later stages can be fitted on them."""

import random
from pathlib import Path

import torch
from torch import Tensor, nn

from data.batches import Batch
from data.clips import UNKNOWN
from data.corpus import Corpus
from data.examples import Examples
from networks.encoder import WIDTH, Encoder, load_encoder
from networks.teacher import Teacher
from networks.transformer import standardise
from settings import Schedule
from stages.loop import Task, fit, save_weights, weighted_mean
from stages.losses import taught_hearing_loss
from stages.pooling import is_spoken
from stages.progress import Progress
from stages.ratings import clear_ratings, merge_ratings, taught_rating_loss

_SHARES = {
    "natives": 0.21,
    "nonsense": 0.14,
    "planted errors": 0.14,
    "words alone": 0.11,
    "synthetic": 0.11,
    "learners": 0.2,
    "learners' nonsense": 0.07,
    "not speech": 0.02,
}


class _Student(nn.Module):
    """The encoder, with a layer through which it is also fitted to the teacher's states."""

    def __init__(self, encoder: Encoder, teacher: Teacher) -> None:
        super().__init__()
        self.encoder, self.to_teacher = encoder, nn.Linear(WIDTH, teacher.head.in_features)


def distil(corpus: Corpus, start: Path, teachers: list[Teacher], schedule: Schedule, out: Path) -> None:
    torch.manual_seed(0)
    random.seed(0)
    source = Examples(corpus.training, corpus.noises, _SHARES)
    sources = [source.of_fold(fold) for fold in source.folds]
    student = _Student(load_encoder(start), teachers[0])
    clear_ratings(student.encoder.head)
    progress = Progress(corpus, source)

    def loss(batch: Batch, _done: float) -> Tensor:
        fold = int(batch.fold.max())
        teacher = random.choice(teachers) if fold == UNKNOWN else teachers[fold]
        with torch.no_grad():
            theirs = teacher.states(batch.features)
            taught = teacher.read(theirs)
        states = student.encoder.states(batch.features)
        ours = student.encoder.read(states)
        gaps = (student.to_teacher(states) - standardise(theirs)).square().mean(-1)
        outputs = taught_hearing_loss(ours, taught, batch) + taught_rating_loss(ours, taught, batch)
        return outputs + weighted_mean(gaps, is_spoken(batch))

    fit(Task(student, loss, lambda: progress.report(student.encoder), seed=2), sources, schedule, out)
    merge_ratings(student.encoder.head)
    save_weights(student.encoder, out)
