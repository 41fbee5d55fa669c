"""Makes the synthetic recordings that data/made-up.ts put in the index."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from data.clips import SAMPLE_RATE, Index
from piper import Piper

_SLOWNESS, _NOISE = (0.95, 1.35), (0.2, 0.65)


def synthesise(index: Index, out: Path) -> None:
    by_voice: dict[str, list[dict[str, Any]]] = {}
    for recording in index["recordings"]:
        if "phonemes" in recording:
            by_voice.setdefault(recording["speaker"], []).append(recording)

    def say_all(name: str) -> None:
        voice, rng = Piper(name), np.random.default_rng(0)
        for recording in by_voice[name]:
            samples = voice.say(recording["phonemes"], rng.uniform(*_SLOWNESS), rng.uniform(*_NOISE))
            soundfile.write(out / recording["path"], samples, SAMPLE_RATE)

    with ThreadPoolExecutor() as pool:
        list(pool.map(say_all, by_voice))
