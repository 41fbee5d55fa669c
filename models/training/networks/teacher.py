"""The teacher: a Whisper encoder (Radford et al. 2022) with the outputs of our own. It does not ship."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn
from torch.nn import functional

from data.kernels import BANDS
from networks.encoder import OUTPUTS, Listener
from networks.transformer import HEAD_WIDTH, Layer, positions, standardise
from settings import Pretrained

_WHISPER_NAMES = {
    "model.encoder.": "",
    "self_attn_layer_norm": "attention_norm",
    "self_attn.q_proj": "query",
    "self_attn.k_proj": "key",
    "self_attn.v_proj": "value",
    "self_attn.out_proj": "mix",
    "final_layer_norm": "feed_norm",
    "fc1": "widen",
    "fc2": "narrow",
}


class Teacher(Listener):
    def __init__(self, folder: Path) -> None:
        """`folder` has the weights from `download`, or those of a whole teacher."""
        super().__init__()
        state = load_file(folder / "weights.safetensors")
        width, count = len(state["conv1.weight"]), sum(name.endswith("widen.bias") for name in state)
        self.conv1 = nn.Conv1d(BANDS, width, 3, padding=1)
        self.conv2 = nn.Conv1d(width, width, 3, stride=2, padding=1)
        self.layers = nn.ModuleList(Layer(width, width // HEAD_WIDTH, 4 * width, drop=0.1) for _ in range(count))
        self.shares = nn.Parameter(torch.linspace(-2, 1, count + 1))
        self.head = nn.Linear(width, OUTPUTS)
        self.load_state_dict(self.state_dict() | state)

    def states(self, features: Tensor) -> Tensor:
        x = functional.gelu(self.conv2(functional.gelu(self.conv1(features)))).transpose(1, 2)
        x = x + positions(torch.arange(x.shape[1], device=x.device), x.shape[2])
        shares = self.shares.softmax(0)
        mixed = shares[0] * standardise(x)
        for index, layer in enumerate(self.layers):
            x = layer(x)
            mixed = mixed + shares[index + 1] * standardise(x)
        return mixed


def download(pretrained: Pretrained, out: Path) -> None:
    from huggingface_hub import hf_hub_download

    weights = {}
    wanted = ("conv", *(f"layers.{index}." for index in range(pretrained.layers)))
    path = hf_hub_download(pretrained.repository, "model.safetensors", revision=pretrained.revision)
    for name, tensor in load_file(path).items():
        for theirs, ours in _WHISPER_NAMES.items():
            name = name.replace(theirs, ours)
        if name.startswith(wanted):
            weights[name] = tensor.half()  # as they were trained
    save_file(weights, out / "weights.safetensors")
