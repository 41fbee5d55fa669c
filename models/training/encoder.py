"""The acoustic model: whisper-tiny's encoder (Radford et al. 2022) under a small head.

For every 20 ms it gives log posteriors of the 39 phones and silence, the log odds that the frame lies in a
stressed vowel, and an embedding for the classifier."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from kernels import BANDS
from phones import CLASSES

WIDTH = 384
HEADS = 6
LAYERS = 4
EMBEDDING = 96
_WHISPER_NAMES = {
    "self_attn_layer_norm": "attention_norm",
    "self_attn.q_proj": "query",
    "self_attn.k_proj": "key",
    "self_attn.v_proj": "value",
    "self_attn.out_proj": "mix",
    "final_layer_norm": "feed_norm",
    "fc1": "widen",
    "fc2": "narrow",
    "embed_positions.weight": "positions",
}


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
        normed = self.attention_norm(x)
        query, key, value = (
            project(normed).unflatten(2, (self.heads, -1)).transpose(1, 2)
            for project in (self.query, self.key, self.value)
        )
        attended = functional.scaled_dot_product_attention(query, key, value, bias)
        x = x + self._dropped(self.mix(attended.transpose(1, 2).flatten(2)))
        return x + self._dropped(self.narrow(functional.gelu(self.widen(self.feed_norm(x)))))


def padding_bias(real: Tensor) -> Tensor:
    """[batch, steps] of booleans as an attention bias that hides the padding."""
    return torch.where(real, 0.0, -1e4)[:, None, None, :]


class Encoder(nn.Module):
    positions: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(BANDS, WIDTH, 3, padding=1)
        self.conv2 = nn.Conv1d(WIDTH, WIDTH, 3, stride=2, padding=1)
        self.register_buffer("positions", torch.zeros(1500, WIDTH))
        self.layers = nn.ModuleList(Layer(WIDTH, HEADS, 4 * WIDTH, drop=0.1) for _ in range(LAYERS))
        self.layer_shares = nn.Parameter(torch.linspace(-1, 1, LAYERS + 1))
        self.head = nn.Linear(WIDTH, CLASSES + 1 + EMBEDDING)

    def load_whisper(self) -> None:
        weights = {}
        for name, tensor in load_file(hf_hub_download("openai/whisper-tiny", "model.safetensors")).items():
            if name.startswith("model.encoder.") and not name.startswith("model.encoder.layer_norm"):
                for theirs, ours in _WHISPER_NAMES.items():
                    name = name.replace(theirs, ours)
                weights[name.removeprefix("model.encoder.")] = tensor
        self.load_state_dict(self.state_dict() | weights)

    def forward(self, features: Tensor, real: Tensor | None = None) -> tuple[Tensor, Tensor, Tensor]:
        """features: [batch, 80, 2 * frames]; real: [batch, frames]. Log posteriors, stress and embeddings."""
        x = functional.gelu(self.conv2(functional.gelu(self.conv1(features)))).transpose(1, 2)
        x = x + self.positions[: x.shape[1]]
        shares = self.layer_shares.softmax(0)
        mixed = shares[0] * functional.layer_norm(x, (WIDTH,))
        bias = None if real is None else padding_bias(real)
        for index, layer in enumerate(self.layers):
            x = layer(x, bias)
            mixed = mixed + shares[index + 1] * functional.layer_norm(x, (WIDTH,))
        out = self.head(mixed).float()
        return out[..., :CLASSES].log_softmax(-1), out[..., CLASSES], out[..., CLASSES + 1 :]
