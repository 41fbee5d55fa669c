"""The acoustic model that ships. engine/kernels/encoder is the same in AssemblyScript.

It is teacher.py's at under half the work: narrower, and with only its first layer at 20 ms. The later layers take
pairs of frames, and their output is interpolated back."""

import math
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kernels import BANDS
from phones import CLASSES
from transformer import Layer

CHANNELS = 192
WIDTH = 384
HIDDEN = 768
HEADS = 6
LAYERS = 4
EMBEDDING = 96
OUTPUTS = CLASSES + 1 + EMBEDDING


class Encoding(NamedTuple):
    """For every 20 ms."""

    posteriors: Tensor  # logs, of the 39 phones and silence
    stress: Tensor  # the log odds that the frame lies in a stressed vowel
    embeddings: Tensor  # for the classifier


def read_outputs(out: Tensor) -> Encoding:
    return Encoding(out[..., :CLASSES].log_softmax(-1), out[..., CLASSES], out[..., CLASSES + 1 :])


def positions(frames: Tensor) -> Tensor:
    angles = frames[:, None] * torch.exp(torch.linspace(0, -math.log(10_000), WIDTH // 2, device=frames.device))
    return torch.cat([angles.sin(), angles.cos()], 1)


def _standardise(x: Tensor) -> Tensor:
    return functional.layer_norm(x, (WIDTH,))


def _interpolate(pairs: Tensor, frames: Tensor) -> Tensor:
    own = frames // 2
    nearest = (own + frames % 2 * 2 - 1).clamp(0, pairs.shape[1] - 1)
    return 0.75 * pairs.index_select(1, own) + 0.25 * pairs.index_select(1, nearest)


class Encoder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(BANDS, CHANNELS, 3, padding=1)
        self.conv2 = nn.Conv1d(CHANNELS, WIDTH, 3, stride=2, padding=1)
        self.layers = nn.ModuleList(Layer(WIDTH, HEADS, HIDDEN, drop=0) for _ in range(LAYERS))
        self.shares = nn.Parameter(torch.zeros(LAYERS + 2))
        self.head = nn.Linear(WIDTH, OUTPUTS)

    def states(self, features: Tensor) -> list[Tensor]:
        """What the head reads a mix of: the frames before and after the first layer, then the pairs as they go on."""
        x = functional.gelu(self.conv2(functional.gelu(self.conv1(features)))).transpose(1, 2)
        frames = torch.arange(x.shape[1])
        first, *later = self.layers
        x = x + positions(frames)
        fine = [x, first(x, None)]
        # An odd frame at the end is paired with itself.
        pairs = [(fine[1][:, ::2] + fine[1].index_select(1, (frames[::2] + 1).clamp(max=x.shape[1] - 1))) / 2]
        for layer in later:
            pairs.append(layer(pairs[-1], None))
        return [_standardise(x) for x in fine] + [_interpolate(_standardise(x), frames) for x in pairs]

    def forward(self, features: Tensor) -> Encoding:
        """features: [batch, 80, 2 * frames]."""
        return read_outputs(self.head(sum(self.shares[i] * state for i, state in enumerate(self.states(features)))))
