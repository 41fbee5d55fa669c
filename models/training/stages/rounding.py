"""Rounds the encoder to eight bits, so that its layers' outputs on training speech move least."""

import shutil
from pathlib import Path

import torch
from torch import Tensor, nn

from data.clips import read_audio, read_index
from data.corpus import Audio
from data.kernels import kernels
from networks.encoder import Encoder, load_encoder
from networks.export_acoustic import Moments, export_acoustic
from networks.transformer import Layer

_RECORDINGS, _CENTRING_STRIDE = 150, 3
_MOST_STEPS = 640  # of features, as in one of the engine's windows


@torch.no_grad()
def _moments(encoder: Encoder, speech: list[Tensor]) -> dict[nn.Module, Moments]:
    sums: dict[nn.Module, Tensor] = {}

    def add(module: nn.Module, inputs: tuple[Tensor]) -> None:
        x = inputs[0][0]
        rows = x.unfold(1, 3, 2).permute(1, 2, 0).flatten(1) if isinstance(module, nn.Conv1d) else x
        sums[module] = sums.get(module, 0) + (rows.T @ rows).double()

    for module in encoder.modules():
        if isinstance(module, nn.Linear | nn.Conv1d):
            module.register_forward_pre_hook(add)
    for features in speech:
        encoder(features[None])
    return {module: values.numpy() for module, values in sums.items()}


@torch.no_grad()
def _centre(layer: Layer, encoder: Encoder, speech: list[Tensor]) -> None:
    """Moves the mean of each product's input into its bias. The kernels give a row 128 steps, which are then finer."""
    rows: dict[nn.Module, list[Tensor]] = {module: [] for module in (layer.query, layer.mix, layer.widen)}
    hooks = [module.register_forward_pre_hook(lambda own, x: rows[own].append(x[0][0])) for module in rows]
    for features in speech:
        encoder(features[None])
    for hook in hooks:
        hook.remove()
    # The key needs no bias: a constant in every key changes no attention.
    for source, readers in (
        (layer.attention_norm, (layer.query, layer.value)),
        (layer.value, (layer.mix,)),
        (layer.feed_norm, (layer.widen,)),
    ):
        mean = torch.cat(rows[readers[0]]).mean(0)
        source.bias.sub_(mean)
        for reader in readers:
            reader.bias.add_(reader.weight @ mean)


def round_encoder(audio: Audio, fitted: Path, out: Path) -> None:
    training = [one for one in read_index(audio.index)["recordings"] if one["split"] == "train"]
    paths = [audio.path_of(one) for one in training[:: max(len(training) // _RECORDINGS, 1)]]
    speech = [torch.from_numpy(kernels().log_mel(read_audio(path)))[:, :_MOST_STEPS] for path in paths]
    encoder = load_encoder(fitted)
    for layer in encoder.layers:
        assert isinstance(layer, Layer)
        _centre(layer, encoder, speech[::_CENTRING_STRIDE])
    export_acoustic(encoder, _moments(encoder, speech), out / "acoustic.bin")
    shutil.copy(fitted / "weights.safetensors", out)
