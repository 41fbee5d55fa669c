"""Fits the heads for sounds and for stress, on natives and on prompts that ask for what they did not say."""

import json
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from data.clips import UNKNOWN
from networks.classifier import NO_GAIN, SoundHead, StressHead
from phones import CLASSES, COUNTED, NEAR, PHONE_ID, ROOT, SILENCE, VOWELS
from stages.table import Table

# The odds of each error against the right phone, before anything is heard. A pair gains _COUNTED for each first
# language whose speakers are known for it, and _TAUGHT if it is one of the 30 that teachers drill.
_NEAR, _NEAR_REVERSED, _SAME_KIND, _OTHER_KIND, _NOTHING = 0.025, 0.008, 0.007, 0.001, 0.025
_COUNTED, _TAUGHT = 0.015, 0.18
# Only an accent that keeps the R of "farm" and "water" asks for it, and there it is what sets that accent apart.
_DROPPED_R = 0.25
# Natives slur short function words, and listeners miss little there. An error in one counts for this much.
_SMALL_WORD_WEIGHT, _SMALL_WORD_PHONES = 0.15, 3
# A word said alone is edited in every prompt, so each of its errors stands for fewer. It also gets a verdict with no
# other word beside it to put it in proportion.
_ALONE_WEIGHT = 0.5
# A missing prefix or ending often makes another word, so it counts for this much.
_AFFIX_WEIGHT = 6
# Learners drop a word's last consonant as often as they make the errors that teachers drill. It counts for this much.
_LAST_CONSONANT_WEIGHT = 5
# Learners mostly drop what follows a syllable's vowel. Any other missing sound counts for this much.
_EARLY_DROP_WEIGHT = 0.25
# How far, in log odds, a pair's own bias and a phone's are expected to lie from the rest.
_PAIR_SPREAD, _PHONE_SPREAD = 0.7, 0.2
# A rare edit stands for many errors, but no more than this many.
_HEAVIEST = 4
# Of labels, this share is wrong: the reader said another word, or the lexicon lacks their form.
_WRONG_LABELS = 0.001
# An edited prompt's error is heard more clearly than a real one, which the word around it partly hides. So each keeps
# a random share of its evidence, from this to all.
_LEAST_CLEAR = 0.7
_WRONG_STRESS_ODDS = 0.25


def minimise(model: nn.Module, loss: Callable[[], Tensor], steps: int) -> None:
    optimiser = torch.optim.LBFGS(model.parameters(), max_iter=steps, line_search_fn="strong_wolfe", history_size=30)

    def step() -> Tensor:
        optimiser.zero_grad()
        value = loss()
        torch.autograd.backward(value)
        return value

    optimiser.step(step)  # type: ignore[no-untyped-call]


def error_priors() -> Tensor:
    """[phone asked for, class said]."""
    is_vowel = torch.isin(torch.arange(SILENCE), torch.tensor(VOWELS))
    odds = functional.pad(torch.where(is_vowel[:, None] == is_vowel, _SAME_KIND, _OTHER_KIND), (0, 1), value=_NOTHING)
    for phone, near in enumerate(NEAR):
        odds[phone, near] += _NEAR
        odds[near, phone] += _NEAR_REVERSED
    for counted in COUNTED:
        odds[counted] += _COUNTED
    for pair in json.loads((ROOT / "models/evaluation/confusions.json").read_text()):
        asked, said = pair.split(">")
        odds[PHONE_ID[asked], PHONE_ID[said]] += _TAUGHT
    odds[PHONE_ID["R"], SILENCE] += _DROPPED_R
    odds[PHONE_ID["ER"], PHONE_ID["AH"]] += _DROPPED_R
    return odds.fill_diagonal_(1)


def _blurred(natives: Table, is_error: Tensor) -> list[Tensor]:
    """The head's inputs, with the evidence of each error weakened."""
    phones, features, gains, fits = natives.inputs
    chances = torch.rand(len(phones), generator=torch.Generator().manual_seed(0))
    shares = torch.where(is_error, _LEAST_CLEAR + (1 - _LEAST_CLEAR) * chances, 1)
    features = features.clone()
    features[:, natives.names.index("fit")] *= shares
    return [phones, features, torch.where(gains > 0, gains * shares[:, None], gains), fits]


def _importance(natives: Table) -> Tensor:
    """What each phone's error counts for, by its kind and its place."""
    is_dropped, is_function_word = natives["said"] == SILENCE, natives.feature("functionWord") > 0
    is_affix = natives.pooled(is_dropped.float(), "word", "sum")[natives["word"]] > 1
    is_coda, is_lone_drop = natives.feature("coda") > 0, is_dropped & ~is_affix
    kinds = [
        (is_function_word & (natives.feature("wordPhones") <= _SMALL_WORD_PHONES), _SMALL_WORD_WEIGHT),
        (is_affix, _AFFIX_WEIGHT),
        (is_lone_drop & ~is_coda, _EARLY_DROP_WEIGHT),
        (is_lone_drop & is_coda & (natives.feature("last") > 0) & ~is_function_word, _LAST_CONSONANT_WEIGHT),
        (natives.is_alone, _ALONE_WEIGHT),
    ]
    return torch.stack([torch.where(holds, weight, 1.0) for holds, weight in kinds]).prod(0)


def fit_sound_head(natives: Table) -> SoundHead:
    phones, said = natives["phones"], natives["said"].long()
    # An edit that asks for a sound which the accent accepts there is no error.
    is_error = (said != UNKNOWN) & (natives["gains"].gather(1, said.clamp(min=0)[:, None])[:, 0] > NO_GAIN)
    kept = is_error | (said == phones)
    inputs, phones, said = [values[kept] for values in _blurred(natives, is_error)], phones[kept], said[kept]
    # Each error counts as often as the priors would have it happen.
    priors, counts = (
        error_priors(),
        torch.bincount(phones * CLASSES + said, minlength=SILENCE * CLASSES).view(-1, CLASSES),
    )
    weights = (priors * counts.diagonal()[:, None] / counts)[phones, said].clamp(max=_HEAVIEST)
    weights *= torch.where(is_error, _importance(natives), 1)[kept]
    head = SoundHead(natives.names, inputs[1], priors.log())

    def loss() -> Tensor:
        likelihoods = head(*inputs).softmax(1).gather(1, said[:, None])[:, 0] + _WRONG_LABELS
        spreads = (
            head.pair_biases / _PAIR_SPREAD,
            torch.cat([head.phone_slopes, head.phone_biases], 1) / _PHONE_SPREAD,
        )
        shrinkage = sum(values.square().sum() for values in spreads)
        return torch.as_tensor((shrinkage / 2 - (weights * likelihoods.log()).sum()) / weights.sum())

    minimise(head, loss, 80)
    return head


def fit_stress_head(natives: Table) -> StressHead:
    has_stress = natives.feature("hasStress") > 0
    kept = has_stress & (natives["index"] == 0) & (natives["wrongStress"] != UNKNOWN)
    features, wrong = natives["features"][kept], natives["wrongStress"][kept]
    head, weight = (
        StressHead(natives.names, features),
        _WRONG_STRESS_ODDS * (1 - wrong).sum() / wrong.sum().clamp(min=1),
    )
    minimise(head, lambda: functional.binary_cross_entropy_with_logits(head(features), wrong, pos_weight=weight), 50)
    return head
