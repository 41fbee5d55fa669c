"""Writes the acoustic model's weights as engine/kernels/encoder reads them."""

import math
import struct
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from networks.encoder import CHANNELS, HEADS, HIDDEN, LAYERS, OUTPUTS, WIDTH, Encoder
from networks.transformer import Layer

HEADER = b"PMAC" + struct.pack("<7I", 3, CHANNELS, WIDTH, HIDDEN, HEADS, LAYERS, OUTPUTS)
STRIP = 8
FEATURE_LEVELS, MIX_LEVELS = 8192, 1024
NARROW_PARTS = HIDDEN // WIDTH
# The kernels add up products with seven-bit activations in 16 bits, over this much depth at a time.
RUN = 64
LARGEST_SUM = 32_767 // 127
# The kernel's softmax is in base 2.
QUERY_FACTOR = math.log2(math.e) / math.sqrt(WIDTH / HEADS)
_DAMPING = 0.01

# The sums of the products of each two of a layer's inputs, over some speech.
Moments = NDArray[np.float64]


def _matrix(module: nn.Linear | nn.Conv1d) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Weights as [columns, depth], where a convolution's depth is its three steps in turn; and biases."""
    weight = module.weight.detach()
    bias = torch.zeros(len(weight)) if module.bias is None else module.bias.detach()
    return (weight.transpose(1, 2).flatten(1) if weight.ndim == 3 else weight).numpy(), bias.numpy()


def _short_layer(module: nn.Linear | nn.Conv1d, input_levels: int) -> bytes:
    """Sixteen bits, with each column's scale such that no input can make its sum overflow 32."""
    weights, bias = _matrix(module)
    more = -len(weights) % STRIP
    scales = np.maximum(np.abs(weights).sum(axis=1) / (2**16 - weights.shape[1]), np.abs(weights).max(axis=1) / 32_767)
    levels = np.pad(np.round(weights / scales[:, None]), ((0, more), (0, 0))).astype(np.int16)
    return _strips(levels, np.pad([scales / input_levels, bias], ((0, 0), (0, more))))


def _largest_sums(weights: NDArray[np.float32]) -> NDArray[np.float32]:
    """For each column. Within a run, one sum takes the first two weights of every four, and another the last two."""
    terms = weights.reshape(len(weights), -1, RUN // 4, 2, 2).swapaxes(2, 3).reshape(len(weights), -1, RUN // 2)
    return np.asarray(np.maximum(terms.clip(min=0).sum(2), -terms.clip(max=0).sum(2)).max(1))


def _rounded(levels: NDArray[np.float32], carries: NDArray[np.float32]) -> NDArray[np.float32]:
    """One input's weights at a time. The later ones make up for each one's error (Frantar et al. 2023)."""
    rows = levels.T.copy()
    errors = np.zeros_like(rows)
    for at, row in enumerate(rows):
        wanted = row - carries[:at, at] @ errors[:at]
        rows[at] = wanted.round().clip(-127, 127)
        errors[at] = (wanted - rows[at]) / carries[at, at]
    return rows.T


def quantise(weights: NDArray[np.float32], moments: Moments) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Levels of eight bits at most, and for each column the finest scale at which no sum can overflow."""
    damped = moments + _DAMPING * moments.diagonal().mean() * np.eye(len(moments))
    carries = np.linalg.cholesky(np.linalg.inv(damped)).T.astype(np.float32)
    scales = np.maximum(np.abs(weights).max(axis=1) / 127, 0.98 * _largest_sums(weights) / LARGEST_SUM)
    while (overflows := _largest_sums(levels := _rounded(weights / scales[:, None], carries)) > LARGEST_SUM).any():
        scales[overflows] *= 1.01
    return levels, scales


def _byte_layer(weights: NDArray[np.float32], bias: NDArray[np.float32], moments: Moments, parts: int = 1) -> bytes:
    """The depth may be cut into parts, whose products the kernels add up."""
    cuts = np.split(np.arange(len(moments)), parts)
    rounded = (quantise(weights[:, cut], moments[np.ix_(cut, cut)]) for cut in cuts)
    return b"".join(
        _strips(levels.astype(np.int8), np.stack([scales, scales * levels.sum(axis=1), bias * (index == 0)]))
        for index, (levels, scales) in enumerate(rounded)
    )


def _strips(levels: NDArray[np.integer[Any]], floats: NDArray[np.floating[Any]]) -> bytes:
    """For each strip of columns: their levels, four bytes of each in turn, then their part of each row of `floats`."""
    strips = levels.reshape(len(levels) // STRIP, STRIP, -1, 4 // levels.itemsize).transpose(0, 2, 1, 3)
    tails = floats.astype(np.float32).reshape(len(floats), -1, STRIP)
    return b"".join(strip.tobytes() + tails[:, index].tobytes() for index, strip in enumerate(strips))


def _norm(norm: nn.LayerNorm) -> bytes:
    return torch.cat([norm.weight, norm.bias]).detach().numpy().tobytes()


def _layer(layer: Layer, moments: dict[nn.Module, Moments]) -> bytes:
    query = [values * QUERY_FACTOR for values in _matrix(layer.query)]
    weights, bias = (
        np.concatenate(parts) for parts in zip(query, _matrix(layer.key), _matrix(layer.value), strict=True)
    )
    mix, widen = (_byte_layer(*_matrix(module), moments[module]) for module in (layer.mix, layer.widen))
    narrow = _byte_layer(*_matrix(layer.narrow), moments[layer.narrow], NARROW_PARTS)
    attention = _norm(layer.attention_norm) + _byte_layer(weights, bias, moments[layer.query]) + mix
    return attention + _norm(layer.feed_norm) + widen + narrow


def export_acoustic(encoder: Encoder, moments: dict[nn.Module, Moments], path: Path) -> None:
    convolutions = _short_layer(encoder.conv1, FEATURE_LEVELS)
    convolutions += _byte_layer(*_matrix(encoder.conv2), moments[encoder.conv2])
    shares = encoder.shares.detach().numpy().tobytes().ljust(64, b"\0")
    layers = b"".join(_layer(layer, moments) for layer in encoder.layers if isinstance(layer, Layer))
    path.write_bytes(HEADER + shares + convolutions + layers + _short_layer(encoder.head, MIX_LEVELS))
