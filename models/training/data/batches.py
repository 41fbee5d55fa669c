"""Examples of like length side by side, made on every core while the networks train."""

from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.random import Generator
from numpy.typing import NDArray
from torch import Tensor

from data.clips import UNKNOWN
from data.examples import Example, Examples
from data.parallel import in_order
from settings import Schedule

# Examples are drawn for this many batches at a time, and sorted by length.
_BATCHES_A_DRAW = 14


class Batch(NamedTuple):
    """All but the first and the last three are [clips, frames], with the fields of PHONE in data/clips.py."""

    features: Tensor  # [clips, 80, 2 * frames]
    place: Tensor  # of the frame's phone in its clip; UNKNOWN in the padding, as is each label there
    phone: Tensor
    stress: Tensor
    doubt: Tensor
    rating: Tensor
    word_rating: Tensor
    passage: Tensor  # [clips, 4]
    fold: Tensor  # [clips]; UNKNOWN for a speaker whom no expert rated
    is_native: Tensor  # [clips]


Arrays = list[NDArray[Any]]


def stack(rng: Generator, source: Examples, examples: list[Example]) -> Arrays:
    # Few shapes, since matrix kernels are chosen anew for each.
    frames = -(-max(example.frames for example in examples) // 8) * 8
    features, places = zip(*(source.render(rng, example, frames) for example in examples), strict=True)
    rows = np.stack([example.clip.phones[place] for example, place in zip(examples, places, strict=True)])
    place = np.stack(places)
    labels = [np.where(place == UNKNOWN, UNKNOWN, rows[name]) for name in Batch._fields[2:7]]
    passage = np.array([example.clip.passage for example in examples], dtype=np.float32)
    speakers = [np.array([getattr(example.clip, name) for example in examples]) for name in Batch._fields[-2:]]
    return [np.stack(features).astype(np.float16), place, *labels, passage, *speakers]


def by_length(examples: list[Example], seconds: float) -> list[list[Example]]:
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: -example.frames):
        if groups[-1] and (len(groups[-1]) + 1) * groups[-1][0].frames > 50 * seconds:
            groups.append([])
        groups[-1].append(example)
    return groups


def to_batch(arrays: Arrays, device: torch.device) -> Batch:
    batch = Batch(*(torch.from_numpy(array).to(device, non_blocking=True) for array in arrays))
    return batch._replace(features=batch.features.float(), phone=batch.phone.long())


def batches(
    sources: list[Examples], schedule: Schedule, seed: int, first_step: int, device: torch.device
) -> Iterator[Batch]:
    """From each source in turn. The same for the same seed, however often the run is cut short and taken up again."""

    def draw(number: int) -> list[Arrays]:
        rng, source = np.random.default_rng([seed, number]), sources[number % len(sources)]
        count = min(_BATCHES_A_DRAW, schedule.steps - number * _BATCHES_A_DRAW)
        groups = by_length(source.draw(rng, count * schedule.batch_seconds), schedule.batch_seconds)
        return [stack(rng, source, groups[index]) for index in np.resize(rng.permutation(len(groups)), count)]

    draws = range(first_step // _BATCHES_A_DRAW, -(-schedule.steps // _BATCHES_A_DRAW))
    made = (arrays for group in in_order(draw, draws) for arrays in group)
    return (to_batch(arrays, device) for arrays in islice(made, first_step % _BATCHES_A_DRAW, None))
