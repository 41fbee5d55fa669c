"""All the labelled speech, in memory."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from data.clips import UNKNOWN, Clip, Samples, read_all, read_index
from data.labels import label


@dataclass
class Audio:
    """Its folders. It is read when a stage first needs it."""

    corpora: Path
    synthetic: Path
    index: Path

    def path_of(self, recording: dict[str, Any]) -> Path:
        return Path(self.synthetic if "phonemes" in recording else self.corpora, recording["path"])

    @cached_property
    def recordings(self) -> list[Samples]:
        return read_all([self.path_of(one) for one in read_index(self.index)["recordings"]])

    @cached_property
    def noises(self) -> list[Samples]:
        return read_all([self.corpora / path for path in read_index(self.index)["noises"]])


@dataclass
class Corpus:
    training: list[Clip]
    development: list[Clip]
    noises: list[Samples]


def load_corpus(audio: Audio, labels: Path) -> Corpus:
    corpus, timed = Corpus([], [], audio.noises), json.loads((labels / "timed.json").read_text(encoding="utf-8"))
    for recording, samples, words in zip(read_index(audio.index)["recordings"], audio.recordings, timed, strict=True):
        if words:
            phones = label(words, recording["accent"], len(samples))
            clip = Clip(samples, phones, recording["corpus"], recording["speaker"], recording["accent"])
            clip.passage = recording.get("passage", clip.passage)
            clip.fold = recording.get("fold", UNKNOWN)
            (corpus.training if recording["split"] == "train" else corpus.development).append(clip)
    return corpus
