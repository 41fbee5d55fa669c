"""Calibrates `errorProbability` and chooses every threshold, on development speakers."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve

from edits import UNKNOWN
from evidence import Example
from fit_classifier import Classifier, error_odds, inputs_of, log_odds, stress_rows
from phones import NEAR, OFTEN_REPLACED, SILENCE

# What catching every near phone is worth, against the sum of phone F1 and word F1.
USUAL_NEAR_PHONE_WORTH, OTHER_NEAR_PHONE_WORTH = 0.2, 0.1
# A false accusation costs more than a missed accent: so do natives' flagged words, beyond this share.
NATIVE_WORDS_ALLOWED, NATIVE_WORD_COST = 0.017, 6
RIGHT_WORDS_WITH_EXTRA_PHONES = 0.004
FEWEST_STRESS_FLAGS = 10


@dataclass
class Phones:
    """A row for each phone that was found."""

    phones: torch.Tensor
    expert: torch.Tensor
    said: torch.Tensor
    wrong: NDArray[np.bool_]
    instead: NDArray[np.int64]
    word_starts: NDArray[np.int64]

    @staticmethod
    def of(model: Classifier, found: list[Example]) -> "Phones":
        found = [example for example in found if example.read()]
        expert, said = log_odds(torch.cat([model.averaged(*inputs_of(example)) for example in found]))
        words = [word for example in found for word in example.prompt_as_read().words]
        phones, ratings, instead = np.array([(t.phone, t.rating, t.instead) for word in words for t in word]).T
        starts = np.cumsum([0, *map(len, words)])[:-1]
        return Phones(torch.tensor(phones).long(), expert, said, ratings < 1.5, instead.astype(np.int64), starts)

    def odds(self, offsets: torch.Tensor) -> NDArray[np.float32]:
        return np.asarray(error_odds(self.expert, self.said, offsets[self.phones]))

    def any_in_word(self, flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return np.asarray(np.logical_or.reduceat(flags, self.word_starts))


def _offsets(often_replaced: float, others: float) -> torch.Tensor:
    return torch.tensor([often_replaced if phone in OFTEN_REPLACED else others for phone in range(SILENCE)])


def _f1(truth: NDArray[np.bool_], flags: NDArray[np.bool_]) -> float:
    return float(2 * (truth & flags).sum() / (truth.sum() + flags.sum()))


def _error_threshold(model: Classifier, found: list[Example]) -> float:
    """Weighs the two heads against each other, then scales the larger of their log odds to a probability (Platt).

    Natives' false alarms are spread over all phones and learners' substitutions are not, so the phones that are often
    replaced get an offset of their own."""
    learners = Phones.of(model, [e for e in found if not e.utterance.native and not e.edited])
    edited = Phones.of(model, [e for e in found if e.edited])
    natives = Phones.of(model, [e for e in found if e.utterance.native and not e.edited])
    usual = [(edited.phones.numpy() == phone) & (edited.instead == NEAR[phone][0]) for phone in OFTEN_REPLACED]
    other = (edited.instead != UNKNOWN) & ~np.any(usual, axis=0)

    def figures(often_replaced: float, others: float, cut: float) -> dict[str, float]:
        flags, near, native = (
            rows.odds(_offsets(often_replaced, others)) >= cut for rows in (learners, edited, natives)
        )
        return {
            "phone F1": _f1(learners.wrong, flags),
            "word F1": _f1(learners.any_in_word(learners.wrong), learners.any_in_word(flags)),
            "usual near phones": float(np.mean([near[pair].mean() for pair in usual])),
            "other near phones": near[other].mean(),
            "natives' words": natives.any_in_word(native).mean(),
        }

    def worth(choice: tuple[float, float, float]) -> float:
        phone_f1, word_f1, usual_caught, other_caught, alarms = figures(*choice).values()
        balance = phone_f1 + word_f1 + USUAL_NEAR_PHONE_WORTH * usual_caught + OTHER_NEAR_PHONE_WORTH * other_caught
        return balance - NATIVE_WORD_COST * max(alarms - NATIVE_WORDS_ALLOWED, 0)

    choices = ((a / 4, b / 2, c / 5) for a in range(-6, 11) for b in range(-8, 1) for c in range(-6, 4))
    often_replaced, others, cut = max(choices, key=worth)
    print(", ".join(f"{name} {value:.3f}" for name, value in figures(often_replaced, others, cut).items()))
    model.said_offsets.copy_(_offsets(often_replaced, others))
    line = LogisticRegression().fit(learners.odds(model.said_offsets)[:, None], learners.wrong)
    slope, intercept = float(line.coef_[0, 0]), float(line.intercept_[0])
    model.platt.copy_(torch.tensor([slope, intercept]))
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


def _stress_threshold(model: Classifier, found: list[Example]) -> float | None:
    """The lowest at which half of the flags are right, if there is one."""
    features, wrong = stress_rows(found)
    probability = model.stress_error(features).numpy()
    precision, _, thresholds = precision_recall_curve(wrong.numpy(), probability)
    enough = np.array([(probability >= threshold).sum() >= FEWEST_STRESS_FLAGS for threshold in thresholds])
    print(f"stress: best precision {precision[:-1][enough].max():.2f}")
    return next((float(t) for t in thresholds[enough & (precision[:-1] >= 0.5)]), None)


@torch.no_grad()
def calibrate(model: Classifier, found: list[Example]) -> dict[str, float | None]:
    """Sets the model's calibration, and returns the manifest's thresholds."""
    thresholds = {
        "errorProbability": _error_threshold(model, found),
        "extraPhoneGain": _extra_phone_gain(found),
        "stressError": _stress_threshold(model, found),
    }
    return {name: value and round(value, 3) for name, value in thresholds.items()}
