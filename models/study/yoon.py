"""Yoon's (2010) landmark SVMs, and their combination with GOP.

Every score here is higher for the target, the phone that was asked for, than for its substitute."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC, LinearSVC

from marks import Evidence, Floats
from phones import PHONE_ID, SILENCE

Pair = tuple[str, str]
YOON_PAIRS: list[Pair] = [("AE", "EH"), ("IH", "IY"), ("L", "R"), ("TH", "S"), ("V", "B"), ("DH", "D")]
MOST_EXAMPLES = 600  # of each class, for one SVM


def asked_for(evidence: Evidence, pair: Pair, said: str) -> pd.DataFrame:
    """The tokens of `said`, as if the prompt had asked for the target there. Their boundaries stay as they are."""
    own = evidence.where((evidence.phones.phone == said) & (evidence.phones.accepted == 0))
    means = own.array("posteriors")
    target, substitute = (means[:, PHONE_ID[phone]] for phone in pair)
    kept = own.phones.filter(["speaker", "wrong", "rating", "errorProbability"])
    # GOP (Witt and Young 2000): the mean log posterior of the target, less that of the best phone.
    return kept.assign(
        gop=target - means[:, :SILENCE].max(1), contrast=target - substitute, landmarks=list(own.array("landmarks"))
    )


def made_up_errors(evidence: Evidence, pair: Pair) -> pd.DataFrame:
    """Targets that were said well, and as errors the substitutes that were."""
    rows = pd.concat(
        [asked_for(evidence, pair, said).assign(wrong=said != pair[0]) for said in pair], ignore_index=True
    )
    return rows[rows.rating == 2] if "rating" in rows else rows


def balanced(wrong: Any) -> Floats:
    """Weights that give what drawing equal numbers of each class would, without the chance."""
    wrong = np.asarray(wrong, dtype=bool)
    return np.asarray(np.where(wrong, 1 / wrong.mean(), 1 / (1 - wrong.mean())) / 2)


class LandmarkSvm:
    def __init__(self, training: pd.DataFrame, development: pd.DataFrame) -> None:
        count = min(MOST_EXAMPLES, training.wrong.value_counts().min())
        rows = training.groupby("wrong").sample(count, random_state=0)
        values = np.stack(rows.landmarks)
        self.centre, self.spread = values.mean(0), values.std(0) + 1e-6
        x = self._scaled(rows)
        size = (values.std(0) > 0).sum()
        fitted = [SVC(C=c, gamma=gamma / size).fit(x, ~rows.wrong) for c in (1, 4) for gamma in (0.25, 0.5, 1)]
        unseen = development.groupby("wrong").head(MOST_EXAMPLES)
        self.svc = max(
            fitted, key=lambda svc: roc_auc_score(~unseen.wrong, svc.decision_function(self._scaled(unseen)))
        )

    def _scaled(self, rows: pd.DataFrame) -> Floats:
        return np.asarray((np.stack(rows.landmarks) - self.centre) / self.spread)

    def score(self, rows: pd.DataFrame) -> Floats:
        return np.asarray(self.svc.decision_function(self._scaled(rows)))


def fit_combination(by_pair: list[pd.DataFrame]) -> Floats:
    """One linear SVM over GOP, the landmark SVM's score and the phone's identity. Each pair's weights and bias."""
    rows, identity = pd.concat(by_pair), np.repeat(np.eye(len(by_pair)), list(map(len, by_pair)), axis=0)
    weights = np.concatenate([balanced(own.wrong) * 500 / len(own) for own in by_pair])
    line = LinearSVC(dual=False).fit(np.hstack([rows[["gop", "svm"]], identity]), ~rows.wrong, weights)
    return np.array([[*line.coef_[0, :2], bias + line.intercept_[0]] for bias in line.coef_[0, 2:]])


def combine(line: Floats, rows: pd.DataFrame) -> Floats:
    return np.asarray(rows[["gop", "svm"]].to_numpy() @ line[:2] + line[2])


def threshold(scores: Any, wrong: Any) -> float:
    """The phone's mean score, on a balanced set."""
    return float(np.average(scores, weights=balanced(wrong)))


@dataclass
class Scorer:
    pair: Pair
    svm: LandmarkSvm
    combination: Floats

    def score(self, rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.assign(svm=self.svm.score(rows))
        return rows.assign(combined=combine(self.combination, rows))


def fit_scorers(natives: Evidence, other_natives: Evidence) -> list[Scorer]:
    """The SVMs learn from `natives`. Their settings and the combination come from speakers whom they never met."""
    unseen = [made_up_errors(other_natives, pair) for pair in YOON_PAIRS]
    svms = [LandmarkSvm(made_up_errors(natives, pair), rows) for pair, rows in zip(YOON_PAIRS, unseen, strict=True)]
    lines = fit_combination([rows.assign(svm=svm.score(rows)) for svm, rows in zip(svms, unseen, strict=True)])
    return list(map(Scorer, YOON_PAIRS, svms, lines))
