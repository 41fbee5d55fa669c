"""Writes the fixtures by which test/models/models.test.ts holds the engine's kernels to PyTorch."""

import json
from pathlib import Path

import onnx
import torch

from data.clips import read_audio
from data.kernels import kernels
from networks.encoder import load_encoder
from networks.reference import reference
from phones import ROOT

_RECORDING = "docs/samples/right.wav"
_STRIDE = 17  # a prime, so that every band and class is met


@torch.no_grad()
def write_fixtures(acoustic: Path, folder: Path = ROOT / "test/fixtures") -> None:
    onnx.save(reference((acoustic / "acoustic.bin").read_bytes()), folder / "acoustic-reference.onnx")
    features = torch.from_numpy(kernels().log_mel(read_audio(ROOT / _RECORDING)))
    outputs = {"features": features, **load_encoder(acoustic)(features[None])._asdict()}
    some = {name: [round(x, 5) for x in values.flatten()[::_STRIDE].tolist()] for name, values in outputs.items()}
    (folder / "parity.json").write_text(json.dumps({"recording": _RECORDING, "stride": _STRIDE, **some}) + "\n")
