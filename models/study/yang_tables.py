"""The thesis's tables and figures, with its own values in brackets."""

import numpy as np
import pandas as pd
from statsmodels.stats.anova import AnovaRM

from .detectors import FAMILIES, WEIGHTABLE, Detector
from .report import Report, beside, figure
from .yang import Choice, Experiments, Outcome

_SETS = ["wi", "ac", "ac+wi"]
_BALANCINGS = ["none", "SMOTE", "weights"]
_WORD_SETS = [*_SETS, "ac+ling", "ac+wi+ling"]
_EXTENSIONS = ["ac+wi+triphone", "ac+wi+ling+place", "landmarks", "ac+wi+landmarks"]
_TABLE_5_1 = {
    "unbalanced": ("none", list(FAMILIES), ".05 .09 .16"),
    "SMOTE-6": ("SMOTE", list(FAMILIES), ".22 .20 .23"),
    "SMOTE-3": ("SMOTE", WEIGHTABLE, ".22 .22 .25"),
    "weighted": ("weights", WEIGHTABLE, ".21 .24 .27"),
}
_TABLE_5_2 = {"logistic regression": ".129 .254 .250", "LinearSVC": ".164 .253 .262"}
_TABLE_5_5 = {
    "none": ".317 .152 .339 .195 .330",
    "SMOTE": ".370 .373 .418 .375 .418",
    "weights": ".375 .375 .428 .383 .423",
}
_TABLE_5_6 = {"none": ".347", "SMOTE": ".419", "weights": ".423"}


def _run(experiments: Experiments, title: str, detectors: list[Detector], how: str) -> dict[Detector, Outcome]:
    return dict(zip(detectors, experiments.run(title, list(detectors), how), strict=True))


def _cross_validation(report: Report, experiments: Experiments) -> None:
    grid = [
        Detector(s, b, f) for f in FAMILIES for b in _BALANCINGS for s in _SETS if b != "weights" or f in WEIGHTABLE
    ]
    outcomes = _run(experiments, "Ten-fold cross-validation", grid, "folds")
    scores = pd.DataFrame(
        {**detector._asdict(), "phone": phone, "f1": value}
        for detector, outcome in outcomes.items()
        for phone, value in outcome.by_phone().items()
    )
    means = scores.groupby(["features", "balancing", "family"]).f1.mean()
    report.table(
        "Table 5.1: mean F1 over phones and classifiers, in ten folds",
        ["", *_SETS],
        (
            [
                name,
                *(beside(means[s, balancing][families].mean(), t) for s, t in zip(_SETS, theirs.split(), strict=True)),
            ]
            for name, (balancing, families, theirs) in _TABLE_5_1.items()
        ),
    )
    with report.plot("families", "Figure 5.6: mean F1 of each classifier on ac+wi") as axes:
        means["ac+wi"].unstack(0).loc[list(FAMILIES), _BALANCINGS].plot.bar(
            ax=axes, rot=0, xlabel="", ylabel="F1", fontsize=8
        ).legend(loc="upper left", bbox_to_anchor=(1, 1))

    anova = AnovaRM(scores[scores.family.isin(WEIGHTABLE)], "f1", "phone", ["features", "balancing", "family"]).fit()
    report.table(
        "Repeated-measures ANOVA of F1, with phones as subjects",
        ["effect", "F", "degrees of freedom", "p"],
        (
            [name, f"{f:.1f}", f"{above:.0f}, {below:.0f}", f"{p:.1g}"]
            for name, (f, above, below, p) in anova.anova_table.iterrows()
        ),
    )

    plain = scores[(scores.features == "ac+wi") & (scores.balancing == "none")].groupby("phone").f1.mean()
    rates = experiments.training.phones.groupby("phone").wrong.mean()[plain.index]
    with report.plot(
        "error-rates", f"Figure 5.2: F1 of ac+wi, unbalanced, and error rate; r = {beside(plain.corr(rates), '.509')}"
    ) as axes:
        axes.scatter(rates, plain, s=12)
        axes.set(xlabel="share of the phone's tokens that are wrong", ylabel="F1", xscale="log")
        for phone in plain.index:
            axes.annotate(phone, (rates[phone], plain[phone]), (3, 2), textcoords="offset points", fontsize=8)


