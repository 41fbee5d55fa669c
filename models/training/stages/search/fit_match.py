"""Fits the network of engine/search/match.ts. It reads rows as JSON, and prints the model and the margins.

    margin = bias + sum over units of weight * tanh(unit's bias + inputs . features)

The loss is logistic. Bounds on the weights' signs keep the margin monotone in the features that have a better end, so
that no input unlike the trials is accepted for fitting its prompt worse.
"""

import json
import sys
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, minimize
from scipy.special import expit
from sklearn.model_selection import GroupKFold

UNITS = 12
# Fits from different starts differ by more than their mean does, and the mean is a network of the same form.
STARTS = 2
WEIGHT_DECAY = 6.0
FOLDS = 5
# Refusing a reader is worse than giving a low score to another text.
REFUSAL_COST = 1.5
# engine/search/margin.ts relies on this for the forced alignment's two.
_FITS = ("gain", "totalGain", "forcedGain", "overReversed", "fit", "phonesHeard")
RISING = (*_FITS, "completeness", "speechRead", "speechReadWithin", "plainness")
FALLING = ("swapped",)

Floats = NDArray[np.float64]


class Trials(NamedTuple):
    features: Floats
    labels: Floats  # 1 or -1
    weights: Floats


class Network(NamedTuple):
    inputs: Floats  # [features, units]
    biases: Floats
    weights: Floats
    bias: float

    def margins(self, features: Floats) -> Floats:
        return np.asarray(np.tanh(features @ self.inputs + self.biases) @ self.weights + self.bias)


def _flat(network: Network) -> Floats:
    return np.concatenate([np.ravel(part) for part in network])


def _network(flat: Floats) -> Network:
    inputs, biases, weights, bias = np.split(flat, [-2 * UNITS - 1, -UNITS - 1, -1])
    return Network(inputs.reshape(-1, UNITS), biases, weights, bias[0])


def _fit_once(trials: Trials, signs: Floats, seed: int) -> Network:
    """Signs are those that each feature's weights must have, or 0."""
    features, labels, weights = trials

    def loss_and_gradient(flat: Floats) -> tuple[float, Floats]:
        network = _network(flat)
        hidden = np.tanh(features @ network.inputs + network.biases)
        wrongness = -labels * (hidden @ network.weights + network.bias)
        by_margin = -weights * labels * expit(wrongness)
        by_unit = np.outer(by_margin, network.weights) * (1 - hidden**2)
        gradient = Network(features.T @ by_unit, by_unit.sum(axis=0), hidden.T @ by_margin, by_margin.sum())
        decayed = _flat(network._replace(biases=np.zeros(UNITS), bias=0))
        loss = weights @ np.logaddexp(0, wrongness) + WEIGHT_DECAY / 2 * decayed @ decayed
        return float(loss), _flat(gradient) + WEIGHT_DECAY * decayed

    random = np.random.default_rng(seed)
    sign = np.outer(signs, np.ones(UNITS))
    inputs = random.normal(0, 0.3, sign.shape)
    start = Network(np.where(sign, sign * abs(inputs) / 2, inputs), random.normal(0, 0.5, UNITS), np.ones(UNITS), 0)
    required = _flat(Network(sign, np.zeros(UNITS), np.ones(UNITS), 0))
    bounds = Bounds(np.where(required > 0, 0, -np.inf), np.where(required < 0, 0, np.inf))
    return _network(minimize(loss_and_gradient, _flat(start), jac=True, bounds=bounds, options={"maxiter": 200}).x)


def _fit(trials: Trials, signs: Floats) -> Network:
    fits = [_fit_once(trials, signs, seed) for seed in range(STARTS)]
    inputs, biases, outputs, bias = (np.hstack(parts) for parts in zip(*fits, strict=True))
    return Network(inputs, biases, outputs / STARTS, bias.mean())


def _as_manifest(network: Network, names: list[str], mean: Floats, scale: Floats) -> dict[str, Any]:
    """The network on features that are not standardised."""
    inputs = network.inputs.T / scale
    units = [
        {"weight": round(weight, 3), "bias": round(bias, 3), "inputs": dict(zip(names, row.round(3), strict=True))}
        for weight, bias, row in zip(network.weights, network.biases - inputs @ mean, inputs, strict=True)
    ]
    return {"bias": round(network.bias, 3), "units": units}


def main() -> None:
    rows = json.load(sys.stdin)
    names = list(rows[0]["features"])
    raw = np.array([[row["features"][name] for name in names] for row in rows], dtype=np.float64)
    mean = raw.mean(axis=0)
    scale = raw.std(axis=0) + 1e-3
    features = (raw - mean) / scale
    labels = np.array([1.0 if row["isPrompt"] else -1.0 for row in rows])
    weights = np.array([row["weight"] for row in rows]) * np.where(labels > 0, REFUSAL_COST, 1)
    signs = np.array([(name in RISING) - (name in FALLING) for name in names], dtype=np.float64)
    trials = Trials(features, labels, weights)
    speakers = [row["speaker"] for row in rows]
    margins = np.zeros(len(rows))
    folds = min(FOLDS, len(set(speakers)))
    for fitted, held in GroupKFold(folds).split(features, groups=speakers) if folds > 1 else []:
        margins[held] = _fit(Trials(*(column[fitted] for column in trials)), signs).margins(features[held])
    model = _as_manifest(_fit(trials, signs), names, mean, scale)
    json.dump({"model": model, "margins": margins.tolist()}, sys.stdout)


if __name__ == "__main__":
    main()
