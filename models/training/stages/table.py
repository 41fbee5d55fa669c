"""The readings that stages/gather-evidence.ts wrote, as one table with a row for each phone."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgpack
import numpy as np
import torch
from torch import Tensor

from networks.classifier import INPUTS
from packing import unpack_array

Reading = dict[str, Any]
_NATIVE_ACCENTS = ("en-US", "en-GB", "unknown")


@dataclass
class Table:
    names: list[str]  # of the features
    readings: list[Reading]
    columns: dict[str, Tensor]  # INPUTS, the labels of evidence/readings.ts, and the numbers of `reading` and `word`

    @staticmethod
    def of(names: list[str], readings: list[Reading]) -> "Table":
        rows = [reading["evidence"] | reading["labels"] for reading in readings]
        columns = {name: torch.from_numpy(np.concatenate([own[name] for own in rows])) for name in rows[0]}
        phones = columns["phones"] = columns["phones"].long()
        columns |= {name: columns[name].view(len(phones), -1) for name in INPUTS[1:]}
        columns["reading"] = torch.arange(len(rows)).repeat_interleave(
            torch.tensor([len(own["index"]) for own in rows])
        )
        columns["word"] = (columns["index"] == 0).cumsum(0) - 1
        return Table(names, readings, columns)

    def __getitem__(self, name: str) -> Tensor:
        return self.columns[name]

    @property
    def inputs(self) -> list[Tensor]:
        return [self[name] for name in INPUTS]

    def feature(self, name: str) -> Tensor:
        return self["features"][:, self.names.index(name)]

    @property
    def is_alone(self) -> Tensor:
        """Whether each phone's word is all of its reading."""
        return self.pooled((self["index"] == 0).float(), "reading", "sum")[self["reading"]] == 1

    def where(self, is_wanted: Callable[[Reading], bool]) -> "Table":
        return Table.of(self.names, list(filter(is_wanted, self.readings)))

    def pooled(self, values: Tensor, by: str, how: str = "mean") -> Tensor:
        """One value for each "word" or "reading"."""
        return values.new_zeros(int(self[by][-1]) + 1).scatter_reduce(0, self[by], values, how, include_self=False)


def is_learner(reading: Reading) -> bool:
    return "passage" in reading


def is_native(reading: Reading) -> bool:
    """One who is likely to have said the lexicon's phones."""
    return reading["accent"] in _NATIVE_ACCENTS


def read_table(path: Path) -> Table:
    written = msgpack.unpackb(path.read_bytes(), ext_hook=unpack_array)
    return Table.of(written["features"], written["readings"])
