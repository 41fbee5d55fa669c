"""Compares the product's pitch kernel with Praat's on the development speakers, and writes the test's fixture.

Usage: python check_pitch.py CORPORA INDEX, where INDEX is the folder of the recipe's index stage"""

import json
import sys
from pathlib import Path

import numpy as np
import parselmouth
from numpy.typing import NDArray

from data.clips import SAMPLE_RATE, Samples, read_audio, read_index
from data.kernels import HOP, kernels
from phones import ROOT


def praat_pitch(samples: Samples, floor_hertz: float = 65) -> NDArray[np.float64]:
    """Hertz at the centre of each of our frames; 0 where it is not voiced."""
    sound = parselmouth.Sound(samples.astype(np.float64), SAMPLE_RATE)
    track = sound.to_pitch_cc(0.005, floor_hertz, pitch_ceiling=615)
    centres = (np.arange(len(samples) // (2 * HOP)) + 0.5) * 2 * HOP / SAMPLE_RATE
    return np.nan_to_num([track.get_value_at_time(time) for time in centres])


def main() -> None:
    # A woman's voice. With a lower floor, Praat follows the 86 Hz frame rate of the vocoder that made it.
    sample = praat_pitch(read_audio(ROOT / "docs/samples/right.wav"), floor_hertz=100)
    (ROOT / "test/fixtures/praat-pitch.json").write_text(json.dumps(sample.round(1).tolist()) + "\n")

    corpora, index = map(Path, sys.argv[1:])
    learners = [one for one in read_index(index)["recordings"] if "passage" in one and one["split"] == "dev"]
    development = [read_audio(corpora / one["path"]) for one in learners]
    ours, praat = (np.concatenate(list(map(pitch, development))) for pitch in (kernels().pitch, praat_pitch))
    both = (ours > 0) & (praat > 0)
    semitones = np.abs(12 * np.log2(ours[both] / praat[both]))
    print(f"{len(ours)} frames. The same voicing: {((ours > 0) == (praat > 0)).mean():.3f}.")
    print(f"Where both are voiced, within a semitone: {(semitones < 1).mean():.3f}.")


if __name__ == "__main__":
    main()
