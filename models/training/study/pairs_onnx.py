"""The practice model as an ONNX graph. docs/models.md has its inputs and outputs."""

import math

import numpy as np
import onnx
from onnx import numpy_helper, parser

from phones import PHONE_ID, SILENCE

from .pairs import LEVELS, YOON_PAIRS, PracticeModel

# Readers mostly say what the prompt asks, and a false accusation costs more than a missed accent.
TARGET_PRIOR_ODDS = 3

# svm = sum over support vectors s of alpha_s exp(-gamma |x - s|^2) + intercept, with alpha 0 for another pair's.
_GRAPH = """
<ir_version: 9, opset_import: ["": 20]>
practice (int32[N] targets, int32[N] substitutes, float[N] gop, float[N] contrast, float[N, 369] landmarks)
    => (float[N] svm, float[N] combined, float[N] targetProbability) {
  phones = Constant<value = int32 {39}>()
  across = Constant<value = int64[1] {1}>()
  first = Mul(targets, phones)
  pair = Add(first, substitutes)
  slot = Gather(slots, pair)

  centre = Gather(centres, slot)
  spread = Gather(spreads, slot)
  centred = Sub(landmarks, centre)
  x = Div(centred, spread)
  vectors = Cast<to = 1>(levels)
  cross = Gemm<transB = 1, alpha = -2.0>(x, vectors, squares)
  own = ReduceSumSquare(x, across)
  distances = Add(cross, own)
  gamma = Gather(minusGammas, slot)
  exponents = Mul(distances, gamma)
  kernel = Exp(exponents)
  alpha = Gather(alphas, slot)
  terms = Mul(kernel, alpha)
  total = ReduceSum<keepdims = 0>(terms, across)
  intercept = Gather(intercepts, slot)
  svm = Add(total, intercept)

  combination = Gather<axis = 1>(combinations, slot)
  gopWeight, svmWeight, bias = Split<num_outputs = 3>(combination)
  fromGop = Mul(gop, gopWeight)
  fromSvm = Mul(svm, svmWeight)
  combinedRow = Sum(fromGop, fromSvm, bias)
  combined = Squeeze(combinedRow, down)

  line = Gather<axis = 1>(lines, pair)
  a, b, c, d = Split<num_outputs = 4>(line)
  fromContrast = Mul(contrast, a)
  fromMachine = Mul(svm, b)
  fromCombined = Mul(combined, c)
  oddsRow = Sum(fromContrast, fromMachine, fromCombined, d)
  odds = Squeeze(oddsRow, down)
  targetProbability = Sigmoid(odds)
}
"""


def practice_graph(model: PracticeModel) -> bytes:
    """A pair without an SVM has the last slot, whose scores are 0."""
    slots, lines = np.full((SILENCE, SILENCE), len(YOON_PAIRS)), np.tile(model.general, (SILENCE, SILENCE, 1))
    for slot, (target, substitute) in enumerate(YOON_PAIRS):
        slots[PHONE_ID[target], PHONE_ID[substitute]] = slot
    for (target, substitute), line in model.lines.items():
        lines[PHONE_ID[target], PHONE_ID[substitute]] = line
    lines[..., -1] += math.log(TARGET_PRIOR_ODDS)

    machines = [svm.svc for svm in model.svms]
    levels = np.round(np.concatenate([svc.support_vectors_ for svc in machines]) * LEVELS)
    owners = np.repeat(range(len(machines)), [len(svc.support_) for svc in machines])
    floats = {
        "centres": [svm.centre for svm in [*model.svms, model.svms[0]]],
        "spreads": [svm.spread / LEVELS for svm in [*model.svms, model.svms[0]]],
        "squares": (levels**2).sum(1),
        "minusGammas": [[-svc.gamma / LEVELS**2] for svc in [*machines, machines[0]]],
        "alphas": np.concatenate([svc.dual_coef_[0] for svc in machines])
        * (owners == np.arange(len(machines) + 1)[:, None]),
        "intercepts": [*(svc.intercept_[0] for svc in machines), 0],
        "combinations": np.vstack([model.combination, np.zeros(3)]).T,
        "lines": lines.reshape(-1, 4).T,
    }
    constants = {name: np.asarray(values, dtype=np.float32) for name, values in floats.items()}
    integers = {"levels": levels.astype(np.int8), "slots": slots.flatten().astype(np.int32), "down": np.array([0])}
    graph = parser.parse_model(_GRAPH)
    graph.graph.initializer.extend(
        numpy_helper.from_array(values, name) for name, values in {**constants, **integers}.items()
    )
    onnx.checker.check_model(graph, full_check=True)
    return bytes(graph.SerializeToString())
