"""The per-phone classifier. docs/models.md lists its inputs and outputs.

It is small, and each output moves only one way with each piece of evidence, so more evidence of an error can never
make a phone more right.

The runtime compiles each kind of operator in a first request, so the large ones are kept out of the graph: Cast, Clip,
Gemm, Pad and Split."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from phones import CLASSES, SILENCE

INPUTS = ("phones", "features", "gains", "fits")
RATINGS = ("errorProbability", "score", "wordScore", "accuracy", "prosody")
OUTPUTS = ("said", "stressError", *RATINGS)
NO_GAIN = -100  # as in engine/evidence/free-decode.ts
_NEVER = -30.0

_TIMES = ("seconds", "wordPace", "gapBefore", "gapAfter")
_PLACE = ("functionWord", "unstressed", "weak", "coda", "first", "last", "wordPhones", "alone", *_TIMES)
_MEASURES = ("meant", "sound", "rating", "wordRating", "accuracy", "fluency", "prosody", "total")
_GOOD_SIGNS = ("fit", *(name + scope for name in _MEASURES for scope in ("", "InWord", "Nearby")))
_BAD_SIGNS = ("gain", "wordGain", "gainBefore", "gainAfter", "unsaid", "unsaidAffix", "swapped", "besideInserted")
_STRESS = ("stressMargin", "levelMargin", "pitchMargin", "lengthMargin")
_HIDDEN = 32
# In log odds: how rare an error is that counts as it stands, and how much graver a rarer one can be.
_COMMON_ERROR, _GRAVEST = 3.0, 5.0


def squash(x: Tensor) -> Tensor:
    """Like x near 0, and like its logarithm far away."""
    return x.sign() * torch.log(1 + x.abs())


def _at_least(x: Tensor, least: float) -> Tensor:
    return x.maximum(torch.full((), least))


class _Linear(nn.Linear):
    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weight.T + self.bias


def _is_asked(phones: Tensor) -> Tensor:
    """[phones, CLASSES]."""
    return torch.arange(CLASSES, dtype=phones.dtype) == phones[:, None]


class _Columns(nn.Module):
    """Some of the features by name, on a common scale, and kept within the range that was fitted on."""

    def __init__(self, names: Sequence[str], wanted: Sequence[str], examples: Tensor) -> None:
        super().__init__()
        self.places = nn.Buffer(torch.tensor([names.index(name) for name in wanted]))
        self.units = nn.Buffer(torch.tensor([0.05 if name in _TIMES else 2.0 for name in wanted]))
        values = squash(examples[:, self.places] / self.units)
        self.low, self.high = (nn.Buffer(bound) for bound in values.aminmax(dim=0))
        self.mean, self.spread = nn.Buffer(values.mean(0)), nn.Buffer(values.std(0).clamp(min=0.2))

    def forward(self, features: Tensor) -> Tensor:
        values = squash(features.index_select(1, self.places) / self.units)
        return (values.maximum(self.low).minimum(self.high) - self.mean) / self.spread


class SoundHead(nn.Module):
    """Which sound was said: the log odds of each other phone, and of nothing, against the one that was asked for.

    They are the pair's prior, plus the evidence, weighed by how much it is worth in this place in a word."""

    def __init__(self, names: Sequence[str], examples: Tensor, log_priors: Tensor) -> None:
        super().__init__()
        self.place = _Columns(names, _PLACE, examples)
        self.columns = [names.index(name) for name in ("fit", "unsaid", "unsaidAffix")]
        self.log_priors = nn.Buffer(log_priors)
        self.pair_biases = nn.Parameter(torch.zeros(SILENCE, CLASSES))
        self.phone_slopes = nn.Parameter(torch.zeros(SILENCE, len(_PLACE)))
        self.phone_biases = nn.Parameter(torch.zeros(SILENCE, 1))
        # Each has a row for another phone, and one for nothing.
        self.kinds = nn.Buffer(functional.one_hot((torch.arange(CLASSES) == SILENCE).long()).T.float())
        self.biases, self.worth = _Linear(len(_PLACE), 2), nn.Linear(len(_PLACE), 2, bias=False)
        self.slopes = nn.Parameter(torch.zeros(8, 2))
        for values in (*self.biases.parameters(), self.worth.weight):
            nn.init.zeros_(values)

    def forward(self, phones: Tensor, features: Tensor, gains: Tensor, fits: Tensor) -> Tensor:
        place = self.place(features)
        fit, *unsaid = (features[:, column, None] for column in self.columns)
        # A gain grows with the phone's length, and so with a slow speaker's every quirk. The lead in fit does not.
        leads = (fits - fit) / 4
        signs = [
            squash(gains / 2),
            squash(gains / 10),
            squash(fits),
            -squash(fit),
            leads,
            (leads - 1.5).relu(),
            *unsaid,
        ]
        slopes = functional.softplus(self.slopes) @ self.kinds
        evidence = sum(sign * slope for sign, slope in zip(signs, slopes.unbind(), strict=True))
        own = (self.phone_slopes[phones] * place).sum(1, keepdim=True)
        priors = (
            (self.log_priors + self.pair_biases + self.phone_biases)[phones] + self.biases(place) @ self.kinds + own
        )
        log_odds = torch.where(gains > NO_GAIN, priors + (self.worth(place) @ self.kinds).exp() * evidence, _NEVER)
        return torch.where(_is_asked(phones), 0.0, log_odds)


