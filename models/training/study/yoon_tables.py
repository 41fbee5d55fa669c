"""Yoon's (2010) two experiments and the check of practice feedback, on the ONNX graph that the Worker runs."""

from typing import Any

import numpy as np
import onnxruntime
import pandas as pd
from sklearn.metrics import f1_score, roc_auc_score

from phones import PHONE_ID

from .evidence import Evidence
from .pairs import (
    CANDIDATES,
    YOON_PAIRS,
    Pair,
    PracticeModel,
    asked_for,
    balanced,
    combine,
    fit_combination,
    made_up_errors,
    pairs_of,
    threshold,
)
from .report import Report, beside

_SCORES = {"GOP": "gop", "SVM": "svm", "combined": "combined"}
_TABLE_4 = {
    "GOP": ".63 .52 .69 .66 .54 .57 .60",
    "SVM": ".73 .49 .78 .60 .78 .65 .67",
    "combined": ".69 .48 .80 .54 .72 .63 .64",
}
_TABLE_5 = {"GOP": ".83", "SVM": ".81", "combined": ".85"}
_NAMES = ["→".join(pair) for pair in YOON_PAIRS]


class PracticeScorer:
    def __init__(self, graph: bytes) -> None:
        self._session: Any = onnxruntime.InferenceSession(graph)

    def __call__(self, rows: pd.DataFrame, pair: Pair) -> pd.DataFrame:
        targets, substitutes = (np.full(len(rows), PHONE_ID[phone], dtype=np.int32) for phone in pair)
        inputs = {name: np.stack(rows[name]).astype(np.float32) for name in ("gop", "contrast", "landmarks")}
        svm, combined, served = self._session.run(None, {"targets": targets, "substitutes": substitutes, **inputs})
        return rows.assign(svm=svm, combined=combined, served=served)


def _measure(column: str, development: list[pd.DataFrame], test: list[pd.DataFrame]) -> tuple[list[float], list[float]]:
    """F-score of the errors on a balanced set, and AUC: for each pair, and then their mean."""
    cuts = [threshold(rows[column], rows.wrong) for rows in development]
    f = [
        f1_score(rows.wrong, rows[column] < cut, sample_weight=balanced(rows.wrong))
        for rows, cut in zip(test, cuts, strict=True)
    ]
    auc = [roc_auc_score(rows.wrong, -rows[column]) for rows in test]
    return [*f, float(np.mean(f))], [*auc, float(np.mean(auc))]


def write_learners(report: Report, score: PracticeScorer, development: Evidence, test: Evidence) -> None:
    fitted, judged = ([score(asked_for(e, pair, pair[0]), pair) for pair in YOON_PAIRS] for e in (development, test))
    lines = fit_combination(fitted)
    for sets in (fitted, judged):
        for line, rows in zip(lines, sets, strict=True):
            rows["refitted"], rows["shipped"] = (
                combine(line, rows),
                -np.log(rows.errorProbability / (1 - rows.errorProbability)),
            )
    columns = _SCORES | {
        "combined, fitted on learners": "refitted",
        "neural contrast": "contrast",
        "**the shipped model**": "shipped",
    }
    figures = {name: _measure(column, fitted, judged) for name, column in columns.items()}
    report.table(
        "Table 4: F-score on learners' errors, balanced. Flagging everything scores .667",
        ["", *_NAMES, "mean", "mean AUC"],
        (
            [name, *map(beside, f, _TABLE_4.get(name, " " * 6).split(" ")), auc[-1]]
            for name, (f, auc) in figures.items()
        ),
    )
    with report.plot("pairs", "AUC on learners' errors; chance is 0.5") as axes:
        axes.axhline(0.5, color="grey", linewidth=0.8)
        aucs = pd.DataFrame({name.strip("*"): auc[:-1] for name, (_, auc) in figures.items()}, _NAMES)
        aucs.plot.bar(ax=axes, rot=0, ylim=(0, 1), width=0.85).legend(
            loc="upper left", bbox_to_anchor=(1, 1), fontsize=8
        )


def write_artificial(report: Report, score: PracticeScorer, development: Evidence, test: Evidence) -> None:
    fitted, judged = ([score(made_up_errors(e, pair), pair) for pair in YOON_PAIRS] for e in (development, test))
    figures = {
        name: _measure(column, fitted, judged) for name, column in (_SCORES | {"neural contrast": "contrast"}).items()
    }
    report.table(
        "Table 5: artificial errors in native speech, mean of the six pairs",
        ["", "F-score", "AUC"],
        ([name, beside(f[-1], _TABLE_5.get(name)), auc[-1]] for name, (f, auc) in figures.items()),
    )


def write_feedback(report: Report, score: PracticeScorer, model: PracticeModel, test: Evidence) -> None:
    report.table(
        "What is served: log loss on held-out development speakers, where the least wins",
        ["", *CANDIDATES],
        (
            [name, *(f"**{beside(loss, None)}**" if loss == min(own.values()) else loss for loss in own.values())]
            for name, own in zip(_NAMES, (model.losses[pair] for pair in YOON_PAIRS), strict=True)
        ),
    )
    rows = []
    for pair in dict.fromkeys([*pairs_of("zh"), *YOON_PAIRS]):
        edited, real = score(made_up_errors(test, pair), pair), score(asked_for(test, pair, pair[0]), pair)
        named = ((edited.served < 0.5) == edited.wrong).groupby(edited.wrong).mean()
        rows.append(
            ["→".join(pair), named[False], named[True], int(real.wrong.sum()), roc_auc_score(real.wrong, -real.served)]
        )
    heading = ["", "well-said target named", "well-said substitute named", "real errors", "AUC on real errors"]
    report.table("Practice feedback on the Mandarin test speakers", heading, rows)
