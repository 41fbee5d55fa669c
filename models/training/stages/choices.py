"""Fits the manifest's `choices` section on development speakers. engine/search/choice.ts has its formulas.

Alone, it rewrites a folder's manifest. From models/training: python -m stages.choices CORPORA MODELS
"""

import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from assets import read_assets, write_assets
from phones import ROOT
from work import Work

_TRIALS = 300  # of each kind, in a fit of size 1
_FEWEST_ROWS = 50
# Refusing a right answer is worse than picking a choice for a wrong one, which the verdicts then show.
_REFUSAL_COST = 3

Row = dict[str, Any]


def fit_probabilities(rows: list[Row]) -> dict[str, float]:
    """The scale and the power that give the choices that were said the greatest likelihood."""
    most = max(len(row["deficits"]) for row in rows)
    deficits = np.array([row["deficits"] + [np.inf] * (most - len(row["deficits"])) for row in rows])
    said = np.array([row["said"] for row in rows])

    def loss(settings: NDArray[np.float64]) -> float:
        scale, power = settings
        return -float(log_softmax(-scale * deficits**power, axis=1)[np.arange(len(rows)), said].mean())

    scale, power = minimize(loss, np.array([1, 0.5]), bounds=[(0.01, 10), (0.1, 1)]).x
    return {"scale": round(scale, 3), "power": round(power, 3)}


def fit_refusal(rows: list[Row]) -> dict[str, Any]:
    names = list(rows[0]["features"])
    features = [[row["features"][name] for name in names] for row in rows]
    model = LogisticRegression(C=10, max_iter=1000).fit(features, [row["said"] is not None for row in rows])
    bias = model.intercept_[0] + math.log(_REFUSAL_COST)
    return {"bias": round(bias, 3), "weights": dict(zip(names, model.coef_[0].round(3), strict=True))}


def fit_choices(corpora: Path, models: Path, size: float) -> dict[str, Any]:
    script = Path(__file__).with_name("gather-choices.ts")
    command = [ROOT / "node_modules/.bin/node", script, corpora, models, math.ceil(size * _TRIALS)]
    rows = json.loads(subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout)
    true = [row for row in rows if row["said"] is not None]
    if min(len(true), len(rows) - len(true)) < _FEWEST_ROWS:
        print("There are too few trials to fit `choices`. Its probabilities are not calibrated.")
        weights = dict.fromkeys(read_assets(models)[1]["choices"]["weights"], 0)
        return {"scale": 1, "power": 0.5, "bias": 0, "weights": weights}
    return fit_probabilities(true) | fit_refusal(rows)


def choices_section(work: Work, corpora: Path, models: Path, size: float) -> dict[str, Any]:
    """`models` has the acoustic model and the `search` section to fit it for."""
    files, settings = read_assets(models)
    folder = work.stage(
        "choices",
        [files["acoustic"], files["lexicon"], settings["search"], size],
        lambda out: (out / "choices.json").write_text(json.dumps(fit_choices(corpora, models, size))),
    )
    return {"choices": json.loads((folder / "choices.json").read_text())}


if __name__ == "__main__":
    corpora, models = map(Path, sys.argv[1:])
    files, settings = read_assets(models)
    write_assets(models, files, settings | {"choices": fit_choices(corpora, models, 1)})
