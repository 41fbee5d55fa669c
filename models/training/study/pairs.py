"""The practice model: Yoon's (2010) landmark SVMs and their combination with GOP, and what is served for each pair.

Every score here is higher for the target, the phone that was asked for, than for its substitute."""

import json
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.svm import SVC, LinearSVC

from phones import NEAR, OFTEN_REPLACED, PHONE_ID, PHONES, ROOT, SILENCE

from .evidence import Evidence, Floats

Pair = tuple[str, str]
YOON_PAIRS: list[Pair] = [(PHONES[target], PHONES[NEAR[target][0]]) for target in OFTEN_REPLACED]
LANGUAGES = json.loads((ROOT / "shared/confusions.json").read_text(encoding="utf-8"))
MOST_EXAMPLES = 600  # of each class, for one SVM
LEVELS = 24  # to a standard deviation: support vectors ship in eight bits
SERVED = ["contrast", "svm", "combined"]
CANDIDATES = {
    "neural": ["contrast"],
    "SVM": ["svm"],
    "GOP and SVM": ["combined"],
    "neural and SVM": ["contrast", "svm"],
}
FEWEST_EXAMPLES = 30  # of each class, for a pair to have a line of its own


def pairs_of(language: str) -> list[Pair]:
    return [(target, substitute) for target, substitute in map(str.split, LANGUAGES[language]["pairs"])]


def asked_for(evidence: Evidence, pair: Pair, said: str) -> pd.DataFrame:
    """The tokens of `said`, as if the prompt had asked for the target there. Their boundaries stay as they are."""
    own = evidence.where((evidence.phones.phone == said) & (evidence.phones.accepted == 0))
    means = own.array("posteriors")
    target, substitute = (means[:, PHONE_ID[phone]] for phone in pair)
    kept = own.phones.filter(["speaker", "wrong", "rating", "errorProbability"])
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
        x = np.round(self._scaled(rows) * LEVELS).clip(-127, 127) / LEVELS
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


def _fit_line(rows: pd.DataFrame, columns: list[str]) -> Floats:
    """Log odds for the target, at even priors: a weight for each of SERVED, and a bias."""
    line = LogisticRegression().fit(rows[columns], ~rows.wrong, balanced(rows.wrong))
    weights = dict(zip(columns, line.coef_[0], strict=True))
    return np.array([*(weights.get(name, 0) for name in SERVED), line.intercept_[0]])


def _held_out_loss(rows: pd.DataFrame, columns: list[str]) -> float:
    weights = {"sample_weight": balanced(rows.wrong)}
    shares = cross_val_predict(
        LogisticRegression(),
        rows[columns],
        rows.wrong,
        groups=rows.speaker,
        cv=GroupKFold(5),
        method="predict_proba",
        params=weights,
    )
    return float(log_loss(rows.wrong, shares, **weights))


@dataclass
class PracticeModel:
    svms: list[LandmarkSvm]  # for YOON_PAIRS, as is the next
    combination: Floats  # with each phone's threshold taken off its bias
    general: Floats  # the line for a pair that has none of its own
    lines: dict[Pair, Floats] = field(default_factory=dict)
    losses: dict[Pair, dict[str, float]] = field(default_factory=dict)


def fit_practice(natives: Evidence, other_natives: Evidence, learners: Evidence) -> PracticeModel:
    """The SVMs learn from `natives`. All else is chosen on speakers whom neither they nor the acoustic model met."""
    unseen = [made_up_errors(other_natives, pair) for pair in YOON_PAIRS]
    svms = [LandmarkSvm(made_up_errors(natives, pair), rows) for pair, rows in zip(YOON_PAIRS, unseen, strict=True)]
    unseen = [rows.assign(svm=svm.score(rows)) for svm, rows in zip(svms, unseen, strict=True)]
    combination = fit_combination(unseen)
    for line, rows in zip(combination, unseen, strict=True):
        line[2] -= threshold(combine(line, rows), rows.wrong)

    # Learners are who practises, so the served lines are fitted on as many of their sounds as of the natives'.
    pairs = sorted({pair for language in LANGUAGES for pair in pairs_of(language)})
    examples = {}
    for pair in pairs:
        own, native = made_up_errors(learners, pair), made_up_errors(other_natives, pair)
        examples[pair] = pd.concat([own, native.sample(min(len(own), len(native)), random_state=0)], ignore_index=True)
    model = PracticeModel(svms, combination, _fit_line(pd.concat(examples.values()), ["contrast"]))
    for pair, rows in examples.items():
        if pair in YOON_PAIRS:
            rows["svm"] = svms[YOON_PAIRS.index(pair)].score(rows)
            rows["combined"] = combine(combination[YOON_PAIRS.index(pair)], rows)
            losses = model.losses[pair] = {name: _held_out_loss(rows, columns) for name, columns in CANDIDATES.items()}
            model.lines[pair] = _fit_line(rows, CANDIDATES[min(losses, key=losses.__getitem__)])
        elif min(rows.wrong.sum(), (~rows.wrong).sum()) >= FEWEST_EXAMPLES:
            model.lines[pair] = _fit_line(rows, ["contrast"])
    return model
