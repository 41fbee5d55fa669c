"""The encoder of release 0.3.0 as pretrained weights. It is whisper-tiny, pruned and fitted on the training speakers of
speechocean762 and LibriSpeech, and it stands for more hours of fitting than two cores can repeat."""

import subprocess
from pathlib import Path

import torch

from networks.encoder import OUTPUTS, Encoder
from networks.read_acoustic import read_weights, views_of
from phones import CLASSES, ROOT
from stages.loop import save_weights

# The file's name in git, which is a hash of its bytes.
RELEASED = "72f49c55f074789d863ecdeb3ad33b31787b6300"
_HEADER_BYTES, _OUTPUTS = 8, 137


def write_released(out: Path) -> None:
    """It had one head for phones, which both of ours start from, and then one for stress."""
    file = subprocess.check_output(["git", "cat-file", "blob", RELEASED], cwd=ROOT)
    weights, encoder = read_weights(views_of(file), _HEADER_BYTES, _OUTPUTS), Encoder()
    for name in ("head.weight", "head.bias"):
        weights[name] = torch.cat([weights[name][:CLASSES], weights[name]])[:OUTPUTS]
    encoder.load_state_dict({name: weights[name] for name in encoder.state_dict()})
    save_weights(encoder, out)
