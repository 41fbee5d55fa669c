"""Makes the encoder from its teacher: pruned, then fitted to give the teacher's outputs on the same varied audio."""

import time
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

import examples
from corpora import SAMPLE_RATE, Utterance
from encoder import EMBEDDING, Encoder, Encoding
from kernels import Kernels
from phones import CLASSES, SILENCE
from prune import prune
from teacher import Teacher

BATCH_SECONDS = 24
PRUNING_BATCHES = 50
PEAK_RATE = 1e-4
# Against the divergence of the posteriors. The classifier reads their logs too, so the unlikely ones must be kept.
LOG_WEIGHT, STRESS_WEIGHT, EMBEDDING_WEIGHT = 0.1 / CLASSES, 0.02, 1 / EMBEDDING
SILENCE_WEIGHT = 0.25


def _frame_weights(taught: Encoding) -> Tensor:
    return 1 - (1 - SILENCE_WEIGHT) * taught.posteriors[..., SILENCE].detach().exp()


def distance(ours: Encoding, taught: Encoding) -> Tensor:
    gaps = taught.posteriors - ours.posteriors
    losses = (taught.posteriors.exp() * gaps + LOG_WEIGHT * gaps**2).sum(-1)
    losses += STRESS_WEIGHT * (ours.stress - taught.stress) ** 2
    losses += EMBEDDING_WEIGHT * ((ours.embeddings - taught.embeddings) ** 2).sum(-1)
    return (losses * _frame_weights(taught)).mean()


def _disturb(taught: Encoding) -> Tensor:
    """A random sum of the outputs, whose gradient has the curvature of `distance` as its covariance."""
    posteriors = taught.posteriors * (taught.posteriors.detach().exp() / 2 + LOG_WEIGHT).sqrt()
    stress, embeddings = taught.stress[..., None] * STRESS_WEIGHT**0.5, taught.embeddings * EMBEDDING_WEIGHT**0.5
    scaled = torch.cat([posteriors, stress, embeddings], -1)
    return (scaled * torch.randn_like(scaled) * _frame_weights(taught)[..., None].sqrt()).sum()


def _batches(rng: Generator, utterances: list[Utterance], varied: bool) -> list[Tensor]:
    """Each is cut to its shortest recording, so nothing is padded."""
    kernels, batches = Kernels(), []
    for batch in examples.batches(rng, [len(u.samples) for u in utterances], BATCH_SECONDS * SAMPLE_RATE):
        chosen = [utterances[index] for index in batch]
        features = [examples.varied_features(rng, kernels, u) if varied else kernels.log_mel(u.samples) for u in chosen]
        steps = min(one.shape[1] for one in features)
        batches.append(torch.from_numpy(np.stack([one[:, :steps] for one in features])))
    return batches


def distil(
    teacher: Teacher,
    learners: list[Utterance],
    development: list[Utterance],
    natives: list[Utterance],
    checkpoint: Path,
    epochs: int,
) -> Encoder:
    """Goes on from `checkpoint`, which is written after every epoch."""
    torch.manual_seed(0)
    encoder, first_epoch = Encoder(), 0
    optimiser = torch.optim.AdamW(encoder.parameters(), betas=(0.9, 0.98), weight_decay=0, fused=True)
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        encoder.load_state_dict(saved["state"])
        optimiser.load_state_dict(saved["optimiser"])
        first_epoch = saved["epoch"] + 1
    with torch.no_grad():
        unseen = [(batch, teacher(batch)) for batch in _batches(np.random.default_rng(0), development[::4], False)]

    for epoch in range(first_epoch, epochs):
        started, rng = time.monotonic(), np.random.default_rng(100 + epoch)
        batches = _batches(rng, examples.epoch(rng, learners, natives), varied=True)
        if epoch == 0:
            encoder.load_state_dict(prune(teacher, batches[:PRUNING_BATCHES], _disturb).state_dict())
        for step, features in enumerate(batches):
            done = epoch + step / len(batches)
            optimiser.param_groups[0]["lr"] = PEAK_RATE * min(done * 10 + 0.01, 1 - done / epochs)
            with torch.no_grad():
                taught = teacher(features)
            optimiser.zero_grad()
            torch.autograd.backward(distance(encoder(features), taught))
            nn.utils.clip_grad_norm_(encoder.parameters(), 1)
            optimiser.step()
        torch.save({"state": encoder.state_dict(), "optimiser": optimiser.state_dict(), "epoch": epoch}, checkpoint)
        with torch.no_grad():
            left = np.mean([distance(encoder(features), taught) for features, taught in unseen])
        print(f"epoch {epoch + 1} of {epochs}, {time.monotonic() - started:.0f} s. Distance {left:.4f}", flush=True)
    return encoder.eval()
