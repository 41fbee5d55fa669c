"""Each recording's phones and their times, from PocketSphinx, which also chooses among a word's pronunciations.

Left to place the boundaries by itself, a network lets consonants eat into vowels a little more each epoch."""

from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from pocketsphinx import Decoder

from data.clips import UNKNOWN, Index, Phones, Samples, with_silences
from data.kernels import HOP, to_pcm
from data.parallel import in_order
from phones import PHONE_ID, VOWELS

# PocketSphinx numbers a 25.6 ms frame by its start; the product's frames are centred.
_OFFSET_SAMPLES = 128
# `doubt` in PHONE, for consonants and for vowels. Our phones are American, and fit other accents' vowels loosely.
_DOUBTS = {
    "en-US": (0.01, 0.01),
    "en-GB": (0.01, 0.1),
    "unknown": (0.02, 0.03),
    "other native": (0.03, 0.5),
    "non-native": (0.7, 1),
}
_WEAK_VOWEL_DOUBT = 0.3
# A speaker of unknown accent is not American if this share of the words that differ were said as in Britain.
_BRITISH_SHARE = 0.5
_STRESS_CHANCES = {"0": 0, "1": 1, "2": 0.25}

# For each word: the pronunciation that was heard, then the frames where its phones start and the last one ends.
Timed = list[tuple[str, list[int]]]


def _pronunciations(recording: dict[str, Any]) -> list[list[str]]:
    accents = [recording["accent"]] if recording["accent"] in ("en-US", "en-GB") else ["en-US", "en-GB"]
    return [
        [word["phones"]] if "phones" in word else list(dict.fromkeys(one for accent in accents for one in word[accent]))
        for word in recording["words"]
    ]


def _align(decoder: Decoder, samples: Samples, words: list[list[str]]) -> Timed | None:
    def name(variants: list[str]) -> str:
        return "_" + "|".join(variants).replace(" ", "_")

    def decode() -> None:
        decoder.start_utt()
        decoder.process_raw(to_pcm(samples).tobytes(), full_utt=True)
        decoder.end_utt()

    for variants in words:
        if not decoder.lookup_word(name(variants)):
            for number, phones in enumerate(variants):
                bare = " ".join(phone.rstrip("012") for phone in phones.split())
                decoder.add_word(name(variants) + f"({number + 1})" * bool(number), bare, update=False)
    try:
        decoder.set_align_text(" ".join(map(name, words)))
        decode()
        decoder.set_alignment()
        decode()
    except RuntimeError:
        return None
    timed = []
    for word in decoder.get_alignment():
        if word.name[0] == "_":
            variants, _, number = word.name[1:].rstrip(")").partition("(")
            frames = [phone.start for phone in word] + [word.start + word.duration]
            timed.append((variants.split("|")[int(number or 1) - 1].replace("_", " "), frames))
    return timed if len(timed) == len(words) else None


def align_all(index: Index, audio: list[Samples]) -> list[Timed | None]:
    """None for a recording that PocketSphinx cannot align."""

    @cache
    def decoder() -> Decoder:
        return Decoder(lm=None, bestpath=False, loglevel="FATAL")

    def align(number: int) -> Timed | None:
        return _align(decoder(), audio[number], _pronunciations(index["recordings"][number]))

    return list(in_order(align, range(len(audio)), ahead=32))


def _accents(index: Index, aligned: list[Timed | None]) -> list[str]:
    speakers = [(one["corpus"], one["speaker"] or one["path"]) for one in index["recordings"]]
    votes: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for recording, speaker, timed in zip(index["recordings"], speakers, aligned, strict=True):
        if recording["accent"] == "unknown" and timed:
            for word, (heard, _) in zip(recording["words"], timed, strict=True):
                american, british = (heard in word[one] for one in ("en-US", "en-GB"))
                votes[speaker] += [british] * (american != british)
    return [
        "other native" if len(votes[speaker]) > 1 and np.mean(votes[speaker]) > _BRITISH_SHARE else one["accent"]
        for one, speaker in zip(index["recordings"], speakers, strict=True)
    ]


def _rows(recording: dict[str, Any], accent: str, timed: Timed, length: int) -> Phones:
    rows: list[tuple[float, ...]] = []
    for number, (word, (heard, frames)) in enumerate(zip(recording["words"], timed, strict=True)):
        symbols = heard.split()
        bounds = [min(frame * HOP + _OFFSET_SAMPLES, length) for frame in frames]
        has_stress = sum(s[-1].isdigit() for s in symbols) > 1 and heard.count("1") == 1 and word["stressIsKnown"]
        for at, symbol in enumerate(symbols):
            phone = PHONE_ID[symbol.rstrip("012")]
            doubt = max(_DOUBTS[accent][phone in VOWELS], _WEAK_VOWEL_DOUBT * (symbol[-1] == "0"), word["guessed"])
            stress = _STRESS_CHANCES.get(symbol[-1], UNKNOWN) if has_stress else UNKNOWN
            ratings = (word["ratings"][at], word["rating"]) if "ratings" in word else (UNKNOWN, UNKNOWN)
            rows.append((bounds[at], bounds[at + 1], phone, number, stress, doubt, *ratings))
    return with_silences(rows, length)


def label(index: Index, audio: list[Samples], out: Path) -> None:
    """Writes each recording's rows of PHONE, under its number. An unaligned learner gets phones of no length."""
    aligned, labels = align_all(index, audio), {}
    for number, (recording, accent) in enumerate(zip(index["recordings"], _accents(index, aligned), strict=True)):
        timed = aligned[number]
        if not timed and "passage" in recording:
            timed = [(word["phones"], [0] * (len(word["ratings"]) + 1)) for word in recording["words"]]
        if timed:
            labels[str(number)] = _rows(recording, accent, timed, len(audio[number]))
    print(f"{sum(map(bool, aligned))} of {len(aligned)} recordings were aligned")
    np.savez_compressed(out / "phones.npz", allow_pickle=False, **labels)
