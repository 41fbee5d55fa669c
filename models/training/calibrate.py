"""Calibrates `errorProbability` and chooses every threshold, on development speakers."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, precision_recall_curve

from edits import ANOTHER_PHONE, UNKNOWN
from evidence import Example
from fit_classifier import Classifier, error_odds, inputs_of, log_odds, stress_rows

# What catching every near phone is worth, against the sum of phone F1 and word F1, and the most that is asked for.
NEAR_PHONE_WORTH, NEAR_PHONES_WANTED = 0.35, 0.75
# A false accusation costs more than a missed accent: so do natives' flagged words, beyond this share.
NATIVE_WORDS_ALLOWED, NATIVE_WORD_COST = 0.012, 4
RIGHT_WORDS_WITH_EXTRA_PHONES = 0.004
REFUSAL_COST = 6  # of a true reading, against scoring another sentence
FEWEST_STRESS_FLAGS = 10


@dataclass
class Phones:
    """A row for each phone that was found."""

    expert: torch.Tensor
    said: torch.Tensor
    wrong: NDArray[np.bool_]
    near: NDArray[np.bool_]
    word_starts: NDArray[np.int64]

    @staticmethod
    def of(model: Classifier, found: list[Example]) -> "Phones":
        found = [example for example in found if example.read()]
        expert, said = log_odds(torch.cat([model.averaged(*inputs_of(example)) for example in found]))
        words = [word for example in found for word in example.prompt_as_read().words]
        targets = [target for word in words for target in word]
        near = [target.said == ANOTHER_PHONE and target.rating == UNKNOWN for target in targets]
        starts = np.cumsum([0, *map(len, words)])[:-1]
        return Phones(expert, said, np.array([target.rating < 1.5 for target in targets]), np.array(near), starts)

    def odds(self, calibration: list[float]) -> NDArray[np.float32]:
        return np.asarray(error_odds(self.expert, self.said, torch.tensor(calibration)))

    def any_in_word(self, flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(np.logical_or.reduceat(flags, self.word_starts))


def _error_threshold(model: Classifier, found: list[Example]) -> float:
    """Weighs the two heads against each other, then scales the larger of their log odds to a probability (Platt)."""
    learners = Phones.of(model, [e for e in found if not e.utterance.native and not e.edited])
    edited = Phones.of(model, [e for e in found if not e.utterance.native and e.edited])
    natives = Phones.of(model, [e for e in found if e.utterance.native and not e.edited])

    def figures(offset: float, cut: float) -> tuple[float, float, float, float]:
        flags, near, native = (rows.odds([1, 0, 1, offset]) >= cut for rows in (learners, edited, natives))
        words = f1_score(learners.any_in_word(learners.wrong), learners.any_in_word(flags))
        return f1_score(learners.wrong, flags), words, near[edited.near].mean(), natives.any_in_word(native).mean()

    def worth(choice: tuple[float, float]) -> float:
        phone_f1, word_f1, caught, alarms = figures(*choice)
        balance = phone_f1 + word_f1 + NEAR_PHONE_WORTH * min(caught, NEAR_PHONES_WANTED)
        return balance - NATIVE_WORD_COST * max(alarms - NATIVE_WORDS_ALLOWED, 0)

    offset, cut = max(((o / 4, c / 5) for o in range(-16, 3) for c in range(-10, 6)), key=worth)
    print("phone F1 {:.3f}, word F1 {:.3f}, near phones {:.3f}, natives' words {:.3f}".format(*figures(offset, cut)))
    line = LogisticRegression().fit(learners.odds([1, 0, 1, offset])[:, None], learners.wrong)
    slope, intercept = float(line.coef_[0, 0]), float(line.intercept_[0])
    model.calibration.copy_(torch.tensor([slope, intercept, slope, slope * offset + intercept]))
    return float(1 / (1 + np.exp(-(slope * cut + intercept))))


def _extra_phone_gain(found: list[Example]) -> float:
    """The gain that few well-read words reach, among learners and natives alike."""

    def rare_gain(native: bool) -> float:
        gains = [
            max((extra["gain"] for extra in aligned.get("extraPhones", [])), default=0)
            for e in found
            if not e.edited and e.utterance.native == native
            for word, aligned in zip(e.utterance.words, e.alignment.words, strict=True)
            if word.accuracy == 10
        ]
        return float(np.quantile(gains, 1 - RIGHT_WORDS_WITH_EXTRA_PHONES))

    return max(rare_gain(True), rare_gain(False))


def _prompt_match(found: list[Example], mismatches: list[float]) -> float:
    """A reading with made-up errors is a true reading too."""
    true, other = np.array([e.alignment.match for e in found if not e.utterance.native]), np.array(mismatches)
    return float(min(np.linspace(0, 0.6, 121), key=lambda t: REFUSAL_COST * (true < t).mean() + (other >= t).mean()))


def _stress_threshold(model: Classifier, found: list[Example]) -> float | None:
    """The lowest at which half of the flags are right, if there is one."""
    features, wrong = stress_rows(found)
    probability = model.stress_error(features).numpy()
    precision, _, thresholds = precision_recall_curve(wrong.numpy(), probability)
    enough = np.array([(probability >= threshold).sum() >= FEWEST_STRESS_FLAGS for threshold in thresholds])
    print(f"stress: best precision {precision[:-1][enough].max():.2f}")
    return next((float(t) for t in thresholds[enough & (precision[:-1] >= 0.5)]), None)


@torch.no_grad()
def calibrate(model: Classifier, found: list[Example], mismatches: list[float]) -> dict[str, float | None]:
    """Sets the model's calibration, and returns the manifest's thresholds."""
    thresholds = {
        "errorProbability": _error_threshold(model, found),
        "extraPhoneGain": _extra_phone_gain(found),
        "promptMatch": _prompt_match(found, mismatches),
        "stressError": _stress_threshold(model, found),
    }
    return {name: value and round(value, 3) for name, value in thresholds.items()}
