"""The classifier: a small trunk over the phone sequence and a head for each of the 39 phones, with its loss.

It is fitted twice: with the acoustic model's teacher, to shape the embedding, and then alone on the product's
evidence, which is the one that ships."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from edits import UNKNOWN, Prompt
from encoder import EMBEDDING
from phones import CLASSES, SILENCE
from transformer import Layer, padding_bias

WIDTH = 96
# What a native's ratings count for, against a learner's.
NATIVE_WEIGHT = 0.25
# The columns of the output, for each phone.
RATING, MISPRONOUNCED, WRONG, SAID, WORD, PASSAGE = 0, 1, 2, slice(3, 6), 6, slice(7, 11)
_PHONE_OUTPUTS = 6


class Scorer(nn.Module):
    def __init__(self, features: int, drop: float = 0.1) -> None:
        super().__init__()
        self.drop = drop
        self.expected = nn.Embedding(SILENCE, EMBEDDING)
        self.read = nn.Linear(3 * EMBEDDING + CLASSES + features, WIDTH)
        self.neighbours = nn.Conv1d(WIDTH, WIDTH, 3, padding=1)
        self.layers = nn.ModuleList(Layer(WIDTH, 4, 2 * WIDTH, drop) for _ in range(2))
        self.norm = nn.LayerNorm(WIDTH)
        self.shared_head = nn.Linear(WIDTH, PASSAGE.stop)
        # Each phone's head is the shared one plus its own difference, so that a rare phone starts from the rest.
        self.own_heads = nn.Embedding(SILENCE, _PHONE_OUTPUTS * WIDTH)
        nn.init.zeros_(self.own_heads.weight)
        nn.init.normal_(self.expected.weight, std=0.5)

    def forward(
        self, phones: Tensor, features: Tensor, posteriors: Tensor, embeddings: Tensor, real: Tensor | None = None
    ) -> Tensor:
        """[batch, phones, ...] each. The features are of about unit size; posteriors are mean logs."""
        expected = self.expected(phones)
        heard = functional.dropout(embeddings, self.drop, self.training)
        x = functional.gelu(self.read(torch.cat([heard * expected, heard, expected, posteriors / 4 + 2, features], -1)))
        if real is not None:
            x = x * real[..., None]
        x = x + functional.gelu(self.neighbours(x.transpose(1, 2))).transpose(1, 2)
        for layer in self.layers:
            x = layer(x, None if real is None else padding_bias(real))
        x = self.norm(x)
        own = (self.own_heads.weight.reshape(-1, _PHONE_OUTPUTS, WIDTH)[phones] * x[..., None, :]).sum(-1) * 0.2
        out: Tensor = self.shared_head(x)
        return torch.cat([out[..., :_PHONE_OUTPUTS] + own, out[..., _PHONE_OUTPUTS:]], -1)


@dataclass
class Labels:
    """[batch, phones] each, UNKNOWN where there is no label; passage is [batch, 4]."""

    rating: Tensor
    said: Tensor
    word: Tensor
    word_size: Tensor
    passage: Tensor
    weight: Tensor  # [batch]: how much an utterance's ratings count

    @staticmethod
    def of(prompts: list[Prompt], weights: list[float]) -> "Labels":
        rows = [
            torch.tensor(
                [
                    (target.rating, target.said, accuracy, len(word))
                    for word, accuracy in zip(prompt.words, prompt.word_accuracy, strict=True)
                    for target in word
                ],
                dtype=torch.float32,
            )
            for prompt in prompts
        ]
        rating, said, word, size = pad_sequence(rows, batch_first=True, padding_value=UNKNOWN).unbind(-1)
        passage = torch.tensor([prompt.passage for prompt in prompts], dtype=torch.float32)
        return Labels(rating, said.long(), word, size, passage, torch.tensor(weights))


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def scorer_loss(out: Tensor, labels: Labels) -> Tensor:
    real = labels.word_size > 0
    rated = (labels.rating >= 0) * labels.weight[:, None]
    loss = 2 * _mean((2 * out[..., RATING].sigmoid() - labels.rating) ** 2, rated)
    for column, below in ((MISPRONOUNCED, 1.5), (WRONG, 0.5)):
        target = (labels.rating < below).float()
        loss += _mean(functional.binary_cross_entropy_with_logits(out[..., column], target, reduction="none"), rated)
    said = functional.cross_entropy(out[..., SAID].transpose(1, 2), labels.said.clamp(min=0), reduction="none")
    loss += 1.5 * _mean(said, (labels.said >= 0).float())
    word_weights = (labels.word >= 0) * labels.weight[:, None] / labels.word_size.abs()
    loss += 4 * _mean((out[..., WORD].sigmoid() - labels.word / 10) ** 2, word_weights)
    passage = (out[..., PASSAGE].sigmoid() * real[..., None]).sum(1) / real.sum(1, keepdim=True)
    return loss + 10 * _mean(((passage - labels.passage / 10) ** 2).mean(1), labels.weight)
