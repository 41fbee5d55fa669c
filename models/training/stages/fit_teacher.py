"""Teaches the teacher which sound was said."""

from pathlib import Path

import torch

from data.corpus import Corpus
from data.examples import Examples
from networks.teacher import Teacher
from settings import Schedule
from stages.loop import DEVICE, Task, fit, save_weights
from stages.losses import label_loss
from stages.progress import Progress

_SHARES = {
    "natives": 0.29,
    "nonsense": 0.15,
    "planted errors": 0.15,
    "words alone": 0.13,
    "synthetic": 0.08,
    "learners": 0.15,
    "learners' nonsense": 0.02,
    "not speech": 0.03,
}


def fit_teacher(corpus: Corpus, pretrained: Path, schedule: Schedule, out: Path) -> None:
    torch.manual_seed(0)
    source = Examples(corpus.training, corpus.noises, _SHARES)
    teacher, progress = Teacher(pretrained / "weights.safetensors"), Progress(corpus, source)

    def report() -> str:
        return progress.near_sounds(lambda batch: teacher(batch.features).sounds)

    task = Task(teacher, lambda batch, _done: label_loss(teacher(batch.features), batch), report, seed=1)
    fit(task, source, schedule, out)
    save_weights(teacher, out)


def load_teacher(folder: Path) -> Teacher:
    return Teacher(folder / "weights.safetensors").to(DEVICE).eval()
