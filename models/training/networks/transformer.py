"""What the teacher and the encoder are built of."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

HEAD_WIDTH = 64


def positions(frames: Tensor, width: int) -> Tensor:
    angles = frames[:, None] * torch.exp(torch.linspace(0, -math.log(10_000), width // 2, device=frames.device))
    return torch.cat([angles.sin(), angles.cos()], 1)


def standardise(x: Tensor) -> Tensor:
    return functional.layer_norm(x, (int(x.shape[-1]),))


class Layer(nn.Module):
    """A pre-norm transformer layer."""

    def __init__(self, width: int, heads: int, hidden: int, drop: float) -> None:
        super().__init__()
        self.heads, self.drop = heads, drop
        self.attention_norm, self.feed_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query, self.key = nn.Linear(width, width), nn.Linear(width, width, bias=False)
        self.value, self.mix = nn.Linear(width, width), nn.Linear(width, width)
        self.widen, self.narrow = nn.Linear(width, hidden), nn.Linear(hidden, width)

    def _dropped(self, x: Tensor) -> Tensor:
        # Whole channels of a sequence: drawing a number for every value would cost a fifth of the step.
        return x * functional.dropout(torch.ones_like(x[:, :1]), self.drop) if self.training and self.drop else x

    def forward(self, x: Tensor) -> Tensor:
        """x: [batch, steps, width]."""
        # Sizes as plain numbers, so that an exported graph does not work them out at every run.
        normed, batch, width = self.attention_norm(x), len(x), self.mix.in_features
        head = width // self.heads
        query, key, value = (
            project(normed).reshape(batch, -1, self.heads, head).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        if x.is_cuda:
            attended = functional.scaled_dot_product_attention(query, key, value)
        else:  # where the fused attention makes a step in bf16 nearly half as long again
            attended = (query * head**-0.5 @ key.transpose(-1, -2)).softmax(-1) @ value
        x = x + self._dropped(self.mix(attended.transpose(1, 2).reshape(batch, -1, width)))
        return x + self._dropped(self.narrow(functional.gelu(self.widen(self.feed_norm(x)))))