def _words(report: Report, experiments: Experiments) -> None:
    outcomes = _run(experiments, "Words", [Detector(s, b) for b in _BALANCINGS for s in _WORD_SETS], "folds")
    report.table(
        "Table 5.5: word F1 of LinearSVC, in ten folds",
        ["", *_WORD_SETS],
        (
            [
                b,
                *(
                    beside(outcomes[Detector(s, b)].word_f1(), t)
                    for s, t in zip(_WORD_SETS, theirs.split(), strict=True)
                ),
            ]
            for b, theirs in _TABLE_5_5.items()
        ),
    )


def _test_speakers(report: Report, experiments: Experiments) -> None:
    grid = [Detector("ac+wi", b, f) for f in _TABLE_5_2 for b in _BALANCINGS]
    outcomes = _run(experiments, "Test speakers", grid, "test")
    rows = [
        [
            f"phones, {f}",
            *(
                beside(outcomes[Detector("ac+wi", b, f)].phone_f1(), t)
                for b, t in zip(_BALANCINGS, theirs.split(), strict=True)
            ),
        ]
        for f, theirs in _TABLE_5_2.items()
    ]
    rows.append(
        ["words, LinearSVC", *(beside(outcomes[Detector("ac+wi", b)].word_f1(), t) for b, t in _TABLE_5_6.items())]
    )
    report.table("Tables 5.2 and 5.6: F1 of ac+wi on test speakers", ["", *_BALANCINGS], rows)

    sets = [*_SETS, "ac+wi+ling", *_EXTENSIONS]
    choices: list[Choice] = [Detector(features) for features in sets]
    columns = [experiments.run(f"Extensions, {how}", choices, how) for how in ("folds", "speakers", "test")]
    shipped = Outcome(experiments.test, np.asarray(experiments.test.phones.flagged, dtype=bool))
    report.table(
        "Weighted LinearSVC: folds by speaker, the extensions, and the shipped model",
        ["features", "phones, ten folds", "phones, folds by speaker", "phones, test", "words, test"],
        [
            *(
                [s, a.phone_f1(), b.phone_f1(), c.phone_f1(), c.word_f1()]
                for s, a, b, c in zip(sets, *columns, strict=True)
            ),
            ["**the shipped model**", "", "", shipped.phone_f1(), shipped.word_f1()],
        ],
    )


def write_yang(report: Report, experiments: Experiments) -> None:
    splits = (("training", experiments.training, "50,261", "7.3%"), ("test", experiments.test, "24,346", "7.2%"))
    report.table(
        "The words on which recogniser and prompt agree (the thesis kept 69%)",
        ["", "words", "kept", "phones kept", "of those, wrong"],
        (
            [
                name,
                f"{len(e.words):,}",
                f"{e.phones.word.nunique() / len(e.words):.0%}",
                f"{len(e.phones):,} ({count})",
                f"{e.phones.wrong.mean():.1%} ({share})",
            ]
            for name, e, count, share in splits
        ),
    )
    _cross_validation(report, experiments)
    _words(report, experiments)
    _test_speakers(report, experiments)


def write_subsets(report: Report, experiments: Experiments) -> None:
    best = experiments.one_best()
    folds, test = (experiments.run(f"1-best, {how}", [Detector("ac+wi"), best], how) for how in ("folds", "test"))
    theirs = {"ac+wi": (".2623", ".428", ".423"), "1-best": (".2595", ".446", ".428")}
    report.table(
        "Tables 5.4 to 5.6: each phone's best subset, with weighted LinearSVC",
        ["", "phones, ten folds", "phones, test", "words, ten folds", "words, test"],
        (
            [name, figure(a.phone_f1()), *map(beside, (b.phone_f1(), a.word_f1(), b.word_f1()), values)]
            for (name, values), a, b in zip(theirs.items(), folds, test, strict=True)
        ),
    )
    features = Detector("ac+ling+wi").columns()
    chosen = pd.DataFrame({phone: [name in one.columns() for name in features] for phone, one in best.items()})
    with report.plot("subsets", "Table 5.3: the features of each phone's best subset") as axes:
        rows, columns = np.nonzero(chosen.to_numpy())
        axes.scatter(columns, rows, marker="s")
        axes.set_xticks(range(len(best)), list(best), fontsize=7, rotation=90)
        axes.set_yticks(range(len(features)), ["word" if name == "text" else name for name in features])
        axes.invert_yaxis()
