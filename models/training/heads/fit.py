"""A head for each phone, fitted on a user's raters: logistic regression over the phone's features and the two opinions
of the classifier that it starts from. docs/training.md has the method."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.model_selection import GroupKFold

from marks import Evidence, Floats
from phones import PHONE_ID

FEWEST_ERRORS = 20
FOLDS = 4
ROUNDS = 4
EDGE = 1e-5
# The penalty on a weight is that much lighter for the two opinions than for the features.
OPINION_SCALE = 10
C = 0.003


@dataclass
class Heads:
    """log odds = inputs . weights[phone] + biases[phone]."""

    weights: Floats
    biases: Floats
    threshold: float
    own: list[str]  # the phones that have a head of their own


def inputs_of(evidence: Evidence) -> Floats:
    """As graph.py computes them. The opinions are that an examiner would mark the phone, and that it was said."""
    phones = evidence.phones
    as_asked = evidence.array("said")[np.arange(len(phones)), phones.phone.map(PHONE_ID)]
    opinions = np.column_stack([phones.errorProbability, as_asked]).astype(float)
    return np.column_stack([logit(opinions.clip(EDGE, 1 - EDGE)), np.arcsinh(evidence.array("features"))])


def _line(x: Floats, wrong: Floats) -> Floats:
    """Weights, then a bias. `wrong` is each row's share of an error. The classes are not balanced: in the study, both
    weights and SMOTE did worse than that."""
    centre, spread = x.mean(0), x.std(0) + 1e-3
    spread[:2] /= OPINION_SCALE
    shares = np.concatenate([wrong, 1 - wrong]) + 1e-9
    rows, labels = np.tile((x - centre) / spread, (2, 1)), np.repeat([True, False], len(x))
    kept = shares > 1e-3
    kept[[0, len(x)]] = True
    line = LogisticRegression(C=C, max_iter=300).fit(rows[kept], labels[kept], shares[kept])
    weights = line.coef_[0] / spread
    return np.append(weights, line.intercept_[0] - weights @ centre)


def _fit_phone(x: Floats, wrong: Floats, speakers: pd.Series) -> tuple[Floats, Floats]:
    """The line, and each row's log odds from a line that never met its speaker."""
    odds = np.zeros(len(x))
    for training, held in GroupKFold(min(FOLDS, speakers.nunique())).split(x, groups=speakers):
        line = _line(x[training], wrong[training])
        odds[held] = x[held] @ line[:-1] + line[-1]
    return _line(x, wrong), odds


def blame(evidence: Evidence, probability: Floats) -> Floats:
    """Where only words are marked: the chance that a phone is wrong, given that some phone of its word is or none."""
    word = evidence.phones.word.to_numpy()
    probability = probability.clip(1e-3, 1 - 1e-3)
    some = 1 - pd.Series(1 - probability).groupby(word).transform("prod").to_numpy()
    return np.asarray(evidence.words.wrong.to_numpy()[word] * probability / some)


def _first_guess(evidence: Evidence) -> Floats:
    """The earlier classifier's opinion, and how far beyond the usual the raters mark words that have this phone."""
    marked = pd.Series(evidence.words.wrong.to_numpy()[evidence.phones.word])
    excess = (marked.groupby(evidence.phones.phone).transform("mean") - marked.mean()).clip(lower=0)
    return np.asarray(evidence.phones.errorProbability + excess**2, dtype=float)


def _best_cut(evidence: Evidence, odds: Floats) -> float:
    worst = pd.Series(odds).groupby(evidence.phones.word.to_numpy()).max()
    precision, recall, cuts = precision_recall_curve(evidence.words.wrong[worst.index], worst)
    return float(cuts[np.argmax((precision * recall / (precision + recall + 1e-9))[:-1])])


def fit_heads(evidence: Evidence, earlier_threshold: float) -> Heads:
    phones, x = evidence.phones, inputs_of(evidence)
    by_words = "wrong" not in phones
    wrong = blame(evidence, _first_guess(evidence)) if by_words else phones.wrong.to_numpy(float)
    for _ in range(ROUNDS if by_words else 1):
        own = {
            phone: rows
            for phone, rows in phones.groupby("phone").indices.items()
            if wrong[rows].sum() >= FEWEST_ERRORS and phones.speaker[rows].nunique() > 1
        }
        fitted = [_fit_phone(x[rows], wrong[rows], phones.speaker[rows]) for rows in own.values()]
        odds = x[:, 0].copy()
        for rows, (_, held) in zip(own.values(), fitted, strict=True):
            odds[rows] = held
        if by_words:
            wrong = blame(evidence, expit(odds))

    # One threshold serves all phones, so the earlier heads are moved along with it, and their verdicts stay.
    has_own = phones.phone.isin(list(own)).to_numpy()
    earlier = logit(earlier_threshold)
    cut = _best_cut(evidence, np.where(has_own, odds, np.where(odds >= earlier, 99, -99))) if own else earlier
    cut = float(np.clip(cut, logit(0.02), logit(0.98)))
    table = np.zeros((len(PHONE_ID), x.shape[1] + 1))
    table[:, 0], table[:, -1] = 1, cut - earlier
    for phone, (line, _) in zip(own, fitted, strict=True):
        table[PHONE_ID[phone]] = line
    return Heads(table[:, :-1], table[:, -1], float(expit(cut)), list(own))
