"""Reads what clients/cli/fit/export.ts wrote: the align stage's evidence, with the raters' marks."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from packing import unpack_array
from phones import PHONES

MISPRONOUNCED = 1.5  # the raters' mean, of 2
_ARRAYS = ("features", "posteriors", "embeddings", "landmarks")

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


@dataclass
class Evidence:
    words: pd.DataFrame  # a row for every word of every prompt
    phones: pd.DataFrame  # a row for each phone that was found; `word` is an index of `words`, and `row` of `arrays`
    arrays: dict[str, NDArray[np.float32]]

    def where(self, keep: Any) -> "Evidence":
        return Evidence(self.words, self.phones[keep].reset_index(drop=True), self.arrays)

    def array(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self.arrays[name][self.phones.row])

    def any_in_word(self, flags: Any) -> pd.Series:
        """For each word that has phones here."""
        return pd.Series(np.asarray(flags)).groupby(self.phones.word.to_numpy()).any()


def read_evidence(folder: Path, *sets: str) -> Evidence:
    shards = json.loads((folder / "sets.json").read_text())
    packed = ((folder / shard).read_bytes() for name in sets for shard in shards[name])
    readings = [reading for shard in packed for reading in msgpack.unpackb(shard, ext_hook=unpack_array)]
    words = pd.DataFrame(
        {**word, "speaker": r["speaker"], "total": r.get("total")} for r in readings for word in r["words"]
    )
    if not words.size or not words["rows"].sum():
        return Evidence(words, pd.DataFrame(), {})

    def joined(name: str) -> NDArray[Any]:
        return np.concatenate([reading[name] for reading in readings])

    count = int(words["rows"].sum())
    arrays = {name: joined(name).reshape(count, -1) for name in _ARRAYS if name in readings[0]}
    word = np.repeat(words.index, words["rows"])
    phones = pd.DataFrame(arrays["features"], columns=readings[0]["featureNames"]).assign(
        row=np.arange(count),
        word=word,
        phone=np.array(PHONES)[joined("phones")],
        text=words.text.str.lower().to_numpy()[word],
        speaker=words.speaker.to_numpy()[word],
        errorProbability=joined("errorProbability"),
        score=joined("score"),
    )
    if "phones" in words:
        marked = [phone for own in words.phones[words["rows"] > 0] for phone in own]
        phones = phones.assign(phone=[one["phone"] for one in marked], rating=[one["rating"] for one in marked])
        phones["wrong"] = phones.rating < MISPRONOUNCED
    return Evidence(words, phones, arrays)


def f1(truth: Any, flags: Any) -> float:
    """Of the error class; 0 where there are neither errors nor flags."""
    truth, flags = np.asarray(truth, dtype=bool), np.asarray(flags, dtype=bool)
    return float(2 * (truth & flags).sum() / max(truth.sum() + flags.sum(), 1))
