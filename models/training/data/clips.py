"""A clip is some speech with its phones. Clips come from the recordings that data/index.ts lists."""

import json
from dataclasses import dataclass, field, replace
from math import gcd
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal

from data.parallel import in_order
from phones import SILENCE

SAMPLE_RATE = 16_000
UNKNOWN = -1
PASSAGE_SCORES = ("total", "accuracy", "fluency", "prosodic")

Samples = NDArray[np.float32]
Phones = NDArray[np.void]
Index = dict[str, Any]

# A clip's phones and silences, end to end.
PHONE = np.dtype(
    [
        ("start", np.int32),  # in samples
        ("end", np.int32),
        ("phone", np.int32),
        ("word", np.int32),  # UNKNOWN in a silence
        ("stress", np.float32),  # the chance that it has its word's main stress, or UNKNOWN
        ("doubt", np.float32),  # how likely each near phone is to have been said instead, against this one
        ("rating", np.float32),  # the experts' mean, from 0 to 1, or UNKNOWN
        ("word_rating", np.float32),
    ]
)


@dataclass
class Clip:
    samples: Samples
    phones: Phones
    corpus: str
    speaker: str = ""  # empty where the corpus does not say
    accent: str = "unknown"  # as in data/indexed.ts
    passage: list[float] = field(default_factory=lambda: [UNKNOWN] * len(PASSAGE_SCORES))  # from 0 to 1
    fold: int = UNKNOWN  # of a learner

    @property
    def is_native(self) -> bool:
        return self.accent != "non-native"

    @property
    def is_learner(self) -> bool:
        return self.corpus == "speechocean762"

    def cut(self, start: int, end: int) -> "Clip":
        start, end = max(start, 0), min(end, len(self.samples))
        phones = self.phones[(self.phones["end"] > start) & (self.phones["start"] < end)].copy()
        for bound in ("start", "end"):
            phones[bound] = phones[bound].clip(start, end) - start
        return replace(self, samples=self.samples[start:end], phones=phones)


def silence(start: int, end: int) -> tuple[float, ...]:
    return (start, end, SILENCE, UNKNOWN, UNKNOWN, 0, UNKNOWN, UNKNOWN)


def with_silences(spoken: list[tuple[float, ...]], length: int) -> Phones:
    """Rows of PHONE, with the gaps between them filled."""
    rows, at = [], 0
    for row in spoken:
        if row[0] > at:
            rows.append(silence(at, int(row[0])))
        rows.append(row)
        at = int(row[1])
    return np.array(rows + [silence(at, length)] * (at < length), dtype=PHONE)


def read_audio(path: Path) -> Samples:
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    common = gcd(rate, SAMPLE_RATE)
    return np.asarray(signal.resample_poly(samples.mean(1), SAMPLE_RATE // common, rate // common), dtype=np.float32)


def read_index(folder: Path) -> Index:
    return dict(json.loads((folder / "index.json").read_text(encoding="utf-8")))


def read_all(paths: list[Path]) -> list[Samples]:
    return list(in_order(read_audio, paths, ahead=16))
