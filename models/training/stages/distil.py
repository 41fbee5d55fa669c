"""Makes the encoder: whisper-tiny, pruned, and then fitted to hear as the teacher does on the same varied audio."""

from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor, nn

from data.batches import Batch, batches
from data.corpus import Corpus
from data.examples import Examples
from networks.encoder import WIDTH, Encoder
from networks.prune import prune
from networks.teacher import Teacher
from networks.transformer import standardise
from settings import Schedule
from stages.loop import DEVICE, Task, fit, save_weights, weighted_mean
from stages.losses import hearing_loss
from stages.pooling import is_spoken
from stages.progress import Progress

_SHARES = {
    "natives": 0.22,
    "nonsense": 0.15,
    "planted errors": 0.14,
    "words alone": 0.13,
    "synthetic": 0.08,
    "learners": 0.18,
    "learners' nonsense": 0.07,
    "not speech": 0.03,
}
_PRUNING_BATCHES = 6


class _Student(nn.Module):
    """The encoder, with a layer through which it is also fitted to the teacher's states."""

    def __init__(self, encoder: Encoder, teacher: Teacher) -> None:
        super().__init__()
        self.encoder, self.to_teacher = encoder, nn.Linear(WIDTH, teacher.head.in_features)


def distil(corpus: Corpus, pretrained: Path, teacher: Teacher, schedule: Schedule, out: Path) -> None:
    torch.manual_seed(0)
    source = Examples(corpus.training, corpus.noises, _SHARES)
    few = replace(schedule, hours=min(_PRUNING_BATCHES, schedule.steps) * schedule.batch_seconds / 3600)
    whole = Teacher(pretrained / "weights.safetensors").to(DEVICE).eval()
    student = _Student(prune(whole, [batch.features for batch in batches(source, few, 0, 0, DEVICE)]), teacher)
    progress = Progress(corpus, source)

    def loss(batch: Batch, _done: float) -> Tensor:
        states = student.encoder.states(batch.features)
        with torch.no_grad():
            taught = teacher(batch.features)
        gaps = (student.to_teacher(states) - standardise(taught.states)).square().mean(-1)
        return hearing_loss(student.encoder.read(states), taught, batch) + weighted_mean(gaps, is_spoken(batch))

    def report() -> str:
        return progress.near_sounds(lambda batch: student.encoder(batch.features).sounds)

    fit(Task(student, loss, report, seed=2), source, schedule, out)
    save_weights(student.encoder, out)
