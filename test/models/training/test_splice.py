from itertools import pairwise

import numpy as np
import pytest

from data.clips import UNKNOWN, Clip, with_silences
from data.splice import Voice
from phones import NEAR, SILENCE

PHONES = [0, *NEAR[0], 6, *NEAR[6]]


def voice(rng):
    """Each sample's value is the number of its phone."""
    clips = []
    for _ in range(20):
        bounds = 800 + np.cumsum(rng.integers(400, 2000, 16))
        rows = [(a, b, rng.choice(PHONES), 0, UNKNOWN, 0, 1, 1) for a, b in pairwise(bounds)]
        phones = with_silences(rows, int(bounds[-1]) + 6000)
        clips.append(Clip(np.repeat(phones["phone"], phones["end"] - phones["start"]).astype(np.float32), phones, "a"))
    return Voice(clips)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("kind", ["nonsense", "with_errors"])
def test_spliced_speech_is_labelled_with_the_sounds_that_are_in_it(seed, kind):
    rng = np.random.default_rng(seed)
    source = voice(rng)
    for count in (2, 6, 30):
        clip = getattr(source, kind)(rng, count)
        labels = np.repeat(clip.phones["phone"], clip.phones["end"] - clip.phones["start"])
        assert np.allclose(clip.samples, labels)
        assert (labels != SILENCE).any()
        assert (clip.phones["rating"] == UNKNOWN).all()
