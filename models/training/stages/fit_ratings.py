"""Fits the classifier's examiner, and the fluency score, to the experts' ratings."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from data.clips import PASSAGE_SCORES, UNKNOWN
from networks.classifier import ExaminerHead, SoundHead, wrong_log_odds
from phones import CLASSES, KNOWN_FOR, SILENCE, VOWELS
from stages.fit_sounds import minimise
from stages.loop import known_loss, known_losses, weighted_mean
from stages.table import Table, is_learner

# A phone is mispronounced when the experts' mean is below this.
MARKED_BELOW = 0.75
# What a native's reading is taken to earn, and how much it counts against a learner's.
_NATIVE_RATING, _NATIVE_PASSAGE, _NATIVE_WEIGHT = 0.997, 0.98, 0.2
# The corpus has no reader with a good accent and wrong words, and without some the examiner would pass anything in a
# good accent. So natives' edited prompts stand in: for each kind of error, what it earns and how much it counts. They
# count for little, or the examiner would expect errors of natives, and mark their right words. Errors of the kinds
# that the experts met are left to them.
_MADE_UP = {"other sound": (0.15, 0.09), "other word": (0.05, 0.15)}
# Only those that are heard beyond doubt stand in.
_HEARD_LOG_ODDS = 4.5
_EPOCHS, _READINGS_A_STEP, _PEAK_RATE = 60, 200, 0.02
_DECAYS = {
    "gravity": 2e-6,
    "phone_biases": 6e-5,
    "place_biases.weight": 6e-5,
    "into.weights": 1.2e-5,
    "out.weights": 4e-5,
}


def passage_ratings(table: Table, name: str) -> tuple[Tensor, Tensor]:
    """For each reading, with its weight."""
    column = PASSAGE_SCORES.index(name)
    rows = [
        (one["passage"][column], 1) if is_learner(one) else (_NATIVE_PASSAGE, _NATIVE_WEIGHT) for one in table.readings
    ]
    return torch.tensor(rows).unbind(1)  # type: ignore[return-value]


def _errors_met() -> Tensor:
    """[asked for, said]: a vowel for a vowel, nothing for a sound, or what Mandarin speakers are known for."""
    is_vowel = torch.isin(torch.arange(CLASSES), torch.tensor(VOWELS))
    met = is_vowel[:, None] & is_vowel
    met[:, SILENCE] = True
    for pair in KNOWN_FOR["zh"]:
        met[pair] = True
    return met


@torch.no_grad()
def _made_up_errors(natives: Table, sounds: SoundHead) -> list[Tensor]:
    """The examiner's inputs for the edited phones that were heard to be wrong, then their ratings and weights."""
    phones, said, log_odds = natives["phones"], natives["said"].long(), sounds(*natives.inputs)
    is_edited = (said != UNKNOWN) & (said != phones)
    is_met = _errors_met()[phones, said] & (natives.feature("unsaidAffix") == 0)
    kinds = [is_edited & ~is_met, natives["otherWord"] > 0]
    ratings, weights = (torch.stack(kinds, 1).float() @ torch.tensor(list(_MADE_UP.values()))).unbind(1)
    kept = (weights > 0) & (wrong_log_odds(log_odds, phones) > _HEARD_LOG_ODDS) & ~natives.is_alone
    return [values[kept] for values in (phones, natives["features"], log_odds, ratings, weights)]


class _Part:
    """Some of the readings, and some of the made-up errors: what one step is taken on."""

    def __init__(self, table: Table, sounds: SoundHead, errors: list[Tensor]) -> None:
        self._table, self._errors = table, errors
        self._inputs = (table["phones"], table["features"], sounds(*table.inputs).detach())
        self._passages = [passage_ratings(table, name) for name in ("accuracy", "prosodic")]
        weights = self._passages[0][1][table["reading"]]
        self._rating, word = (
            torch.where(weights < 1, _NATIVE_RATING, table[name]) for name in ("rating", "wordRating")
        )
        self._marked = torch.where(self._rating == UNKNOWN, UNKNOWN, (self._rating < MARKED_BELOW).float())
        # Words alone are few, and no learner reads one, so each counts as much as a learner's phone.
        self._weights = torch.where(table.is_alone, 1, weights)
        self._words = table.pooled(word, "word"), table.pooled(self._weights, "word")

    def loss(self, head: ExaminerHead) -> Tensor:
        def pooled(log_odds: Tensor, by: str) -> Tensor:
            return self._table.pooled(log_odds.sigmoid(), by).logit(1e-6)

        error, score, word, *wholes = head(*self._inputs).unbind(1)
        loss = known_loss(error, self._marked, self._weights) + 2 * known_loss(score, self._rating, self._weights)
        loss += known_loss(pooled(word, "word"), *self._words)
        for ours, theirs in zip(wholes, self._passages, strict=True):
            loss += 3 * known_loss(pooled(ours, "reading"), *theirs)
        *inputs, ratings, weights = self._errors
        made_up = known_losses(head(*inputs)[:, :2], torch.stack([1 - ratings / 2, ratings], 1))
        return loss + (made_up * weights[:, None]).sum() / self._weights.sum()


def fit_examiner_head(table: Table, natives: Table, sounds: SoundHead) -> ExaminerHead:
    torch.manual_seed(0)
    errors, count = _made_up_errors(natives, sounds), -(-len(table.readings) // _READINGS_A_STEP)
    parts = [
        _Part(Table.of(table.names, table.readings[at::count]), sounds, [values[at::count] for values in errors])
        for at in range(count)
    ]
    head = ExaminerHead(table.names, table["features"], sounds.log_priors)
    optimiser = torch.optim.Adam(head.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, _PEAK_RATE, total_steps=_EPOCHS * count, pct_start=0.1)
    for part in parts * _EPOCHS:
        loss = part.loss(head) + sum(decay * head.get_parameter(name).square().sum() for name, decay in _DECAYS.items())
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
    return head


def fit_fluency(table: Table) -> dict[str, float]:
    """The manifest's `fluency` section."""
    names = list(table.readings[0]["timing"])
    measures = torch.tensor([[float(one["timing"][name]) for name in names] for one in table.readings])
    theirs, reading_weights = passage_ratings(table, "fluency")
    fitted = nn.ParameterList([torch.zeros(len(names))])

    def loss() -> Tensor:
        ours = (-measures @ functional.softplus(fitted[0])).exp()
        return weighted_mean((ours - theirs).square(), reading_weights)

    minimise(fitted, loss, 100)
    return {name: round(weight, 3) for name, weight in zip(names, functional.softplus(fitted[0]).tolist(), strict=True)}
