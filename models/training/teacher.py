"""The acoustic model's teacher: whisper-tiny's whole encoder (Radford et al. 2022) under a small head."""

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from encoder import HEADS, LAYERS, OUTPUTS, WIDTH, Encoding, read_outputs
from kernels import BANDS
from transformer import Layer, padding_bias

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


class Teacher(nn.Module):
    positions: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(BANDS, WIDTH, 3, padding=1)
        self.conv2 = nn.Conv1d(WIDTH, WIDTH, 3, stride=2, padding=1)
        self.register_buffer("positions", torch.zeros(1500, WIDTH))
        self.layers = nn.ModuleList(Layer(WIDTH, HEADS, 4 * WIDTH, drop=0.1) for _ in range(LAYERS))
        self.layer_shares = nn.Parameter(torch.linspace(-1, 1, LAYERS + 1))
        self.head = nn.Linear(WIDTH, OUTPUTS)

    def load_whisper(self) -> None:
        weights = {}
        for name, tensor in load_file(hf_hub_download("openai/whisper-tiny", "model.safetensors")).items():
            if name.startswith("model.encoder.") and not name.startswith("model.encoder.layer_norm"):
                for theirs, ours in _WHISPER_NAMES.items():
                    name = name.replace(theirs, ours)
                weights[name.removeprefix("model.encoder.")] = tensor
        self.load_state_dict(self.state_dict() | weights)

    def forward(self, features: Tensor, real: Tensor | None = None) -> Encoding:
        """features: [batch, 80, 2 * frames]; real: [batch, frames]."""
        x = functional.gelu(self.conv2(functional.gelu(self.conv1(features)))).transpose(1, 2)
        x = x + self.positions[: x.shape[1]]
        shares = self.layer_shares.softmax(0)
        mixed = shares[0] * functional.layer_norm(x, (WIDTH,))
        bias = None if real is None else padding_bias(real)
        for index, layer in enumerate(self.layers):
            x = layer(x, bias)
            mixed = mixed + shares[index + 1] * functional.layer_norm(x, (WIDTH,))
        return read_outputs(self.head(mixed).float())
