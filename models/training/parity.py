"""Writes what PyTorch makes of one sample. test/models/models.test.ts holds the Worker to it."""

import json
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from bridge import Bridge, request
from corpora import parse_phones, read_audio
from edits import UNKNOWN, Prompt, Target
from encoder import Encoder
from fit_classifier import OUTPUTS, Classifier
from kernels import Kernels
from phones import ROOT

_RECORDING = "docs/samples/rittle.wav"
_TEXT = "i think the little boat will sail across the water before dark"
_STRIDE = 97  # a prime, so that every band and class is met


def _rounded(values: Tensor, stride: int = _STRIDE) -> list[float]:
    return [round(value, 5) for value in values.flatten()[::stride].tolist()]


@torch.no_grad()
def write_parity(
    encoder: Encoder, classifier: Classifier, acoustic: Path, dictionary: dict[str, list[list[str]]]
) -> None:
    samples = read_audio(ROOT / _RECORDING)
    features = torch.from_numpy(np.array(Kernels().log_mel(samples)))
    posteriors, _, embeddings = encoder(features[None])
    prompt = Prompt(texts=_TEXT.split())
    for text in prompt.texts:
        sounds = zip(*parse_phones(dictionary[text][0]), strict=True)
        prompt.words.append([Target(phone, stress, UNKNOWN, UNKNOWN) for phone, stress in sounds])
    ratings = classifier(*map(torch.from_numpy, Bridge(acoustic).align(samples, [prompt])[0].evidence))
    fixture = {
        "recording": _RECORDING,
        **request(prompt),
        "stride": _STRIDE,
        "features": _rounded(features),
        "posteriors": _rounded(posteriors),
        "embeddings": _rounded(embeddings),
        "ratings": {name: _rounded(values, 1) for name, values in zip(OUTPUTS, ratings, strict=True)},
    }
    (ROOT / "test/fixtures/parity.json").write_text(json.dumps(fixture) + "\n")
