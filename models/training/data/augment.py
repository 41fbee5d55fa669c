"""Other voices, rooms and microphones, made from the recordings we have. Learners and natives get the same
treatment, so that the model cannot tell the two corpora apart by their sound."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, ndimage, signal

from data.clips import SAMPLE_RATE, Samples


@dataclass
class Surroundings:
    noises: list[Samples]
    voices: list[Samples]


def _power(samples: Samples) -> float:
    return float(np.mean(np.square(samples))) + 1e-12


def _filtered(samples: Samples, gains_db: NDArray[np.float64], cutoff_hertz: float, low_hertz: float) -> Samples:
    """Zero-phase: a smooth curve through `gains_db` on a mel-like scale, within a pass band."""
    size = fft.next_fast_len(len(samples) + 256, real=True)
    hertz = fft.rfftfreq(size, 1 / SAMPLE_RATE).astype(np.float32)
    knots = 500 * (17 ** np.linspace(0, 1, 64) - 1)
    gains = 10 ** (np.interp(np.linspace(0, 1, 64), np.linspace(0, 1, len(gains_db)), gains_db) / 20)
    curve = np.interp(hertz, knots, gains).astype(np.float32)
    curve *= np.clip((cutoff_hertz - hertz) / 300, 0, 1) * np.clip(hertz / low_hertz, 0, 1) ** 2
    return np.asarray(fft.irfft(fft.rfft(samples, size) * curve.astype(np.float32), size)[: len(samples)])


def coloured_noise(rng: Generator, count: int) -> Samples:
    slope = np.linspace(0, rng.uniform(-35, 5), 8)
    return _filtered(rng.standard_normal(count, dtype=np.float32), slope + rng.normal(0, 4, 8), 9000, 20)


def tones(rng: Generator, count: int) -> Samples:
    """Notes with overtones, standing in for music, hum and beeps."""
    out = np.zeros(count, dtype=np.float32)
    for _ in range(rng.integers(1, 4)):
        start, note = 0, int(SAMPLE_RATE * rng.choice([0.12, 0.25, 0.5, 1, 10]))
        overtones = rng.random(rng.integers(1, 9)) ** 2 + 0.01
        while start < count:
            time = np.arange(min(note, count - start), dtype=np.float32) / SAMPLE_RATE
            hertz = 55 * 2 ** (int(rng.integers(0, 50)) / 12)
            wave = sum(float(a) / (k + 1) * np.sin(6.2832 * hertz * (k + 1) * time) for k, a in enumerate(overtones))
            out[start : start + note] += wave * np.exp(-time * rng.uniform(0, 6))
            start += note
    return out


def clatter(rng: Generator, count: int) -> Samples:
    """Bursts of noise: taps, knocks and breaths on the microphone."""
    envelope = np.full(count, 0.01, dtype=np.float32)
    for start in rng.integers(0, count, rng.integers(1, 8)):
        envelope[start:] += np.exp(-np.arange(count - start, dtype=np.float32) / rng.uniform(50, 2000))
    return coloured_noise(rng, count) * envelope


def non_speech(rng: Generator, count: int) -> Samples:
    samples = (coloured_noise, tones, clatter)[rng.integers(3)](rng, count)
    return samples * np.float32(0.05 / np.sqrt(_power(samples)))


def change_speed(samples: Samples, twentieths: int) -> Samples:
    """Stretches time by twentieths / 20, which also moves pitch and formants the other way."""
    return np.asarray(signal.resample_poly(samples, twentieths, 20), dtype=np.float32)


def _reverberate(rng: Generator, samples: Samples) -> Samples:
    decay_seconds = rng.uniform(0.1, 0.8)
    time = np.arange(int(decay_seconds * SAMPLE_RATE)) / SAMPLE_RATE
    tail = coloured_noise(rng, len(time)) * np.exp(-6.9 * time / decay_seconds) * (time > rng.uniform(0.002, 0.01))
    tail *= 10 ** (-rng.uniform(-1, 16) / 20) / np.linalg.norm(tail)
    tail[0] = 1
    return np.asarray(signal.fftconvolve(samples, tail.astype(np.float32))[: len(samples)])


def excerpt(rng: Generator, sounds: list[Samples], count: int) -> Samples:
    sound = sounds[rng.integers(len(sounds))]
    return np.take(sound, rng.integers(len(sound)) + np.arange(count), mode="wrap")


def _noise(rng: Generator, count: int, surroundings: Surroundings) -> tuple[Samples, float]:
    """A noise, and how many decibels under the speech to put it."""
    kind = rng.random()
    if kind < 0.15:
        voices = [excerpt(rng, surroundings.voices, count) for _ in range(4)]
        return np.sum([voice / (voice.std() + 1e-6) for voice in voices], axis=0), rng.uniform(14, 35)
    if kind < 0.4:
        return excerpt(rng, surroundings.noises, count), rng.uniform(10, 35)
    return (coloured_noise if kind < 0.9 else non_speech)(rng, count), rng.uniform(8, 40)


def degrade(rng: Generator, samples: Samples, surroundings: Surroundings) -> Samples:
    """The recording in another room, through another microphone."""
    if rng.random() < 0.35:
        samples = _reverberate(rng, samples)
    if rng.random() < 0.55:
        noise, snr_db = _noise(rng, len(samples), surroundings)
        samples = samples + noise * np.float32(np.sqrt(_power(samples) / _power(noise)) * 10 ** (-snr_db / 20))
    if rng.random() < 0.7:
        cutoff = rng.choice([9000, rng.uniform(3500, 4100), rng.uniform(4000, 8000)], p=[0.76, 0.12, 0.12])
        samples = _filtered(samples, rng.normal(0, 4.5, rng.integers(3, 14)), cutoff, rng.uniform(1, 18) ** 2)
    samples = samples / np.float32(np.abs(samples).max() + 1e-6)
    if rng.random() < 0.08:
        samples = np.clip(samples * np.float32(rng.uniform(1.5, 4)), -1, 1)
    if rng.random() < 0.08:  # a noise gate
        blocks = np.pad(samples, (0, -len(samples) % 320)).reshape(-1, 320)
        is_open = ndimage.maximum_filter1d(blocks.std(axis=1), 5) > rng.uniform(0.002, 0.015)
        samples = samples * np.repeat(is_open, 320)[: len(samples)]
    return samples * np.float32(10 ** (-rng.uniform(1, 35 if rng.random() < 0.15 else 12) / 20))


def distort_features(rng: Generator, features: NDArray[np.float32], shift: float) -> NDArray[np.float32]:
    """A vocal tract longer or shorter by `shift` bands, a wrong guess of the level, and perhaps some masked bands."""
    bands = np.arange(len(features))
    out = resampled(features, bands - shift * np.minimum(bands / 26, 1)) + np.float32(rng.normal(0, 0.06))
    if rng.random() < 0.4:
        first = rng.integers(0, len(bands))
        masked = slice(first, first + rng.integers(1, 7))
        out[masked] = out[masked].mean()
    return out


def resampled(rows: NDArray[np.float32], places: NDArray[np.float64]) -> NDArray[np.float32]:
    """The rows at `places`, on the line between each row and the next."""
    places = places.clip(0, len(rows) - 1)
    below = np.minimum(places.astype(int), len(rows) - 2)
    share = (places - below)[:, None].astype(np.float32)
    return np.asarray(rows[below] * (1 - share) + rows[below + 1] * share, dtype=np.float32)
