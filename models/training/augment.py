"""Other voices, rooms and microphones, made from the recordings we have. Learners and natives get the same
treatment, so that the model cannot tell the two corpora apart by their sound."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import fft, signal

from corpora import SAMPLE_RATE, Samples


def _power(samples: Samples) -> float:
    return float(np.mean(np.square(samples))) + 1e-12


def _filtered(samples: Samples, gains_db: NDArray[np.float64], cutoff_hertz: float, low_hertz: float) -> Samples:
    """Zero-phase: a smooth curve through `gains_db` on a mel-like scale, within a pass band."""
    size = fft.next_fast_len(len(samples) + 256, real=True)
    hertz = fft.rfftfreq(size, 1 / SAMPLE_RATE).astype(np.float32)
    place = np.log1p(hertz / 500) / np.log1p(16)
    curve = 10 ** (np.interp(place, np.linspace(0, 1, len(gains_db)), gains_db) / 20)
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


def degrade(rng: Generator, samples: Samples, babble: Samples) -> Samples:
    """The recording in another room, through another microphone. `babble` is other people's speech."""
    if rng.random() < 0.4:
        samples = _reverberate(rng, samples)
    if rng.random() < 0.55:
        noise = np.resize(babble, len(samples)) if rng.random() < 0.2 else None
        snr_db = rng.uniform(8, 40) if noise is None else rng.uniform(14, 35)
        if noise is None:
            noise = coloured_noise(rng, len(samples)) if rng.random() < 0.7 else non_speech(rng, len(samples))
        samples = samples + noise * np.float32(np.sqrt(_power(samples) / _power(noise)) * 10 ** (-snr_db / 20))
    if rng.random() < 0.7:
        cutoff = rng.choice([9000, rng.uniform(3500, 4100), rng.uniform(4000, 8000)], p=[0.7, 0.17, 0.13])
        samples = _filtered(samples, rng.normal(0, 4.5, rng.integers(3, 14)), cutoff, rng.uniform(1, 18) ** 2)
    samples = samples / np.float32(np.abs(samples).max() + 1e-6)
    if rng.random() < 0.08:
        samples = np.clip(samples * np.float32(rng.uniform(1.5, 4)), -1, 1)
    if rng.random() < 0.08:  # a noise gate
        blocks = np.pad(samples, (0, -len(samples) % 320)).reshape(-1, 320)
        is_open = np.convolve(blocks.std(axis=1) > rng.uniform(0.002, 0.015), np.ones(5), "same") > 0
        samples = samples * np.repeat(is_open, 320)[: len(samples)]
    return samples * np.float32(10 ** (-rng.uniform(1, 35 if rng.random() < 0.15 else 12) / 20))


def distort_features(rng: Generator, features: NDArray[np.float32], shift: float) -> NDArray[np.float32]:
    """A vocal tract longer or shorter by `shift` bands, a wrong guess of the level, and masked bands."""
    bands = np.arange(len(features))
    source = np.clip(bands - shift * np.minimum(bands / 26, 1), 0, len(bands) - 1)
    below = np.minimum(source.astype(int), len(bands) - 2)
    share = (source - below)[:, None].astype(np.float32)
    out = features[below] * (1 - share) + features[below + 1] * share + np.float32(rng.normal(0, 0.05))
    for _ in range(rng.integers(0, 3)):
        first = rng.integers(0, len(bands))
        masked = slice(first, first + rng.integers(1, 9))
        out[masked] = out[masked].mean()
    return np.asarray(out, dtype=np.float32)
