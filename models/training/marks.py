"""Reads what clients/cli/fit/export.ts wrote: named columns of evidence for each phone, with the raters' marks."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from packing import unpack_array

MISPRONOUNCED = 1.5  # the raters' mean, of 2

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


@dataclass
class Evidence:
    words: pd.DataFrame  # a row for every word of every prompt
    phones: pd.DataFrame  # a row for each phone that was found; `word` is an index of `words`, and `row` of `arrays`
    arrays: dict[str, NDArray[np.float32]]  # the columns that have several values for a phone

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
    columns = [reading["columns"] for reading in readings if any(word["found"] for word in reading["words"])]
    if not columns:
        return Evidence(words, pd.DataFrame(), {})

    found = words.found.explode().dropna()
    joined = {name: np.concatenate([own[name] for own in columns]).reshape(len(found), -1) for name in columns[0]}
    arrays = {name: values for name, values in joined.items() if values.shape[1] > 1}
    phones = pd.DataFrame({name: values[:, 0] for name, values in joined.items() if name not in arrays}).assign(
        row=np.arange(len(found)),
        word=found.index,
        phone=found.to_numpy(),
        text=words.text.str.lower().to_numpy()[found.index],
        speaker=words.speaker.to_numpy()[found.index],
    )
    if "phones" in words:
        marked = [phone for own in words.phones[found.index.unique()] for phone in own]
        phones = phones.assign(rating=[one["rating"] for one in marked])
        phones["wrong"] = phones.rating < MISPRONOUNCED
    return Evidence(words, phones, arrays)
