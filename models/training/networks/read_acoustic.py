"""Undoes the layout of export_acoustic.py."""

import torch
from torch import Tensor

from data.kernels import BANDS
from networks.encoder import CHANNELS, HIDDEN, LAYERS, WIDTH
from networks.export_acoustic import FEATURE_LEVELS, MIX_LEVELS, NARROW_PARTS, QUERY_FACTOR, STRIP


class _Reader:
    """One file, seen as three types at once."""

    def __init__(self, int8: Tensor, int16: Tensor, float32: Tensor, start: int) -> None:
        self.views, self.at = {1: int8, 2: int16, 4: float32}, start

    def take(self, width: int, count: int, advance: bool = True) -> Tensor:
        start = self.at // width
        self.at += count * width * advance
        return self.views[width][start : start + count].float()

    def _strips(self, width: int, depth: int, columns: int, floats: int) -> tuple[Tensor, Tensor]:
        """The first float of a column is its scale, and the last its bias."""
        padded = columns + -columns % STRIP
        size, strips = padded * (width * depth + 4 * floats), padded // STRIP
        tails = self.take(4, size // 4, advance=False).reshape(strips, -1)[:, -floats * STRIP :]
        levels = self.take(width, size // width).reshape(strips, -1)[:, : depth * STRIP]
        weights = levels.reshape(strips, -1, STRIP, 4 // width).transpose(1, 2).reshape(padded, depth)
        return (weights * tails[:, :STRIP].reshape(padded, 1))[:columns], tails[:, -STRIP:].reshape(padded)[:columns]

    def short_layer(self, depth: int, columns: int, input_levels: int) -> tuple[Tensor, Tensor]:
        weights, bias = self._strips(2, depth, columns, 2)
        return weights * input_levels, bias

    def byte_layer(self, depth: int, columns: int) -> tuple[Tensor, Tensor]:
        return self._strips(1, depth, columns, 3)

    def norm(self) -> tuple[Tensor, Tensor]:
        return self.take(4, WIDTH), self.take(4, WIDTH)

    def layer(self) -> dict[str, tuple[Tensor, Tensor]]:
        found = {"attention_norm": self.norm()}
        query, key, value = zip(*(part.chunk(3) for part in self.byte_layer(WIDTH, 3 * WIDTH)), strict=True)
        found |= {"query": (query[0] / QUERY_FACTOR, query[1] / QUERY_FACTOR), "key": key, "value": value}
        found |= {"mix": self.byte_layer(WIDTH, WIDTH), "feed_norm": self.norm()}
        found["widen"] = self.byte_layer(WIDTH, HIDDEN)
        parts = [self.byte_layer(WIDTH, WIDTH) for _ in range(NARROW_PARTS)]
        return found | {"narrow": (torch.cat([weights for weights, _ in parts], 1), parts[0][1])}


def views_of(file: bytes) -> dict[str, Tensor]:
    return {
        name: torch.frombuffer(bytearray(file), dtype=getattr(torch, name)) for name in ("int8", "int16", "float32")
    }


def read_weights(views: dict[str, Tensor], header_bytes: int, outputs: int) -> dict[str, Tensor]:
    """By their names in the encoder. The keys get a bias of zeros, which the encoder's have not."""
    file = _Reader(**views, start=header_bytes)
    weights = {"shares": file.take(4, 16)[: LAYERS + 2]}
    pairs = {"conv1": file.short_layer(3 * BANDS, CHANNELS, FEATURE_LEVELS)}
    pairs["conv2"] = file.byte_layer(3 * CHANNELS, WIDTH)
    pairs |= {f"layers.{index}.{name}": pair for index in range(LAYERS) for name, pair in file.layer().items()}
    pairs["head"] = file.short_layer(WIDTH, outputs, MIX_LEVELS)
    for name, (weight, bias) in pairs.items():
        weights[f"{name}.weight"] = weight.reshape(len(bias), 3, -1).transpose(1, 2) if "conv" in name else weight
        weights[f"{name}.bias"] = bias
    return weights
