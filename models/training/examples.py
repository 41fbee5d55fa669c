"""What one epoch hears: the learners' utterances, stretches of native speech, and sounds that are not speech."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

import augment
from corpora import SAMPLE_RATE, Samples, Utterance
from kernels import Kernels

NATIVE_STRETCHES = 1400
NON_SPEECH_CLIPS = 60


def _cut(utterance: Utterance, start: float, stop: float) -> Utterance:
    words = [replace(word, bounds=[time - start for time in word.bounds or []]) for word in utterance.words]
    samples = utterance.samples[int(start * SAMPLE_RATE) : int(stop * SAMPLE_RATE)]
    return replace(utterance, samples=samples, words=words)


def native_stretch(rng: Generator, utterance: Utterance) -> Utterance:
    """A run of whole words, 2 to 5 seconds long, with some of the pause on either side."""
    times = [(word.bounds[0], word.bounds[-1]) for word in utterance.words if word.bounds]
    length = rng.uniform(2, 5)
    first = int(rng.integers(max(1, sum(start < times[-1][1] - length / 2 for start, _ in times))))
    end = max(first + 1, sum(stop <= times[first][0] + length for _, stop in times))
    before = times[first - 1][1] if first else 0
    after = times[end][0] if end < len(times) else len(utterance.samples) / SAMPLE_RATE
    start = max(before, times[first][0] - rng.uniform(0, 0.5))
    stop = min(after, times[end - 1][1] + rng.uniform(0, 0.5))
    return _cut(replace(utterance, words=utterance.words[first:end]), start, stop)


def trimmed(rng: Generator, utterance: Utterance) -> Utterance:
    """Without most of the silence at its ends, which would be a third of the work."""
    first, last = utterance.words[0].bounds, utterance.words[-1].bounds
    if not first or not last:
        return utterance
    return _cut(utterance, max(first[0] - rng.uniform(0.1, 0.35), 0), last[-1] + rng.uniform(0.1, 0.35))


def native_stretches(rng: Generator, natives: list[Utterance], count: int) -> list[Utterance]:
    lengths = np.array([len(utterance.samples) for utterance in natives])
    return [native_stretch(rng, natives[i]) for i in rng.choice(len(natives), count, p=lengths / lengths.sum())]


def non_speech(rng: Generator) -> Utterance:
    samples = augment.non_speech(rng, int(rng.uniform(1, 5) * SAMPLE_RATE))
    return Utterance("non-speech", "", samples, [], [], native=False)


def _babble(rng: Generator, crowd: list[Utterance], count: int) -> Samples:
    voices = [np.resize(crowd[i].samples[::-1], count) for i in rng.integers(len(crowd), size=4)]
    return np.asarray(sum(voice / (voice.std() + 1e-6) for voice in voices), dtype=np.float32)


def vary(rng: Generator, utterance: Utterance, crowd: list[Utterance]) -> Utterance:
    """The same reading at another speed, perhaps with a wait before or after it, in another room."""
    twentieths = int(rng.choice([17, 18, 19, 20, 21, 22] if utterance.native else [18, 19, 20, 20, 21, 22]))
    samples = augment.change_speed(utterance.samples, twentieths)
    lead, trail = (int(rng.uniform(0, 0.8) * SAMPLE_RATE) * (rng.random() < 0.08) for _ in range(2))
    samples = np.pad(samples, (lead, trail))
    words = [
        replace(word, bounds=word.bounds and [t * twentieths / 20 + lead / SAMPLE_RATE for t in word.bounds])
        for word in utterance.words
    ]
    if rng.random() < 0.85:
        samples = augment.degrade(rng, samples, _babble(rng, crowd, len(samples)))
    return replace(utterance, samples=samples, words=words)


def epoch(rng: Generator, learners: list[Utterance], natives: list[Utterance]) -> list[Utterance]:
    chosen = [trimmed(rng, utterance) for utterance in learners]
    chosen += native_stretches(rng, natives, NATIVE_STRETCHES)
    chosen += [non_speech(rng) for _ in range(NON_SPEECH_CLIPS)]
    return [vary(rng, utterance, natives) for utterance in chosen]


def varied_features(rng: Generator, kernels: Kernels, utterance: Utterance) -> NDArray[np.float32]:
    """Children are half of the learners and none of the natives, so natives' vocal tracts are mostly shortened."""
    shift = rng.normal(1 if utterance.native else 0, 1.4)
    return augment.distort_features(rng, kernels.log_mel(utterance.samples), shift)


def batches(rng: Generator, lengths: list[int], budget: int) -> list[list[int]]:
    """Indices of similar length, about `budget` of padded length in each batch, in random order."""
    made: list[list[int]] = [[]]
    for index in np.argsort(np.array(lengths) * rng.uniform(0.97, 1.03, len(lengths))):
        if made[-1] and (len(made[-1]) + 1) * lengths[index] > budget:
            made.append([])
        made[-1].append(int(index))
    return [made[i] for i in rng.permutation(len(made))]
