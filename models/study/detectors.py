"""Yang's (2015) detectors: one classifier for each phone, over some of the features, with one way of balancing."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from imblearn.over_sampling import SMOTE, RandomOverSampler
from imblearn.pipeline import Pipeline
from numpy.typing import NDArray
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, StratifiedKFold
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC, LinearSVC
from sklearn.tree import DecisionTreeClassifier

from marks import Flags

FOLDS = 10
SMOTE_NEIGHBOURS = 6  # as in the thesis's figure 4.2
GROUPS = {
    "ac": ["amRaw", "amDur", "csRaw", "csDur", "logcsRaw", "logcsDur"],
    "ling": ["stressed", "onset", "wordInitial", "full"],
    "wi": ["text"],
    "triphone": ["before", "after"],
    "place": ["first", "last", "wordPhones", "wordSyllables"],
    "landmarks": [f"landmark{index}" for index in range(369)],
}
_CATEGORIES = {"text", "before", "after"}
FAMILIES: dict[str, Callable[[], Any]] = {
    "LinearSVC": lambda: LinearSVC(dual=False),
    "logistic regression": lambda: LogisticRegression(solver="liblinear"),
    "RBF SVC": SVC,
    "decision tree": lambda: DecisionTreeClassifier(random_state=0),
    "random forest": lambda: RandomForestClassifier(50, random_state=0),
    "gradient boosting": lambda: GradientBoostingClassifier(n_estimators=50, learning_rate=0.2, random_state=0),
}
WEIGHTABLE = ["LinearSVC", "logistic regression", "RBF SVC"]


class Detector(NamedTuple):
    features: str  # groups or single columns, joined by "+"
    balancing: str = "weights"  # or "none", or "SMOTE"
    family: str = "LinearSVC"

    def columns(self) -> list[str]:
        return [column for part in self.features.split("+") for column in GROUPS.get(part, [part])]


def f1(truth: Any, flags: Any) -> float:
    """Of the error class; 0 where there are neither errors nor flags."""
    truth, flags = np.asarray(truth, dtype=bool), np.asarray(flags, dtype=bool)
    return float(2 * (truth & flags).sum() / max(truth.sum() + flags.sum(), 1))


def encoder(columns: list[str]) -> Any:
    """A word that training never met has zeros in every column."""
    words = OneHotEncoder(handle_unknown="ignore"), [column for column in columns if column in _CATEGORIES]
    numbers = StandardScaler(), [column for column in columns if column not in _CATEGORIES]
    return ColumnTransformer([("words", *words), ("numbers", *numbers)])


def fit(detector: Detector, rows: pd.DataFrame) -> Any:
    """The scaler, the vocabulary and SMOTE are steps of the pipeline, so they meet these rows and no others."""
    classifier, fewest = FAMILIES[detector.family](), int(rows.wrong.value_counts().min())
    steps = [("encode", encoder(detector.columns()))]
    if detector.balancing == "weights":
        classifier.set_params(class_weight="balanced")
    if detector.balancing == "SMOTE":
        neighbours = min(SMOTE_NEIGHBOURS, fewest - 1)
        steps.append(
            (
                "balance",
                SMOTE(k_neighbors=neighbours, random_state=0) if neighbours else RandomOverSampler(random_state=0),
            )
        )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return Pipeline([*steps, ("classify", classifier)]).fit(rows[detector.columns()], rows.wrong)


def flag(detector: Detector, training: pd.DataFrame, rows: pd.DataFrame) -> Flags:
    """With one class alone to learn from, it flags nothing."""
    if training.wrong.nunique() < 2 or rows.empty:
        return np.zeros(len(rows), dtype=bool)
    return np.asarray(fit(detector, training).predict(rows[detector.columns()]), dtype=bool)


def folds(rows: pd.DataFrame, count: int, by_speaker: bool = False) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    most = min(count, rows.speaker.nunique() if by_speaker else rows.wrong.value_counts().max())
    if most < 2:
        return
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a phone may have fewer errors than folds
        splitter = GroupKFold(most) if by_speaker else StratifiedKFold(most, shuffle=True, random_state=0)
        splits = list(splitter.split(rows, rows.wrong, rows.speaker if by_speaker else None))
    yield from splits


def cross_validate(detector: Detector, rows: pd.DataFrame, by_speaker: bool = False) -> Flags:
    """Each row's flag, from the fold that did not train on it."""
    flags = np.zeros(len(rows), dtype=bool)
    for training, held in folds(rows, FOLDS, by_speaker):
        flags[held] = flag(detector, rows.iloc[training], rows.iloc[held])
    return flags
