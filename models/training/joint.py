"""The teacher with a classifier on top, so that the classifier's loss reaches the teacher's embedding."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from edits import Prompt
from kernels import Kernels
from scorer import Labels, Scorer
from teacher import Teacher

Positions = NDArray[np.int64]


class Joint(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.teacher, self.scorer = Teacher(), Scorer(features=8)


@dataclass
class Heard:
    """One utterance through the teacher, without its padding."""

    posteriors: Tensor
    stress: Tensor
    embeddings: Tensor

    def align(self, kernels: Kernels, words: list[list[int]], bonus: NDArray[np.float32] | int = 0) -> Positions | None:
        return kernels.force_align(self.posteriors.detach().numpy() + bonus, words)


def hear(model: Joint, features: list[NDArray[np.float32]]) -> list[Heard]:
    frames = torch.tensor([f.shape[1] // 2 for f in features])
    batch = pad_sequence([torch.from_numpy(f.T.copy()) for f in features], batch_first=True).transpose(1, 2)
    # A few lengths only: the CPU's matrix kernels are compiled anew for each shape.
    batch = functional.pad(batch, (0, -batch.shape[2] % 16))
    with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu.get_capabilities().get("avx512_bf16", False)):
        outputs = model.teacher(batch, torch.arange(batch.shape[2] // 2) < frames[:, None])
    rows = zip(frames.tolist(), *(output.unbind() for output in outputs), strict=True)
    return [Heard(posteriors[:n], stress[:n], embeddings[:n]) for n, posteriors, stress, embeddings in rows]


def _pool(heard: Heard, prompt: Prompt, positions: Positions) -> tuple[Tensor, ...]:
    """The classifier's inputs, as differentiable means over each phone's frames."""
    phones = torch.tensor([target.phone for word in prompt.words for target in word])
    member = torch.from_numpy(positions[None, :] == np.arange(len(phones))[:, None]).float()
    frames = member.sum(1)
    start = member.argmax(1)
    gaps = (start[1:] - start[:-1] - frames[:-1]).log1p()
    posteriors = member @ heard.posteriors / frames[:, None]
    expected = posteriors.gather(1, phones[:, None])[:, 0]
    place = torch.tensor([(i == 0, i == len(w) - 1, len(w) / 4) for w in prompt.words for i in range(len(w))])
    columns = [expected / 3, (expected - posteriors.amax(1)) / 3, frames.log() - 1.5]
    columns += [functional.pad(gaps, (1, 0)) / 2, functional.pad(gaps, (0, 1)) / 2]
    features = torch.cat([torch.stack(columns, 1), place], 1)
    return phones, features, posteriors, member @ heard.embeddings / frames[:, None]


def judge(model: Joint, rows: list[tuple[Heard, Prompt, Positions]], weights: list[float]) -> tuple[Tensor, Labels]:
    inputs = [pad_sequence(list(column), batch_first=True) for column in zip(*(_pool(*r) for r in rows), strict=True)]
    labels = Labels.of([prompt for _, prompt, _ in rows], weights)
    return model.scorer(*inputs, labels.word_size > 0), labels
