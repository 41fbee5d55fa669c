"""The layer that the acoustic models and the classifier are built of."""

import torch
from torch import Tensor, nn
from torch.nn import functional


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
        return x * functional.dropout(torch.ones_like(x[:, :1]), self.drop) if self.training else x

    def forward(self, x: Tensor, bias: Tensor | None) -> Tensor:
        """x: [batch, steps, width]; bias is added to the attention logits."""
        # Sizes as plain numbers, so that an exported graph does not work them out at every run.
        normed, batch, width = self.attention_norm(x), len(x), self.mix.in_features
        head = width // self.heads
        query, key, value = (
            project(normed).reshape(batch, -1, self.heads, head).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, bias, scale=head**-0.5)
        x = x + self._dropped(self.mix(attended.transpose(1, 2).reshape(batch, -1, width)))
        return x + self._dropped(self.narrow(functional.gelu(self.widen(self.feed_norm(x)))))


def padding_bias(real: Tensor) -> Tensor:
    """[batch, steps] of booleans as an attention bias that hides the padding."""
    return torch.where(real, 0.0, -1e4)[:, None, None, :]
