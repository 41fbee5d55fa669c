"""Yoon's (2010) two experiments, with the paper's own values in brackets."""

import numpy as np
import pandas as pd
from scipy.special import logit
from sklearn.metrics import f1_score, roc_auc_score

from marks import Evidence

from .report import Report, beside
from .yoon import YOON_PAIRS, Scorer, asked_for, balanced, combine, fit_combination, made_up_errors, threshold

_SCORES = {"GOP": "gop", "SVM": "svm", "combined": "combined"}
_TABLE_4 = {
    "GOP": ".63 .52 .69 .66 .54 .57 .60",
    "SVM": ".73 .49 .78 .60 .78 .65 .67",
    "combined": ".69 .48 .80 .54 .72 .63 .64",
}
_TABLE_5 = {"GOP": ".83", "SVM": ".81", "combined": ".85"}
_NAMES = ["→".join(pair) for pair in YOON_PAIRS]


def _measure(column: str, development: list[pd.DataFrame], test: list[pd.DataFrame]) -> tuple[list[float], list[float]]:
    """F-score of the errors on a balanced set, and AUC: for each pair, and then their mean."""
    cuts = [threshold(rows[column], rows.wrong) for rows in development]
    f = [
        f1_score(rows.wrong, rows[column] < cut, sample_weight=balanced(rows.wrong))
        for rows, cut in zip(test, cuts, strict=True)
    ]
    auc = [roc_auc_score(rows.wrong, -rows[column]) for rows in test]
    return [*f, float(np.mean(f))], [*auc, float(np.mean(auc))]


def write_learners(report: Report, scorers: list[Scorer], development: Evidence, test: Evidence) -> None:
    fitted, judged = ([s.score(asked_for(e, s.pair, s.pair[0])) for s in scorers] for e in (development, test))
    lines = fit_combination(fitted)
    for sets in (fitted, judged):
        for line, rows in zip(lines, sets, strict=True):
            rows["refitted"] = combine(line, rows)
            rows["shipped"] = -logit(rows.errorProbability.clip(1e-3, 1 - 1e-3))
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


def write_artificial(report: Report, scorers: list[Scorer], development: Evidence, test: Evidence) -> None:
    fitted, judged = ([s.score(made_up_errors(e, s.pair)) for s in scorers] for e in (development, test))
    figures = {
        name: _measure(column, fitted, judged) for name, column in (_SCORES | {"neural contrast": "contrast"}).items()
    }
    report.table(
        "Table 5: artificial errors in native speech, mean of the six pairs",
        ["", "F-score", "AUC"],
        ([name, beside(f[-1], _TABLE_5.get(name)), auc[-1]] for name, (f, auc) in figures.items()),
    )