def wrong_log_odds(log_odds: Tensor, phones: Tensor) -> Tensor:
    return torch.where(_is_asked(phones), _NEVER, log_odds).logsumexp(1)


class _Rising(nn.Module):
    """A linear layer with no negative weight."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.rand(inputs, outputs) / inputs)

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.weights.abs()


class ExaminerHead(nn.Module):
    """What an examiner would give: log odds for each of RATINGS.

    It is told the odds that the sound was another, and those odds again with each other sound weighed by how grave an
    error it is. Examiners forgive the errors that they often hear, so a rare one starts as the graver."""

    def __init__(self, names: Sequence[str], examples: Tensor, log_priors: Tensor) -> None:
        super().__init__()
        self.usual_gravity = nn.Buffer((-log_priors - _COMMON_ERROR).clamp(-1, _GRAVEST))
        self.gravity = nn.Parameter(torch.zeros(SILENCE, CLASSES))
        self.good, self.bad = _Columns(names, _GOOD_SIGNS, examples), _Columns(names, _BAD_SIGNS, examples)
        self.place = _Columns(names, _PLACE, examples)
        signs = len(_GOOD_SIGNS) + len(_BAD_SIGNS) + 2
        self.into, self.out = _Rising(signs, _HIDDEN), _Rising(_HIDDEN + signs, len(RATINGS))
        self.place_biases = _Linear(len(_PLACE), _HIDDEN)
        self.phone_biases = nn.Parameter(torch.zeros(SILENCE, _HIDDEN))
        self.biases = nn.Parameter(torch.tensor([3.0, 3, 2.5, 1.2, 1.2]))
        self.directions = nn.Buffer(torch.tensor([-1.0 if name == "errorProbability" else 1 for name in RATINGS]))
        nn.init.uniform_(self.place_biases.bias, -1, 2)

    def forward(self, phones: Tensor, features: Tensor, log_odds: Tensor) -> Tensor:
        weighed = log_odds + (self.usual_gravity + self.gravity).index_select(0, phones)
        wrong = torch.stack([wrong_log_odds(odds, phones) for odds in (log_odds, weighed)], 1)
        signs = torch.cat([self.good(features), -self.bad(features), -_at_least(wrong, -8.0) / 3], 1)
        hidden = (self.into(signs) + self.place_biases(self.place(features)) + self.phone_biases[phones]).tanh()
        rightness: Tensor = self.out(torch.cat([hidden, signs], 1)) + self.biases
        return rightness * self.directions


class StressHead(nn.Module):
    """The log odds that the word's main stress was in the wrong place."""

    def __init__(self, names: Sequence[str], examples: Tensor) -> None:
        super().__init__()
        self.margins, self.has_stress = _Columns(names, _STRESS, examples), names.index("hasStress")
        self.out, self.bias = _Rising(len(_STRESS), 1), nn.Parameter(torch.zeros(()))

    def forward(self, features: Tensor) -> Tensor:
        log_odds = self.bias - self.out(self.margins(features))[:, 0]
        return torch.where(features[:, self.has_stress] > 0, log_odds, _NEVER)


class Classifier(nn.Module):
    def __init__(self, sounds: SoundHead, examiner: ExaminerHead, stress: StressHead) -> None:
        super().__init__()
        self.sounds, self.examiner, self.stress = sounds, examiner, stress

    def forward(self, phones: Tensor, features: Tensor, gains: Tensor, fits: Tensor) -> tuple[Tensor, ...]:
        """OUTPUTS, as probabilities."""
        log_odds = self.sounds(phones, features, gains, fits)
        ratings = self.examiner(phones, features, log_odds).sigmoid()
        shares = (log_odds.softmax(1), self.stress(features).sigmoid(), *(ratings[:, at] for at in range(len(RATINGS))))
        # ONNX Runtime's sigmoid can pass its bounds by a rounding error.
        return tuple(_at_least(values, 0.0).minimum(torch.ones(())) for values in shares)
