"""Writes the acoustic model's weights as functions/align/encoder reads them."""

import math
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from encoder import HEADS, WIDTH, Encoder, Layer

HEADER = b"PMAC\1\0\0\0"
STRIP = 8
NARROW_PARTS = 4
# The kernel's softmax is in base 2.
QUERY_FACTOR = math.log2(math.e) / math.sqrt(WIDTH / HEADS)


def _matrix(module: nn.Linear | nn.Conv1d) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Weights as [columns, depth], where a convolution's depth is its three steps in turn; and biases."""
    weight = module.weight.detach()
    bias = torch.zeros(len(weight)) if module.bias is None else module.bias.detach()
    return (weight.transpose(1, 2).flatten(1) if weight.ndim == 3 else weight).numpy(), bias.numpy()


def _float_layer(module: nn.Linear | nn.Conv1d) -> bytes:
    weights, bias = _matrix(module)
    more = -len(weights) % STRIP
    strips = np.pad(weights, ((0, more), (0, 0))).reshape(-1, STRIP, weights.shape[1]).transpose(0, 2, 1)
    return np.concatenate([strips.flatten(), np.pad(bias, (0, more))]).astype(np.float16).tobytes()


def _integer_layer(weights: NDArray[np.float32], bias: NDArray[np.float32], parts: int = 1) -> bytes:
    """Eight bits, with a scale for each column. The depth may be cut into parts, whose products the kernels add up."""
    scales = np.abs(weights).max(axis=1) / 127
    levels = np.split(np.round(weights / scales[:, None]), parts, axis=1)
    return b"".join(_strips(part, scales, bias * (index == 0)) for index, part in enumerate(levels))


def _strips(levels: NDArray[np.float32], scales: NDArray[np.float32], bias: NDArray[np.float32]) -> bytes:
    strips = levels.astype(np.int8).reshape(len(levels) // STRIP, STRIP, -1, 4).transpose(0, 2, 1, 3)
    floats = np.stack([scales, scales * levels.sum(axis=1), bias]).astype(np.float32).reshape(3, -1, STRIP)
    return b"".join(strip.tobytes() + floats[:, index].tobytes() for index, strip in enumerate(strips))


def _norm(norm: nn.LayerNorm) -> bytes:
    return torch.cat([norm.weight, norm.bias]).detach().numpy().tobytes()


def _layer(layer: Layer) -> bytes:
    query = [values * QUERY_FACTOR for values in _matrix(layer.query)]
    weights, bias = (
        np.concatenate(parts) for parts in zip(query, _matrix(layer.key), _matrix(layer.value), strict=True)
    )
    attention = _norm(layer.attention_norm) + _integer_layer(weights, bias) + _integer_layer(*_matrix(layer.mix))
    feed = _integer_layer(*_matrix(layer.widen)) + _integer_layer(*_matrix(layer.narrow), NARROW_PARTS)
    return attention + _norm(layer.feed_norm) + feed


def export_acoustic(encoder: Encoder, path: Path) -> None:
    floats = _float_layer(encoder.conv1) + _float_layer(encoder.head)
    shares = encoder.layer_shares.detach().softmax(0).numpy().tobytes().ljust(64, b"\0")
    layers = b"".join(_layer(layer) for layer in encoder.layers if isinstance(layer, Layer))
    path.write_bytes(HEADER + floats + shares + _integer_layer(*_matrix(encoder.conv2)) + layers)
