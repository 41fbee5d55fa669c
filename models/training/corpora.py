"""Reads speechocean762 and LibriSpeech in their publishers' layouts. Test speakers are never opened here."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from phones import PHONE_ID

SAMPLE_RATE = 16_000
PASSAGE_SCORES = ("total", "accuracy", "fluency", "prosodic")
NATIVE_SPEAKERS = 30
NATIVE_SECONDS_EACH = 480

Samples = NDArray[np.float32]


@dataclass
class Word:
    text: str
    phones: list[int]
    stress: list[int]  # 0, 1 or 2 for each phone; 0 for consonants
    ratings: list[float]  # the experts' mean for each phone, 0 to 2
    accuracy: float = 10
    stress_right: bool = True
    bounds: list[float] | None = None  # from PocketSphinx: each phone's start and the last one's end, in seconds


@dataclass
class Utterance:
    name: str
    speaker: str
    samples: Samples
    words: list[Word]
    passage: list[float]  # PASSAGE_SCORES, 0 to 10
    native: bool


def read_audio(path: Path) -> Samples:
    samples, rate = soundfile.read(path, dtype="float32")
    if rate != SAMPLE_RATE or samples.ndim != 1:
        raise ValueError(f"{path} is not 16 kHz mono, as both corpora are published")
    return np.asarray(samples, dtype=np.float32)


def parse_phones(symbols: list[str]) -> tuple[list[int], list[int]]:
    """["K", "AE1", "T"] as phone ids and stress digits."""
    return [PHONE_ID[s.rstrip("012")] for s in symbols], [int(s[-1]) if s[-1].isdigit() else 0 for s in symbols]


def _table(path: Path) -> dict[str, str]:
    rows = (line.split(maxsplit=1) for line in path.read_text(encoding="utf-8").splitlines())
    return {row[0]: row[1] for row in rows if row}


def read_learners(corpus: Path) -> list[Utterance]:
    """The training split of speechocean762."""
    scores = json.loads((corpus / "resource/scores.json").read_text(encoding="utf-8"))
    speakers = _table(corpus / "train/utt2spk")
    utterances = []
    for name, path in _table(corpus / "train/wav.scp").items():
        words = []
        for word in scores[name]["words"]:
            symbols = word["phones"].split() if isinstance(word["phones"], str) else word["phones"]
            phones, stress = parse_phones(symbols)
            words.append(
                Word(word["text"], phones, stress, word["phones-accuracy"], word["accuracy"], word["stress"] > 5)
            )
        passage = [scores[name][key] for key in PASSAGE_SCORES]
        utterances.append(Utterance(name, speakers[name], read_audio(corpus / path), words, passage, native=False))
    return utterances


def read_native_transcripts(subset: Path) -> Iterator[tuple[str, Path, str]]:
    """Speaker, recording and transcript from a LibriSpeech subset, a few minutes for each of its first speakers."""
    for speaker in sorted(path for path in subset.iterdir() if path.is_dir())[:NATIVE_SPEAKERS]:
        seconds = 0.0
        for transcripts in sorted(speaker.glob("*/*.trans.txt")):
            for name, text in _table(transcripts).items():
                if seconds < NATIVE_SECONDS_EACH:
                    recording = next(transcripts.parent.glob(f"{name}.*"))
                    seconds += soundfile.info(recording).duration
                    yield speaker.name, recording, text


def split_speakers(utterances: list[Utterance]) -> tuple[list[Utterance], list[Utterance]]:
    """Training and development utterances: every fifth speaker, in order of id, is for development."""
    development = set(sorted({u.speaker for u in utterances})[2::5])
    return [u for u in utterances if u.speaker not in development], [u for u in utterances if u.speaker in development]
