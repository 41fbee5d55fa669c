import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.preprocessing import StandardScaler

from study import subsets
from study.detectors import GROUPS, Detector, cross_validate, f1, flag, folds
from study.yoon import balanced, threshold


def noise(count=400):
    """Errors that no feature can tell."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(count, 10)), columns=GROUPS["ac"] + GROUPS["ling"])
    return rows.assign(
        text=rng.integers(20, size=count).astype(str), speaker=np.arange(count) % 12, wrong=rng.random(count) < 0.1
    )


def test_smote_learns_nothing_from_noise_unless_it_leaks():
    rows, detector = noise(), Detector("ac", "SMOTE", "random forest")
    assert f1(rows.wrong, cross_validate(detector, rows)) < 0.25

    # The same measure does catch the leak: resampling before the folds are cut.
    x, wrong = SMOTE(random_state=0).fit_resample(rows[GROUPS["ac"]], rows.wrong)
    leaked = cross_validate(detector._replace(balancing="none"), x.assign(wrong=wrong, speaker=0))
    assert f1(rows.wrong, leaked[: len(rows)]) > 0.45


@pytest.mark.parametrize("by_speaker", [False, True])
def test_the_scaler_and_smote_meet_only_training_rows(monkeypatch, by_speaker):
    rows, scaled, resampled = noise(), [], []
    fit, resample = StandardScaler.fit, SMOTE._fit_resample
    monkeypatch.setattr(
        StandardScaler, "fit", lambda self, x, *more: scaled.append(set(x.index)) or fit(self, x, *more)
    )
    monkeypatch.setattr(SMOTE, "_fit_resample", lambda self, x, y: resampled.append(len(y)) or resample(self, x, y))
    cross_validate(Detector("ac+wi", "SMOTE"), rows, by_speaker)
    splits = list(folds(rows, 10, by_speaker))
    assert scaled == [set(training) for training, _ in splits]
    assert resampled == [len(training) for training, _ in splits]
    assert all(set(rows.speaker[a]).isdisjoint(rows.speaker[b]) for a, b in splits) == by_speaker


def test_a_phone_with_one_error_or_none_and_an_unseen_word_do_not_stop_it():
    rows = noise(40)
    assert not flag(Detector("wi"), rows.assign(wrong=False), rows).any()
    assert len(flag(Detector("ac+wi", "SMOTE"), rows.assign(wrong=rows.index == 0), rows.assign(text="new"))) == 40


def test_the_search_covers_every_subset_and_prefers_the_smallest(monkeypatch):
    assert len(set(subsets.SUBSETS)) == 2047
    monkeypatch.setattr(subsets, "SUBSETS", subsets.SUBSETS[:66])
    rows = noise(120)
    assert subsets.best_subset(rows.assign(csDur=rows.wrong * 5.0)) == "csDur"


def test_balancing_weights_make_the_classes_equal():
    wrong = np.arange(10) < 2
    assert balanced(wrong)[wrong].sum() == pytest.approx(balanced(wrong)[~wrong].sum())
    assert threshold(np.where(wrong, -3, 1), wrong) == pytest.approx(-1)
