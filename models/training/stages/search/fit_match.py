"""Fits the network of engine/search/match.ts. It reads match.ts's rows as JSON, and prints the model and the margins."""

import json
import sys
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GroupKFold
from sklearn.neural_network import MLPClassifier

UNITS = 6
WEIGHT_DECAY = 1.0
FOLDS = 5
# Refusing a reader is worse than giving a low score to another text.
REFUSAL_COST = 1.5

Floats = NDArray[np.float64]


def _fit(features: Floats, is_prompt: NDArray[np.bool_], weights: Floats) -> MLPClassifier:
    network = MLPClassifier((UNITS,), "tanh", solver="lbfgs", alpha=WEIGHT_DECAY, max_iter=300, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return network.fit(features, is_prompt, sample_weight=weights)


def _log_odds(network: MLPClassifier, features: Floats) -> Floats:
    logs = np.log(network.predict_proba(features).clip(1e-12))
    return np.asarray(logs[:, 1] - logs[:, 0])


def _as_manifest(network: MLPClassifier, names: list[str], mean: Floats, scale: Floats) -> dict[str, Any]:
    """The network on features that are not standardised."""
    inputs = network.coefs_[0].T / scale
    biases = network.intercepts_[0] - inputs @ mean
    units = [
        {"weight": round(weight, 3), "bias": round(bias, 3), "inputs": dict(zip(names, row.round(3), strict=True))}
        for weight, bias, row in zip(network.coefs_[1][:, 0], biases, inputs, strict=True)
    ]
    return {"bias": round(network.intercepts_[1][0], 3), "units": units}


def main() -> None:
    rows = json.load(sys.stdin)
    names = list(rows[0]["features"])
    raw = np.array([[row["features"][name] for name in names] for row in rows], dtype=np.float64)
    mean = raw.mean(axis=0)
    scale = raw.std(axis=0) + 1e-3
    features = (raw - mean) / scale
    is_prompt = np.array([row["isPrompt"] for row in rows])
    weights = np.array([row["weight"] for row in rows]) * np.where(is_prompt, REFUSAL_COST, 1)
    margins = np.zeros(len(rows))
    for fitted, held in GroupKFold(FOLDS).split(features, groups=[row["speaker"] for row in rows]):
        margins[held] = _log_odds(_fit(features[fitted], is_prompt[fitted], weights[fitted]), features[held])
    model = _as_manifest(_fit(features, is_prompt, weights), names, mean, scale)
    json.dump({"model": model, "margins": margins.tolist()}, sys.stdout)


if __name__ == "__main__":
    main()
