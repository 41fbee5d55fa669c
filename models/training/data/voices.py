"""Makes the synthetic recordings that data/made-up.ts put in the index."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from data.clips import SAMPLE_RATE, Index
from data.kokoro import Kokoro
from piper import Piper

_PIPER_SLOWNESS, _PIPER_NOISE, _KOKORO_SLOWNESS = (0.95, 1.35), (0.2, 0.65), (0.9, 1.2)


def synthesise(index: Index, splits: tuple[str, ...], out: Path) -> None:
    """It leaves those that are in `out` already."""
    lines = [one for one in index["recordings"] if "phonemes" in one and one["split"] in splits]
    left = [one for one in lines if not (out / one["path"]).exists()]
    names = {one["speaker"] for one in left}
    pipers = {name: Piper(name) for name in names if not name.startswith("kokoro")}
    kokoro = Kokoro() if names - pipers.keys() else None

    def say(line: dict[str, Any]) -> None:
        rng, unfinished = np.random.default_rng(list(line["path"].encode())), out / f"unfinished-{line['path']}"
        if piper := pipers.get(line["speaker"]):
            samples = piper.say(line["phonemes"], rng.uniform(*_PIPER_SLOWNESS), rng.uniform(*_PIPER_NOISE))
        else:
            assert kokoro
            samples = kokoro.say(rng, line["phonemes"], line["accent"], rng.uniform(*_KOKORO_SLOWNESS))
        soundfile.write(unfinished, samples, SAMPLE_RATE, "OPUS", format="OGG")  # as the real speech is
        unfinished.rename(out / line["path"])

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(say, left))
