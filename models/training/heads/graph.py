"""Puts a user's heads on top of a classifier's ONNX graph. Its other outputs stay as they are."""

import numpy as np
import onnx
from onnx import numpy_helper, parser

from .fit import EDGE, Heads

_NODES = """
heads () => () {
  marked = Unsqueeze(earlier, across)
  asked = Unsqueeze(phones, across)
  asAsked = GatherElements<axis = 1>(said, asked)
  opinions = Concat<axis = 1>(marked, asAsked)
  clipped = Clip(opinions, least, most)
  rest = Sub(one, clipped)
  ratio = Div(clipped, rest)
  odds = Log(ratio)
  squashed = Asinh(features)
  inputs = Concat<axis = 1>(odds, squashed)
  own = Gather(weights, phones)
  terms = Mul(inputs, own)
  total = ReduceSum<keepdims = 0>(terms, across)
  bias = Gather(biases, phones)
  sum = Add(total, bias)
  errorProbability = Sigmoid(sum)
}
"""
_CONTRACT = {"phones", "features", "said", "errorProbability"}


def with_heads(classifier: bytes, heads: Heads) -> bytes:
    model = onnx.load_from_string(classifier)
    graph, prefix = model.graph, f"heads{len(model.graph.node)}/"
    for node in graph.node:
        for names in (node.input, node.output):
            names[:] = [prefix + "earlier" if name == "errorProbability" else name for name in names]
    for node in parser.parse_graph(_NODES).node:
        for names in (node.input, node.output):
            names[:] = [name if name in _CONTRACT else prefix + name for name in names]
        graph.node.append(node)
    floats = {"least": EDGE, "most": 1 - EDGE, "one": 1, "weights": heads.weights, "biases": heads.biases}
    constants = {name: np.asarray(value, dtype=np.float32) for name, value in floats.items()}
    graph.initializer.extend(
        numpy_helper.from_array(value, prefix + name) for name, value in {**constants, "across": np.array([1])}.items()
    )
    return bytes(model.SerializeToString())
