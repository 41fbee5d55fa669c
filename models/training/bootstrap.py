"""Phone times from PocketSphinx, which teach the acoustic model where phones begin and end.

Left to realign learners by itself, the model lets consonants eat into vowels a little more each epoch."""

import json
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from pocketsphinx import Decoder

from corpora import Samples, Utterance, Word, parse_phones, read_audio, read_native_transcripts
from phones import PHONES

# PocketSphinx numbers a 25.6 ms frame by its start; the product's frames are centred.
_FRAME_SECONDS = 0.01
_FRAME_OFFSET_SECONDS = 0.008

Aligned = list[dict[str, Any]]
# A recording's name and samples, and its words, each with the phones to use if PocketSphinx's dictionary lacks it.
Job = tuple[str, Samples, list[tuple[str, list[str]]]]


def _align(decoder: Decoder, samples: Samples, words: list[tuple[str, list[str]]]) -> Aligned:
    pcm = (np.clip(samples, -1, 1) * 32767).astype(np.int16).tobytes()

    def decode() -> None:
        decoder.start_utt()
        decoder.process_raw(pcm, full_utt=True)
        decoder.end_utt()

    for text, phones in words:
        if not decoder.lookup_word(text):
            decoder.add_word(text, " ".join(phone.rstrip("012") for phone in phones), update=False)
    decoder.set_align_text(" ".join(text for text, _ in words))
    decode()
    decoder.set_alignment()
    decode()
    aligned = []
    for word in decoder.get_alignment():
        if word.name[0] not in "<[(":
            starts = [(phone.name, phone.start) for phone in word]
            frames = [start for _, start in starts] + [word.start + word.duration]
            aligned.append({"text": word.name.split("(")[0], "phones": [name for name, _ in starts], "frames": frames})
    return aligned


def _align_all(jobs: Iterable[Job], cache: Path) -> dict[str, Aligned]:
    """By name. A recording that PocketSphinx cannot align is left out."""
    if not cache.exists():
        decoder, aligned = Decoder(lm=None, bestpath=False, loglevel="FATAL"), {}
        for name, samples, words in jobs:
            try:
                aligned[name] = _align(decoder, samples, words)
            except RuntimeError:
                continue
        cache.write_text(json.dumps(aligned))
    return dict(json.loads(cache.read_text()))


def _bounds(word: dict[str, Any]) -> list[float]:
    return [frame * _FRAME_SECONDS + _FRAME_OFFSET_SECONDS for frame in word["frames"]]


def time_learners(learners: list[Utterance], cache: Path) -> list[Utterance]:
    """With the times of the corpus's own phones, where there are any."""

    def job(utterance: Utterance) -> Job:
        phones = [[PHONES[phone] for phone in word.phones] for word in utterance.words]
        return utterance.name, utterance.samples, [("_" + "_".join(names), names) for names in phones]

    aligned = _align_all(map(job, learners), cache)
    return [
        replace(u, words=[replace(w, bounds=_bounds(found)) for w, found in zip(u.words, aligned[u.name], strict=True)])
        if len(aligned.get(u.name, [])) == len(u.words)
        else u
        for u in learners
    ]


def read_natives(subset: Path, cache: Path, pronounce: Callable[[str], list[list[str]]]) -> list[Utterance]:
    """Native speakers count as making no errors. Stress comes from the matching one of a word's pronunciations."""
    transcripts = list(read_native_transcripts(subset))
    jobs = (
        (recording.stem, read_audio(recording), [(word, pronounce(word)[0]) for word in text.lower().split()])
        for _, recording, text in transcripts
    )
    aligned, utterances = _align_all(jobs, cache), []
    for speaker, recording, _ in transcripts:
        words = []
        for word in aligned.get(recording.stem, []):
            matches = (p for p in pronounce(word["text"]) if [s.rstrip("012") for s in p] == word["phones"])
            phones, stress = parse_phones(next(matches, word["phones"]))
            words.append(Word(word["text"], phones, stress, [2.0] * len(phones), bounds=_bounds(word)))
        if words:
            utterances.append(Utterance(recording.stem, speaker, read_audio(recording), words, [10] * 4, native=True))
    return utterances
