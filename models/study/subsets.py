"""Yang's search, for one phone, of all 2,047 subsets of the eleven features, with weighted LinearSVC."""

import warnings
from itertools import combinations

import numpy as np
import pandas as pd
import sklearn
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from .detectors import FAMILIES, Detector, encoder, f1, folds

# Ten folds of every row would take hours. All rows are still held out and judged once.
FOLDS = 3
MOST_RIGHT_ROWS = 400  # in a training fold; all its errors are kept
FEATURES = Detector("ac+ling+wi").columns()
SUBSETS = [subset for size in range(1, len(FEATURES) + 1) for subset in combinations(FEATURES, size)]


def best_subset(rows: pd.DataFrame) -> str:
    """Of equals, the smallest, and then the first in the thesis's order of features."""
    flags = np.zeros((len(SUBSETS), len(rows)), dtype=bool)
    for indices, held in folds(rows, FOLDS):
        shuffled = rows.iloc[indices].sample(frac=1, random_state=0)
        training = pd.concat([shuffled[shuffled.wrong], shuffled[~shuffled.wrong].head(MOST_RIGHT_ROWS)])
        if training.wrong.nunique() < 2:
            continue
        fitted = encoder(FEATURES).fit(training)
        x, unseen = (sparse.csc_array(fitted.transform(part)) for part in (training, rows.iloc[held]))
        names = [
            name.removeprefix("numbers__") if name.startswith("numbers") else "text"
            for name in fitted.get_feature_names_out()
        ]
        wrong = training.wrong.to_numpy()
        weights = {label: len(wrong) / (2 * (wrong == label).sum()) for label in (False, True)}
        with (
            sklearn.config_context(assume_finite=True, skip_parameter_validation=True),
            warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
        ):
            for index, subset in enumerate(SUBSETS):
                columns = np.flatnonzero(np.isin(names, subset))
                line = FAMILIES["LinearSVC"]().set_params(class_weight=weights).fit(x[:, columns], wrong)
                flags[index, held] = unseen[:, columns] @ line.coef_[0] + line.intercept_[0] > 0
    return "+".join(SUBSETS[int(np.argmax([f1(rows.wrong, own) for own in flags]))])
