"""The acoustic model that ships. engine/kernels/encoder is the same in AssemblyScript.

It is whisper-tiny's encoder at under half the work: narrower, and with only its first layer at 20 ms. The later layers
take pairs of frames, and their output is interpolated back."""

from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from data.clips import PASSAGE_SCORES
from data.kernels import BANDS
from networks.transformer import Layer, positions, standardise
from phones import CLASSES, SILENCE

CHANNELS = 192
WIDTH = 384
HIDDEN = 768
HEADS = 6
LAYERS = 4
# The columns of `Encoding.ratings`: first one for each phone, then these.
WORD_RATING = SILENCE
PASSAGE_RATINGS = slice(WORD_RATING + 1, WORD_RATING + 1 + len(PASSAGE_SCORES))
_COLUMNS = [CLASSES, CLASSES, 1, PASSAGE_RATINGS.stop]
OUTPUTS = sum(_COLUMNS)


class Encoding(NamedTuple):
    """For every 20 ms, as in engine/acoustic/encoder.ts."""

    posteriors: Tensor  # logs, of the phone that the reader was trying to say, or silence
    sounds: Tensor  # logs, of the phone that was said, or silence
    stress: Tensor  # the log odds that the frame lies in the vowel with its word's main stress
    ratings: Tensor  # log odds, of what an examiner would give


def _interpolate(pairs: Tensor, frames: Tensor) -> Tensor:
    own = frames // 2
    nearest = (own + frames % 2 * 2 - 1).clamp(0, pairs.shape[1] - 1)
    return 0.75 * pairs.index_select(1, own) + 0.25 * pairs.index_select(1, nearest)


class Listener(nn.Module):
    """A network that gives an Encoding."""

    head: nn.Linear

    def states(self, features: Tensor) -> Tensor:
        """What the head reads."""
        raise NotImplementedError

    def read(self, states: Tensor) -> Encoding:
        posteriors, sounds, stress, ratings = self.head(states).float().split(_COLUMNS, -1)
        return Encoding(posteriors.log_softmax(-1), sounds.log_softmax(-1), stress[..., 0], ratings)

    def forward(self, features: Tensor) -> Encoding:
        """features: [batch, 80, 2 * frames]."""
        return self.read(self.states(features))


class Encoder(Listener):
    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(BANDS, CHANNELS, 3, padding=1)
        self.conv2 = nn.Conv1d(CHANNELS, WIDTH, 3, stride=2, padding=1)
        self.layers = nn.ModuleList(Layer(WIDTH, HEADS, HIDDEN, drop=0.05) for _ in range(LAYERS))
        self.shares = nn.Parameter(torch.tensor([0.05, 0.15, 0.05, 0.1, 0.2, 0.55]))
        self.head = nn.Linear(WIDTH, OUTPUTS)

    def states(self, features: Tensor) -> Tensor:
        """A mix of the frames before and after the first layer, and of the pairs as they go on."""
        x = functional.gelu(self.conv2(functional.gelu(self.conv1(features)))).transpose(1, 2)
        frames = torch.arange(x.shape[1], device=x.device)
        first, *later = self.layers
        x = x + positions(frames, WIDTH)
        fine = [x, first(x)]
        # An odd frame at the end is paired with itself.
        pairs = [(fine[1][:, ::2] + fine[1].index_select(1, (frames[::2] + 1).clamp(max=x.shape[1] - 1))) / 2]
        for layer in later:
            pairs.append(layer(pairs[-1]))
        shared = [self.shares[index] * standardise(x) for index, x in enumerate(fine + pairs)]
        return shared[0] + shared[1] + _interpolate(sum(shared[3:], shared[2]), frames)


def load_encoder(folder: Path) -> Encoder:
    encoder = Encoder()
    encoder.load_state_dict(load_file(folder / "weights.safetensors"))
    return encoder.eval()
