"""All the labelled speech, in memory."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from data.clips import UNKNOWN, Clip, Index, Samples, read_all
from phones import SILENCE

_LEAST_ACCURACY = 0.7


@dataclass
class Audio:
    """Read when a stage first needs it."""

    corpora: Path
    index: Index

    @cached_property
    def recordings(self) -> list[Samples]:
        return read_all(self.corpora, [recording["path"] for recording in self.index["recordings"]])

    @cached_property
    def noises(self) -> list[Samples]:
        return read_all(self.corpora, self.index["noises"])


@dataclass
class Corpus:
    """Clips are keyed by their recording's place in the index."""

    training: dict[int, Clip]
    development: dict[int, Clip]
    noises: list[Samples]

    @property
    def timed(self) -> list[Clip]:
        return list(filter(is_timed, self.training.values()))

    @property
    def well_timed(self) -> list[Clip]:
        """Before they are aligned again, weaker readers have their phones misplaced."""
        return [clip for clip in self.timed if not clip.is_learner or clip.passage[1] >= _LEAST_ACCURACY]


def is_timed(clip: Clip) -> bool:
    spoken = clip.phones[clip.phones["phone"] != SILENCE]
    return bool(np.all(spoken["end"] > spoken["start"]))


def load_corpus(audio: Audio, labels: Path) -> Corpus:
    corpus = Corpus({}, {}, audio.noises)
    for name, phones in np.load(labels / "phones.npz").items():
        number = int(name)
        recording = audio.index["recordings"][number]
        clip = Clip(audio.recordings[number], phones, recording["corpus"], recording["speaker"])
        clip.passage = recording.get("passage", clip.passage)
        clip.fold = recording.get("fold", UNKNOWN)
        (corpus.training if recording["split"] == "train" else corpus.development)[number] = clip
    return corpus
