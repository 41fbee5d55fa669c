"""Writes the ONNX reference that a test holds the acoustic model's kernels to.

It is PyTorch's own graph of the model, in float, and holds no weights: it takes the file that ships as an input, and
undoes the layout of export_acoustic.py."""

import math

import onnx
import torch
from torch import Tensor, nn

from encoder import LAYERS, WIDTH, Encoder
from export import to_onnx
from export_acoustic import HEADER, NARROW_PARTS, QUERY_FACTOR, STRIP
from kernels import BANDS
from phones import ROOT


class _Reader:
    """One file, seen as three types at once."""

    def __init__(self, int8: Tensor, float16: Tensor, float32: Tensor) -> None:
        self.views, self.at = {1: int8, 2: float16, 4: float32}, len(HEADER)

    def take(self, width: int, count: int, advance: bool = True) -> Tensor:
        start = self.at // width
        self.at += count * width * advance
        return self.views[width][start : start + count].float()

    def float_layer(self, depth: int, columns: int) -> tuple[Tensor, Tensor]:
        padded = columns + -columns % STRIP
        weights = self.take(2, padded * depth).reshape(-1, depth, STRIP).transpose(1, 2).reshape(padded, depth)
        return weights[:columns], self.take(2, padded)[:columns]

    def integer_layer(self, depth: int, columns: int) -> tuple[Tensor, Tensor]:
        size, strips = columns * (depth + 12), columns // STRIP
        floats = self.take(4, size // 4, advance=False).reshape(strips, -1)[:, -3 * STRIP :]
        levels = self.take(1, size).reshape(strips, -1)[:, : depth * STRIP]
        weights = levels.reshape(strips, -1, STRIP, 4).transpose(1, 2).reshape(columns, depth)
        return weights * floats[:, :STRIP].reshape(columns, 1), floats[:, -STRIP:].reshape(columns)

    def norm(self) -> tuple[Tensor, Tensor]:
        return self.take(4, WIDTH), self.take(4, WIDTH)

    def layer(self) -> dict[str, tuple[Tensor, Tensor]]:
        found = {"attention_norm": self.norm()}
        query, key, value = zip(*(part.chunk(3) for part in self.integer_layer(WIDTH, 3 * WIDTH)), strict=True)
        found |= {"query": (query[0] / QUERY_FACTOR, query[1] / QUERY_FACTOR), "key": key, "value": value}
        found |= {"mix": self.integer_layer(WIDTH, WIDTH), "feed_norm": self.norm()}
        found["widen"] = self.integer_layer(WIDTH, 4 * WIDTH)
        parts = [self.integer_layer(WIDTH, WIDTH) for _ in range(NARROW_PARTS)]
        return found | {"narrow": (torch.cat([weights for weights, _ in parts], 1), parts[0][1])}


class _Reference(nn.Module):
    def forward(self, features: Tensor, int8: Tensor, float16: Tensor, float32: Tensor) -> tuple[Tensor, ...]:
        with torch.device("meta"):
            encoder = Encoder().eval()
        file = _Reader(int8, float16, float32)
        pairs = {
            "conv1": file.float_layer(3 * BANDS, WIDTH),
            "head": file.float_layer(WIDTH, encoder.head.out_features),
        }
        weights = {"layer_shares": file.take(4, 16)[: LAYERS + 1].log()}
        pairs["conv2"] = file.integer_layer(3 * WIDTH, WIDTH)
        pairs |= {f"layers.{index}.{name}": pair for index in range(LAYERS) for name, pair in file.layer().items()}
        for name, (weight, bias) in pairs.items():
            weights[f"{name}.weight"] = weight.reshape(WIDTH, 3, -1).transpose(1, 2) if "conv" in name else weight
            weights[f"{name}.bias"] = bias
        rates = torch.exp(torch.linspace(0, -math.log(10_000), WIDTH // 2))
        angles = torch.arange(features.shape[0] // (2 * BANDS))[:, None] * rates
        weights["positions"] = torch.cat([angles.sin(), angles.cos()], 1)
        for name, values in weights.items():
            owner, _, attribute = name.rpartition(".")
            delattr(encoder.get_submodule(owner), attribute)
            setattr(encoder.get_submodule(owner), attribute, values)
        return tuple(encoder(features.reshape(1, BANDS, -1)))


def write_reference(acoustic: bytes) -> None:
    views = {
        name: torch.frombuffer(bytearray(acoustic), dtype=getattr(torch, name))
        for name in ("int8", "float16", "float32")
    }
    inputs = {"features": torch.zeros(BANDS * 100), **views}
    model = to_onnx(_Reference(), inputs, ["posteriors", "stress", "embeddings"])
    for node in model.graph.node:
        node.name = node.doc_string = ""
    onnx.save(model, ROOT / "test/fixtures/acoustic-reference.onnx")
