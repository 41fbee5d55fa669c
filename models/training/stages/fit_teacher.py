"""Fits the teachers. One learns the sounds without the learners. Then a copy of it for each fold learns the ratings and
the learners' voices, without that fold: so every learner has a teacher that never heard them."""

from pathlib import Path

import torch
from torch import Tensor, nn

from data.batches import Batch
from data.corpus import Corpus
from data.examples import Examples
from networks.teacher import Teacher
from settings import Schedule
from stages.loop import DEVICE, Task, fit, save_weights
from stages.losses import hearing_loss
from stages.progress import Progress
from stages.ratings import clear_ratings, experts_loss

_SOUND_SHARES = {
    "natives": 0.37,
    "nonsense": 0.16,
    "planted errors": 0.16,
    "words alone": 0.13,
    "synthetic": 0.15,
    "not speech": 0.03,
}
_RATING_SHARES = {
    "natives": 0.2,
    "nonsense": 0.09,
    "planted errors": 0.11,
    "words alone": 0.07,
    "synthetic": 0.09,
    "learners": 0.42,
    "not speech": 0.02,
}


def fit_teacher(corpus: Corpus, pretrained: Path, schedule: Schedule, out: Path) -> None:
    torch.manual_seed(0)
    source, teacher = Examples(corpus.training, corpus.noises, _SOUND_SHARES), Teacher(pretrained)
    clear_ratings(teacher.head)
    progress = Progress(corpus, source)

    def loss(batch: Batch, _done: float) -> Tensor:
        return hearing_loss(teacher(batch.features), batch)

    fit(Task(teacher, loss, lambda: progress.report(teacher), seed=1), [source], schedule, out)
    save_weights(teacher, out)


def fit_examiners(corpus: Corpus, teacher: Path, schedule: Schedule, out: Path) -> None:
    torch.manual_seed(0)
    source = Examples(corpus.training, corpus.noises, _RATING_SHARES)
    examiners, progress = [Teacher(teacher) for _ in source.folds], Progress(corpus, source)

    def loss(batch: Batch, _done: float) -> Tensor:
        losses = []
        for fold, examiner in enumerate(examiners):
            others = Batch(*(values[batch.fold != fold] for values in batch))
            if len(others.fold):
                ours = examiner(others.features)
                losses.append(hearing_loss(ours, others) + experts_loss(ours, others))
        return torch.stack(losses).mean()

    fit(Task(nn.ModuleList(examiners), loss, lambda: progress.report(examiners[0]), seed=4), [source], schedule, out)
    for fold, examiner in enumerate(examiners):
        (out / str(fold)).mkdir(exist_ok=True)
        save_weights(examiner, out / str(fold))


def load_examiners(folder: Path) -> list[Teacher]:
    """In the order of the folds."""
    return [Teacher(fold).to(DEVICE).eval() for fold in sorted(folder.iterdir())]
