"""The letter-to-sound model: a bidirectional LSTM over the letters, fitted by CTC with two outputs a letter.

Its input and output codes are those of engine/prompt/letter-to-sound.ts."""

import re
import zlib
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corpora import parse_phones
from phones import PHONES, SILENCE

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

    @torch.no_grad()
    def guess(self, word: str) -> list[str]:
        codes = self(torch.tensor([[LETTERS.index(letter)] for letter in word])).argmax(-1)[:, 0].unique_consecutive()
        return [f"{PHONES[code // 3]}{code % 3}" for code in codes.tolist() if code != BLANK]


def is_set_aside(word: str) -> bool:
    """One word in twenty, chosen by its first five letters so that its inflections go with it."""
    return zlib.crc32(word[:5].encode()) % 20 == 0


def fit_speller(dictionary: dict[str, list[list[str]]], checkpoint: Path, epochs: int = 14) -> Speller:
    torch.manual_seed(0)
    model, rng = Speller(), np.random.default_rng(0)
    if checkpoint.exists():
        model.load_state_dict(torch.load(checkpoint))
        return model.eval()

    by_length: dict[int, list[tuple[list[int], Tensor]]] = {}
    for word, pronunciations in dictionary.items():
        if re.fullmatch("[a-z']+", word) and not is_set_aside(word):
            phones, stress = parse_phones(pronunciations[0])
            codes = torch.tensor(phones) * 3 + torch.tensor(stress)
            by_length.setdefault(len(word), []).append(([LETTERS.index(letter) for letter in word], codes))
    steps = sum(-(-len(rows) // _BATCH) for rows in by_length.values())
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.08, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps * epochs, pct_start=0.1)
    for epoch in range(epochs):
        shuffled = [[rows[i] for i in rng.permutation(len(rows))] for rows in by_length.values()]
        batches = [rows[i : i + _BATCH] for rows in shuffled for i in range(0, len(rows), _BATCH)]
        total = 0.0
        for index in rng.permutation(steps):
            letters, targets = zip(*batches[index], strict=True)
            with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu.get_capabilities().get("avx512_bf16", False)):
                logits = model(torch.tensor(letters).T)
            outputs, lengths = torch.full([len(targets)], len(logits)), torch.tensor([len(t) for t in targets])
            log_odds = logits.float().log_softmax(-1)
            loss = functional.ctc_loss(log_odds, torch.cat(targets), outputs, lengths, BLANK, "sum", True)
            optimiser.zero_grad()
            torch.autograd.backward(loss / _BATCH)
            nn.utils.clip_grad_norm_(model.parameters(), 3)
            optimiser.step()
            schedule.step()
            total += loss.item() / _BATCH
        print(f"letter-to-sound epoch {epoch + 1} of {epochs}: loss {total / steps:.3f}", flush=True)
    torch.save(model.state_dict(), checkpoint)
    return model.eval()
