"""The ONNX reference that a test holds the acoustic model's kernels to.

It is PyTorch's own graph of the model, in float, and holds no weights: it takes the file that ships as an input, and
undoes the layout of export_acoustic.py."""

import onnx
import torch
from torch import Tensor, nn

from data.kernels import BANDS
from networks.encoder import OUTPUTS, Encoder, Encoding
from networks.export_acoustic import HEADER
from networks.export_onnx import to_onnx
from networks.read_acoustic import read_weights, views_of


class _Reference(nn.Module):
    def forward(self, features: Tensor, int8: Tensor, int16: Tensor, float32: Tensor) -> tuple[Tensor, ...]:
        with torch.device("meta"):
            encoder = Encoder().eval()
        weights = read_weights({"int8": int8, "int16": int16, "float32": float32}, len(HEADER), OUTPUTS)
        for name, values in weights.items():
            owner, _, attribute = name.rpartition(".")
            delattr(encoder.get_submodule(owner), attribute)
            setattr(encoder.get_submodule(owner), attribute, values)
        return tuple(encoder(features.reshape(1, BANDS, -1)))


def reference(acoustic: bytes) -> onnx.ModelProto:
    inputs = {"features": torch.zeros(BANDS * 100), **views_of(acoustic)}
    model = to_onnx(_Reference(), inputs, list(Encoding._fields))
    for node in model.graph.node:
        node.name = node.doc_string = ""
    return model
