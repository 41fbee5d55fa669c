"""Makes the letter-to-sound model: a bidirectional LSTM over the letters, fitted by CTC with two outputs a letter.

Its input and output codes are those of engine/prompt/letter-to-sound.ts."""

import math
import re
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from torch.nn import functional

from assets import read_assets, write_assets
from data.dictionary import read_dictionary
from networks.export_onnx import shrink, to_onnx
from phones import PHONE_ID, ROOT, SILENCE
from stages.loop import DEVICE

LETTERS = "abcdefghijklmnopqrstuvwxyz'"
BLANK = SILENCE * 3  # the other classes are phone * 3 + stress
_WIDTH = 128
_BATCH = 128


class Speller(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.letters = nn.Embedding(len(LETTERS), 48)
        self.lstm = nn.LSTM(48, _WIDTH, num_layers=2, bidirectional=True, dropout=0.15)
        self.head = nn.Linear(2 * _WIDTH, 2 * (BLANK + 1))

    def forward(self, letters: Tensor) -> Tensor:
        """[letters, words] to logits [2 * letters, words, classes]."""
        logits: Tensor = self.head(self.lstm(self.letters(letters))[0])
        return logits.reshape(-1, letters.shape[1], 2, BLANK + 1).transpose(1, 2).flatten(0, 1)


def is_set_aside(word: str) -> bool:
    """One word in twenty, chosen by its first five letters so that its inflections go with it."""
    return zlib.crc32(word[:5].encode()) % 20 == 0


def _code(symbol: str) -> int:
    return PHONE_ID[symbol.rstrip("012")] * 3 + (int(symbol[-1]) if symbol[-1].isdigit() else 0)


def fit_speller(dictionary: dict[str, list[list[str]]], epochs: float) -> Speller:
    torch.manual_seed(0)
    model, rng = Speller().to(DEVICE), np.random.default_rng(0)
    by_length: dict[int, list[tuple[list[int], Tensor]]] = {}
    for word, pronunciations in dictionary.items():
        if re.fullmatch("[a-z']+", word) and not is_set_aside(word):
            codes = torch.tensor([_code(symbol) for symbol in pronunciations[0]])
            by_length.setdefault(len(word), []).append(([LETTERS.index(letter) for letter in word], codes))

    batches: list[list[tuple[list[int], Tensor]]] = []
    for _ in range(math.ceil(epochs)):
        shuffled = [[rows[i] for i in rng.permutation(len(rows))] for rows in by_length.values()]
        epoch = [rows[i : i + _BATCH] for rows in shuffled for i in range(0, len(rows), _BATCH)]
        batches += [epoch[index] for index in rng.permutation(len(epoch))]
    del batches[round(epochs * len(epoch)) :]
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        letters, targets = zip(*batch, strict=True)
        log_odds = model(torch.tensor(letters).T.to(DEVICE)).log_softmax(-1)
        outputs, lengths = [len(log_odds)] * len(targets), [len(codes) for codes in targets]
        loss = functional.ctc_loss(log_odds, torch.cat(targets).to(DEVICE), outputs, lengths, BLANK, "sum", True)  # type: ignore[arg-type]
        optimiser.zero_grad()
        torch.autograd.backward(loss / _BATCH)
        nn.utils.clip_grad_norm_(model.parameters(), 3)
        optimiser.step()
        schedule.step()
    return model.cpu().eval()


class _OneWord(nn.Module):
    def __init__(self, speller: Speller) -> None:
        super().__init__()
        self.speller = speller

    def forward(self, letters: Tensor) -> Tensor:
        logits: Tensor = self.speller(letters[:, None])
        return logits[:, 0]


def make_speller(models: Path, epochs: float = 14) -> None:
    speller = _OneWord(fit_speller(read_dictionary(), epochs))
    files, settings = read_assets(models)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "speller.onnx"
        onnx.save(shrink(to_onnx(speller, {"letters": torch.zeros(5, dtype=torch.int32)}, ["logits"])), path)
        write_assets(models, files | {"speller": path}, settings)


if __name__ == "__main__":
    make_speller(ROOT / "models/assets")
