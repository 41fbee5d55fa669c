"""Fits the classifier that ships: a few scorers on the product's own evidence, whose outputs are averaged."""

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

import examples
from edits import AS_ASKED
from evidence import Example
from phones import SILENCE
from scorer import MISPRONOUNCED, NATIVE_WEIGHT, PASSAGE, RATING, SAID, WORD, Labels, Scorer, scorer_loss

MEMBERS = 3
EPOCHS = 3
BATCH_PHONES = 700
# RATINGS in engine/artifacts.ts.
OUTPUTS = ["errorProbability", "score", "anotherPhone", "nothingSaid", "wordScore", "stressError"]
OUTPUTS += ["overall", "accuracy", "fluency", "prosody"]
_STRESS_MARGINS = slice(-4, None)


def _squash(features: Tensor) -> Tensor:
    return features.sign() * (features.abs() + 1).log()


class Classifier(nn.Module):
    """Its inputs and outputs are the contract of docs/models.md."""

    centre: Tensor
    spread: Tensor
    said_offsets: Tensor
    platt: Tensor

    def __init__(self, features: Tensor) -> None:
        """`features`: a sample of rows, to standardise by."""
        super().__init__()
        self.register_buffer("centre", _squash(features).mean(0))
        self.register_buffer("spread", _squash(features).std(0) + 1e-3)
        self.members = nn.ModuleList(Scorer(features.shape[1], drop=0.2) for _ in range(MEMBERS))
        self.stress = nn.Linear(4, 1)
        # calibrate.py sets these two: what "something else was said" counts for in each phone; a slope and an offset.
        self.register_buffer("said_offsets", torch.zeros(SILENCE))
        self.register_buffer("platt", torch.tensor([1.0, 0.0]))

    def standardise(self, features: Tensor) -> Tensor:
        return (_squash(features) - self.centre) / self.spread

    def averaged(self, phones: Tensor, features: Tensor, posteriors: Tensor, embeddings: Tensor) -> Tensor:
        inputs = [x[None] for x in (phones, self.standardise(features), posteriors, embeddings)]
        return torch.stack([member(*inputs)[0] for member in self.members]).mean(0)

    def stress_error(self, features: Tensor) -> Tensor:
        return torch.sigmoid(self.stress(self.standardise(features)[:, _STRESS_MARGINS])[:, 0])

    def forward(self, phones: Tensor, features: Tensor, posteriors: Tensor, embeddings: Tensor) -> tuple[Tensor, ...]:
        out = self.averaged(phones, features, posteriors, embeddings)
        error = torch.sigmoid(self.platt[0] * error_odds(*log_odds(out), self.said_offsets[phones]) + self.platt[1])
        said = out[:, SAID].softmax(-1)
        scores, stress = out.sigmoid(), self.stress_error(features)
        return error, scores[:, RATING], said[:, 1], said[:, 2], scores[:, WORD], stress, *scores[:, PASSAGE].unbind(1)


def log_odds(out: Tensor) -> tuple[Tensor, Tensor]:
    """That an expert would call the phone mispronounced, and that another phone or none was said."""
    said = out[:, SAID]
    return out[:, MISPRONOUNCED], said[:, 1:].logsumexp(1) - said[:, AS_ASKED]


def error_odds(expert: Tensor, said: Tensor, offsets: Tensor) -> Tensor:
    """Either finding is enough."""
    return torch.maximum(expert, said + offsets)


def inputs_of(example: Example) -> list[Tensor]:
    return [torch.from_numpy(values) for values in example.alignment.evidence]


def _share(example: Example) -> float:
    """The experts' ratings are for the prompt as it was, so most learners are met that way and most natives edited."""
    if example.utterance.native:
        return 0.6 if example.edited else 0.4
    return 0.6 if example.miscue else 0.3 if example.edited else 1


def _fit_member(model: Classifier, member: nn.Module, passes: list[list[Example]], seed: int) -> None:
    rng = np.random.default_rng(seed)
    batches = []
    for _ in range(EPOCHS):
        chosen = [e for one in passes for e in one if e.read() and rng.random() < _share(e)]
        lengths = [len(example.alignment.evidence[0]) for example in chosen]
        batches += [[chosen[i] for i in batch] for batch in examples.batches(rng, lengths, BATCH_PHONES)]
    optimiser = torch.optim.AdamW(member.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 2e-3, total_steps=len(batches), pct_start=0.1)
    member.train()
    for batch in batches:
        columns = zip(*map(inputs_of, batch), strict=True)
        phones, features, posteriors, embeddings = (pad_sequence(list(c), batch_first=True) for c in columns)
        weights = [NATIVE_WEIGHT if example.utterance.native else 1.0 for example in batch]
        labels = Labels.of([example.prompt_as_read() for example in batch], weights)
        out = member(phones, model.standardise(features), posteriors, embeddings, labels.word_size > 0)
        optimiser.zero_grad()
        torch.autograd.backward(scorer_loss(out, labels))
        nn.utils.clip_grad_norm_(member.parameters(), 2)
        optimiser.step()
        schedule.step()


def stress_rows(found: list[Example]) -> tuple[Tensor, Tensor]:
    """A row of features for each learner's word that has a stress to get wrong, and whether the experts say it was."""
    rows, wrong = [], []
    for example in found:
        if example.edited or example.utterance.native:
            continue
        row = 0
        for word in (example.utterance.words[index] for index in example.read()):
            features = example.alignment.evidence[1][row]
            if features[_STRESS_MARGINS].any():
                rows.append(features)
                wrong.append(not word.stress_right)
            row += len(word.phones)
    return torch.from_numpy(np.stack(rows)), torch.tensor(wrong)


def fit_classifier(passes: list[list[Example]]) -> Classifier:
    torch.manual_seed(0)
    model = Classifier(torch.cat([inputs_of(example)[1] for example in passes[0] if example.read()]))
    for seed, member in enumerate(model.members):
        _fit_member(model, member, passes, seed)
        print(f"classifier {seed + 1} of {MEMBERS}", flush=True)

    # The corpus has too few wrong stresses for more than a line through the four margins.
    features, wrong = stress_rows([example for one in passes for example in one])
    line = LogisticRegression().fit(model.standardise(features)[:, _STRESS_MARGINS].numpy(), wrong.numpy())
    model.stress.load_state_dict({"weight": torch.tensor(line.coef_), "bias": torch.tensor(line.intercept_)})
    return model.eval()
