"""Fits the classifier's examiner, and the fluency score, to the experts' ratings."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from data.clips import PASSAGE_SCORES, UNKNOWN
from networks.classifier import ExaminerHead, SoundHead, wrong_log_odds
from stages.fit_sounds import minimise
from stages.loop import known_loss, known_losses, weighted_mean
from stages.table import Table, is_learner

# A phone is mispronounced when the experts' mean is below this.
MARKED_BELOW = 0.75
# What a native's reading is taken to earn, and how much it counts against a learner's.
_NATIVE_RATING, _NATIVE_PASSAGE, _NATIVE_WEIGHT = 0.997, 0.98, 0.25
# The corpus has no reader with a good accent and wrong words, and without some the examiner would pass anything in a
# good accent. So natives' edited prompts stand in: for each kind of error, what it earns and how much it counts. They
# count for little, or the examiner would expect errors of natives, and mark their right words.
_MADE_UP = {"near sound": (0.45, 0.04), "other sound": (0.15, 0.2), "other word": (0.05, 0.3)}
_HEARD_LOG_ODDS, _LEAST_NEAR_PRIOR = 2.8, -5
_STEPS = 300
_DECAYS = {
    "gravity": 2e-5,
    "phone_biases": 6e-4,
    "place_biases.weight": 6e-4,
    "into.weights": 1.2e-4,
    "out.weights": 4e-4,
}


def passage_ratings(table: Table, name: str) -> tuple[Tensor, Tensor]:
    """For each reading, with its weight."""
    column = PASSAGE_SCORES.index(name)
    rows = [
        (one["passage"][column], 1) if is_learner(one) else (_NATIVE_PASSAGE, _NATIVE_WEIGHT) for one in table.readings
    ]
    return torch.tensor(rows).unbind(1)  # type: ignore[return-value]


@torch.no_grad()
def _made_up_errors(natives: Table, sounds: SoundHead) -> tuple[list[Tensor], Tensor, Tensor]:
    """The examiner's inputs for the edited phones that were heard to be wrong, with their ratings and weights."""
    phones, said, log_odds = natives["phones"], natives["said"].long(), sounds(*natives.inputs)
    is_edited = (said != UNKNOWN) & (said != phones)
    is_near = (sounds.log_priors[phones, said] > _LEAST_NEAR_PRIOR) & (natives.feature("unsaidAffix") == 0)
    kinds = [is_edited & is_near, is_edited & ~is_near, natives["otherWord"] > 0]
    ratings, weights = (torch.stack(kinds, 1).float() @ torch.tensor(list(_MADE_UP.values()))).unbind(1)
    kept = (weights > 0) & (wrong_log_odds(log_odds, phones) > _HEARD_LOG_ODDS) & ~natives.is_alone
    return [values[kept] for values in (phones, natives["features"], log_odds)], ratings[kept], weights[kept]


def fit_examiner_head(table: Table, natives: Table, sounds: SoundHead) -> ExaminerHead:
    torch.manual_seed(0)
    phones, features = table["phones"], table["features"]
    log_odds = sounds(*table.inputs).detach()
    passages = [passage_ratings(table, name) for name in ("accuracy", "prosodic")]
    weights = passages[0][1][table["reading"]]
    rating, word_rating = (torch.where(weights < 1, _NATIVE_RATING, table[name]) for name in ("rating", "wordRating"))
    marked = torch.where(rating == UNKNOWN, UNKNOWN, (rating < MARKED_BELOW).float())
    # Words alone are few, and no learner reads one, so each counts as much as a learner's phone.
    weights = torch.where(table.is_alone, 1, weights)
    word_labels, word_weights = table.pooled(word_rating, "word"), table.pooled(weights, "word")

    errors, error_ratings, error_weights = _made_up_errors(natives, sounds)
    error_labels = torch.stack([1 - error_ratings / 2, error_ratings], 1)

    head = ExaminerHead(table.names, features, sounds.log_priors)
    optimiser = torch.optim.Adam(head.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.02, total_steps=_STEPS, pct_start=0.1)
    for _ in range(_STEPS):
        error, score, word, *wholes = head(phones, features, log_odds).unbind(1)
        loss = known_loss(error, marked, weights) + 2 * known_loss(score, rating, weights)
        loss += known_loss(table.pooled(word.sigmoid(), "word").logit(1e-6), word_labels, word_weights)
        for ours, (theirs, reading_weights) in zip(wholes, passages, strict=True):
            loss += 3 * known_loss(table.pooled(ours.sigmoid(), "reading").logit(1e-6), theirs, reading_weights)
        loss += (known_losses(head(*errors)[:, :2], error_labels) * error_weights[:, None]).sum() / weights.sum()
        loss += sum(decay * head.get_parameter(name).square().sum() for name, decay in _DECAYS.items())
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
