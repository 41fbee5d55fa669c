"""PyTorch modules to ONNX graphs."""

import io
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from bridge import EVIDENCE
from encoder import Encoder
from fit_classifier import OUTPUTS, Classifier
from fit_speller import Speller
from kernels import BANDS

_LONGEST_WINDOW = 320  # WINDOW_FRAMES in functions/align/hearing.ts


def to_onnx(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], axis: int = 0) -> onnx.ModelProto:
    """`axis` of every input may have any length."""
    out = io.BytesIO()
    axes = {name: {axis: "length"} for name in inputs}
    torch.onnx.export(
        module.eval(),
        tuple(inputs.values()),
        out,  # type: ignore[arg-type]
        input_names=list(inputs),
        output_names=outputs,
        dynamic_axes=axes,
        opset_version=20,
        dynamo=False,
    )
    model = onnx.load_from_string(out.getvalue())
    for output in model.graph.output:
        for index, dimension in enumerate(output.type.tensor_type.shape.dim):
            dimension.dim_param = f"{output.name}{index}"
    return model


def shrink(model: onnx.ModelProto, dtype: type) -> onnx.ModelProto:
    """Stores large float weights as int8 or float16, with a scale a row. The runtime restores them as it loads."""
    for weights in list(model.graph.initializer):
        values, name = numpy_helper.to_array(weights), weights.name
        if values.dtype == np.float32 and values.size > 4000:
            rows = (1, 2) if values.ndim == 3 and len(values) > 2 else -1
            scales = np.abs(values).max(axis=rows, keepdims=True) / 127 + np.float32(1e-12)
            small = np.round(values / scales) if dtype is np.int8 else values / scales
            weights.CopyFrom(numpy_helper.from_array(small.astype(dtype), f"{name}.small"))
            model.graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
            cast = helper.make_node("Cast", [f"{name}.small"], [f"{name}.float"], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, helper.make_node("Mul", [f"{name}.float", f"{name}.scales"], [name]))
            model.graph.node.insert(0, cast)
    return model


class _Pointwise(nn.Module):
    """A linear layer as a 1x1 convolution, which onnxruntime-web multiplies in int8 at twice the speed."""

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        self.weight, self.bias = nn.Parameter(linear.weight[..., None]), linear.bias

    def forward(self, x: Tensor) -> Tensor:
        return torch.conv1d(x.transpose(1, 2), self.weight, self.bias).transpose(1, 2)


def _quantise_convolutions(model: onnx.ModelProto) -> None:
    """Weights to 8 bits with a scale for each output channel; activations to 8 bits as they come."""
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    nodes, quantised = [], set()

    def constant(name: str, values: np.ndarray) -> str:
        model.graph.initializer.append(numpy_helper.from_array(values, name))
        return name

    zero = constant("weight_zero", np.array(128, dtype=np.uint8))
    for node in model.graph.node:
        # The first layer reads the features, whose quiet detail 8 bits would lose, and is small.
        if node.op_type != "Conv" or node.input[0] == "features":
            nodes.append(node)
            continue
        (x, name, *bias), y = node.input, node.output[0]
        values = numpy_helper.to_array(weights[name])
        scales = np.abs(values).max(axis=(1, 2), keepdims=True) / 127
        weights[name].CopyFrom(numpy_helper.from_array((np.round(values / scales) + 128).astype(np.uint8), name))
        if x not in quantised:
            quantised.add(x)
            nodes.append(helper.make_node("DynamicQuantizeLinear", [x], [f"{x}.q", f"{x}.scale", f"{x}.zero"]))
        product = helper.make_node("ConvInteger", [f"{x}.q", name, f"{x}.zero", zero], [f"{y}.int"])
        product.attribute.extend(node.attribute)
        nodes += [
            product,
            helper.make_node("Cast", [f"{y}.int"], [f"{y}.float"], to=onnx.TensorProto.FLOAT),
            helper.make_node("Mul", [f"{x}.scale", constant(f"{name}.scales", scales[:, 0])], [f"{y}.scale"]),
            helper.make_node("Mul", [f"{y}.float", f"{y}.scale"], [f"{y}.scaled" if bias else y]),
        ]
        if bias:
            column = constant(f"{name}.bias", numpy_helper.to_array(weights[bias[0]])[:, None])
            model.graph.initializer.remove(weights[bias[0]])
            nodes.append(helper.make_node("Add", [f"{y}.scaled", column], [y]))
    del model.graph.node[:]
    model.graph.node.extend(nodes)


def export_acoustic(trained: Encoder, path: Path) -> None:
    encoder = Encoder()
    encoder.load_state_dict(trained.state_dict())
    encoder.positions = encoder.positions[:_LONGEST_WINDOW].clone()
    for layer in encoder.layers:
        for name, child in layer.named_children():
            if isinstance(child, nn.Linear):
                setattr(layer, name, _Pointwise(child))
    model = to_onnx(encoder, {"features": torch.zeros(1, BANDS, 200)}, ["posteriors", "stress", "embeddings"], axis=2)
    _quantise_convolutions(model)
    onnx.save(shrink(model, np.float16), path)


class _OneWord(nn.Module):
    def __init__(self, speller: Speller) -> None:
        super().__init__()
        self.speller = speller

    def forward(self, letters: Tensor) -> Tensor:
        logits: Tensor = self.speller(letters[:, None])
        return logits[:, 0]


def export_speller(speller: Speller, path: Path) -> None:
    model = to_onnx(_OneWord(speller), {"letters": torch.zeros(5, dtype=torch.int32)}, ["logits"])
    onnx.save(shrink(model, np.int8), path)


def export_classifier(classifier: Classifier, sample: list[Tensor], path: Path) -> None:
    onnx.save(shrink(to_onnx(classifier, dict(zip(EVIDENCE, sample, strict=True)), OUTPUTS), np.int8), path)
