"""PyTorch modules to ONNX graphs."""

import io
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn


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


def save_folded(model: onnx.ModelProto, path: Path) -> None:
    """With all that is constant worked out. The engine skips that step, since it would slow a first request."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(path)
    onnxruntime.InferenceSession(model.SerializeToString(), options, disabled_optimizers=["MatMulAddFusion"])


def shrink(model: onnx.ModelProto) -> onnx.ModelProto:
    """Stores large float weights as int8, with a scale a row. The runtime restores them as it loads."""
    for weights in list(model.graph.initializer):
        values, name = numpy_helper.to_array(weights), weights.name
        if values.dtype == np.float32 and values.size > 4000:
            rows = (1, 2) if values.ndim == 3 and len(values) > 2 else -1
            scales = np.abs(values).max(axis=rows, keepdims=True) / 127 + np.float32(1e-12)
            weights.CopyFrom(numpy_helper.from_array(np.round(values / scales).astype(np.int8), f"{name}.small"))
            model.graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
            cast = helper.make_node("Cast", [f"{name}.small"], [f"{name}.float"], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, helper.make_node("Mul", [f"{name}.float", f"{name}.scales"], [name]))
            model.graph.node.insert(0, cast)
    return model
