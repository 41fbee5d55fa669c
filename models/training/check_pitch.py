"""Compares the product's pitch kernel with Praat's on the development speakers, and writes the test's fixture.

Usage: python check_pitch.py SPEECHOCEAN762"""

import json
import sys
from pathlib import Path

import numpy as np
import parselmouth
from numpy.typing import NDArray

from corpora import SAMPLE_RATE, Samples, read_audio, read_learners, split_speakers
from kernels import HOP, Kernels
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

    kernels, (_, development) = Kernels(), split_speakers(read_learners(Path(sys.argv[1])))
    ours = np.concatenate([kernels.pitch(utterance.samples) for utterance in development])
    praat = np.concatenate([praat_pitch(utterance.samples) for utterance in development])
    both = (ours > 0) & (praat > 0)
    semitones = np.abs(12 * np.log2(ours[both] / praat[both]))
    print(f"{len(ours)} frames. The same voicing: {((ours > 0) == (praat > 0)).mean():.3f}.")
    print(f"Where both are voiced, within a semitone: {(semitones < 1).mean():.3f}.")


if __name__ == "__main__":
    main()
