"""Yang's (2015) experiments: what is fitted on what, and how its flags are counted."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from marks import Evidence, Flags

from .detectors import GROUPS, Detector, cross_validate, f1, flag
from .jobs import run_all
from .subsets import best_subset

# One detector for all phones, or each phone's own.
Choice = Detector | dict[str, Detector]


def recognised(evidence: Evidence) -> Evidence:
    """The words on which recogniser and prompt agree: the search found the word, and at least half of its phones are
    the likeliest sound to have been said there."""
    phones = evidence.phones
    kept = evidence.where(phones.recognised.groupby(phones.word).transform("mean") >= 0.5)
    in_word = kept.phones.groupby("word").phone
    kept.phones = kept.phones.assign(before=in_word.shift(1, fill_value="#"), after=in_word.shift(-1, fill_value="#"))
    kept.phones = kept.phones.join(pd.DataFrame(kept.array("landmarks"), columns=GROUPS["landmarks"]))
    return kept


@dataclass
class Outcome:
    evidence: Evidence
    flags: Flags

    def by_phone(self) -> pd.Series:
        """F1 for each phone that has any errors."""
        groups = self.evidence.phones.groupby("phone").wrong
        return pd.Series({phone: f1(wrong, self.flags[wrong.index]) for phone, wrong in groups if wrong.any()})

    def phone_f1(self) -> float:
        return float(self.by_phone().mean())

    def word_f1(self) -> float:
        return f1(self.evidence.any_in_word(self.evidence.phones.wrong), self.evidence.any_in_word(self.flags))


class Experiments:
    def __init__(self, training: Evidence, test: Evidence, cache: Path) -> None:
        self.training, self.test, self._cache = recognised(training), recognised(test), cache
        self._phones = sorted(self.training.phones.phone.unique())

    def _rows(self, evidence: Evidence, phone: str, detector: Detector) -> pd.DataFrame:
        return evidence.phones.loc[evidence.phones.phone == phone, [*detector.columns(), "wrong", "speaker"]]

    def run(self, title: str, choices: list[Choice], how: str) -> list[Outcome]:
        """how: "folds" as in the thesis, "speakers" for folds that share none, or "test"."""
        jobs = [(p, choice[p] if isinstance(choice, dict) else choice) for choice in choices for p in self._phones]
        inputs = [
            (
                one,
                self._rows(self.training, p, one),
                self._rows(self.test, p, one) if how == "test" else how == "speakers",
            )
            for p, one in jobs
        ]
        work = flag if how == "test" else cross_validate
        results = iter(run_all(title, work, inputs, self._cache))
        judged = self.test if how == "test" else self.training
        outcomes = [Outcome(judged, np.zeros(len(judged.phones), dtype=bool)) for _ in choices]
        for outcome in outcomes:
            for phone in self._phones:
                outcome.flags[judged.phones.phone == phone] = next(results)
        return outcomes

    def one_best(self) -> dict[str, Detector]:
        rows = [(self._rows(self.training, phone, Detector("ac+ling+wi")),) for phone in self._phones]
        subsets = run_all("All 2,047 subsets", best_subset, rows, self._cache)
        return {phone: Detector(subset) for phone, subset in zip(self._phones, subsets, strict=True)}
