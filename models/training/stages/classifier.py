"""From the evidence to classifier.onnx, and to the manifest's thresholds."""

import json
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from data.clips import UNKNOWN
from networks.classifier import INPUTS, OUTPUTS, Classifier
from networks.export_onnx import save_folded, to_onnx
from phones import ROOT
from stages.fit_ratings import MARKED_BELOW, fit_examiner_head, fit_fluency
from stages.fit_sounds import fit_sound_head, fit_stress_head
from stages.table import Table, is_learner, is_native, read_table

# The false alarms that each threshold may cause. The first two bound "plainly wrong": natives' words in audiobooks,
# and learners' phones that every expert passed.
_NATIVE_WORDS, _PASSED_PHONES = 0.017, 0.038
# In log odds: `standard` also flags a phone that is this near a mark.
_SHORT_OF_MARK = json.loads((ROOT / "engine/verdict/short-of-mark.json").read_text())["standard"]
_RIGHT_WORDS_WITH_EXTRA_PHONES = {"lenient": 0.004, "standard": 0.012, "strict": 0.03}
_RIGHT_STRESS = 0.022
_CUTS = torch.linspace(0.02, 0.98, 97)


@torch.no_grad()
def _outputs(model: Classifier, table: Table) -> dict[str, Tensor]:
    outputs = dict(zip(OUTPUTS, model(*table.inputs), strict=True))
    return outputs | {"wrong": 1 - outputs["said"].gather(1, table["phones"][:, None])[:, 0]}


def _f1(truth: Tensor, probabilities: Tensor) -> Tensor:
    """At each of _CUTS."""
    flags = probabilities >= _CUTS[:, None]
    return 2 * (flags & truth).sum(1) / (flags.sum(1) + truth.sum())


def _marking_threshold(learners: Table, marked: Tensor) -> float:
    """The best for phone F1 and word F1 together, over a stretch of its neighbours. Words correct a minute are
    counted by it, so it must also mark as many words as the experts."""
    truth = (learners["rating"] < MARKED_BELOW) & (learners["rating"] != UNKNOWN)
    word_truth, word_marked = (learners.pooled(values.float(), "word", "amax") for values in (truth, marked))
    sums = _f1(truth, marked) + _f1(word_truth > 0, word_marked)
    smoothed = torch.avg_pool1d(sums[None], 15, 1, 7)[0]
    marks_enough = (word_marked >= _CUTS[:, None]).sum(1) >= word_truth.sum()
    return float(_CUTS[(smoothed * marks_enough).argmax()])


def _thresholds(model: Classifier, learners: Table, books: Table) -> dict[str, Any]:
    ours, natives = _outputs(model, learners), _outputs(model, books)
    marking = _marking_threshold(learners, ours["errorProbability"])
    is_nearly_marked = ours["errorProbability"].logit() >= torch.tensor(marking).logit() - _SHORT_OF_MARK
    passed = torch.where(is_nearly_marked, 1, ours["wrong"])[learners["rating"] == 1]
    native_words = books.pooled(natives["wrong"], "word", "amax")
    plainly = max(native_words.quantile(1 - _NATIVE_WORDS).item(), passed.quantile(1 - _PASSED_PHONES).item())
    extra = learners["extraPhoneGain"][(learners["index"] == 0) & (learners["wordRating"] == 1)]
    stress = natives["stressError"][(books["index"] == 0) & (books.feature("hasStress") > 0)]
    return {
        "errorProbability": round(marking, 2),
        "plainlyWrong": round(min(max(plainly, 0.6), 0.999), 3),
        "extraPhoneGain": {
            strictness: round(max(extra.quantile(1 - share).item(), 1), 1)
            for strictness, share in _RIGHT_WORDS_WITH_EXTRA_PHONES.items()
        },
        "stressError": round(min(max(stress.quantile(1 - _RIGHT_STRESS).item(), 0.5), 0.999), 3),
    }


def make_classifier(evidence: Path, out: Path) -> None:
    table = read_table(evidence)
    natives = table.where(is_native)
    rated = table.where(lambda one: one["split"] == "train" or (is_native(one) and not one["edited"]))
    learners = table.where(lambda one: is_learner(one) and one["split"] == "dev")
    sounds = fit_sound_head(natives)
    model = Classifier(sounds, fit_examiner_head(rated, natives, sounds), fit_stress_head(natives))
    books = table.where(lambda one: one["corpus"] == "librispeech" and not one["edited"])
    settings = {"thresholds": _thresholds(model, learners, books), "fluency": fit_fluency(rated)}
    print(json.dumps(settings))
    (out / "settings.json").write_text(json.dumps(settings))
    phones, *rest = (values[:5] for values in table.inputs)
    graph = to_onnx(model, dict(zip(INPUTS, [phones.int(), *rest], strict=True)), list(OUTPUTS))
    save_folded(graph, out / "classifier.onnx")
