"""Fine-tunes the teacher: frames by cross-entropy, and its embedding through a classifier fitted beside it.

Frames are labelled as they are met, by the product's Viterbi on the model's own posteriors with a bonus for
agreeing with PocketSphinx. So PocketSphinx places the boundaries, and the model mends its gross errors."""

import time
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from sklearn.metrics import precision_recall_curve, roc_auc_score
from torch import Tensor, nn
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

import examples
from corpora import SAMPLE_RATE, Utterance, Word
from edits import AS_ASKED, Prompt, make_prompt
from joint import Heard, Joint, Positions, hear, judge
from kernels import Kernels
from phones import CLASSES, SILENCE, VOWELS
from scorer import MISPRONOUNCED, NATIVE_WEIGHT, PASSAGE, RATING, SAID, scorer_loss
from teacher import Teacher

BATCH_SECONDS = 40
POCKETSPHINX_BONUS = 3


def _timed_positions(words: list[Word], frames: int) -> Positions:
    positions = np.full(frames, -1)
    spans = [(w.bounds[i], w.bounds[i + 1]) for w in words if w.bounds for i in range(len(w.phones))]
    for position, (start, end) in enumerate(spans):
        positions[round(start * 50) : round(end * 50)] = position
    return positions


def _frame_labels(heard: Heard, kernels: Kernels, utterance: Utterance) -> Positions | None:
    """None for a learner whom PocketSphinx could not align. On natives it makes few gross errors, and stands."""
    positions = _timed_positions(utterance.words, len(heard.posteriors))
    if utterance.native or not utterance.words:
        return positions
    words = [word.phones for word in utterance.words]
    classes = np.array([*(phone for phones in words for phone in phones), SILENCE])[positions]
    bonus = POCKETSPHINX_BONUS * np.eye(CLASSES, dtype=np.float32)[classes]
    return heard.align(kernels, words, bonus) if utterance.words[0].bounds else None


def frame_loss(heard: Heard, words: list[Word], positions: Positions) -> Tensor:
    """Summed over frames. A phone that the experts called wrong teaches "not this phone"; an accented one, nothing."""
    table = [
        (phone, rating, stress == 1, phone in VOWELS and stress < 2 and w.stress_right and w.stress.count(1) == 1)
        for w in words
        for phone, rating, stress in zip(w.phones, w.ratings, w.stress, strict=True)
    ]
    phone, rating, stressed, stress_known = torch.tensor([*table, (SILENCE, 2.0, 0, 0)])[positions].unbind(-1)
    expected = heard.posteriors.gather(1, phone.long()[:, None])[:, 0]
    right = (rating - 1.2).clamp(min=0) / 0.8
    loss = -(0.97 * expected + 0.03 * heard.posteriors.mean(1)) * right
    loss -= 0.5 * torch.log1p(-0.99 * expected.exp()) * (rating < 0.5)
    loss += 0.3 * functional.binary_cross_entropy_with_logits(heard.stress, stressed, reduction="none") * stress_known
    return loss.sum()


def _phones(prompt: Prompt) -> list[list[int]]:
    return [[target.phone for target in word] for word in prompt.words]


def _batch_loss(rng: Generator, model: Joint, kernels: Kernels, batch: list[Utterance], words: list[Word]) -> Tensor:
    features = [examples.varied_features(rng, kernels, utterance) for utterance in batch]
    loss, rows, weights = torch.zeros(()), [], []
    for utterance, heard in zip(batch, hear(model, features), strict=True):
        if (positions := _frame_labels(heard, kernels, utterance)) is not None:
            # Experts pass some sounds that are plainly other phones, so learners say less about what a phone is.
            weight = 1 if utterance.native else 0.5
            loss = loss + weight * frame_loss(heard, utterance.words, positions) / (BATCH_SECONDS * 50)
        if utterance.words:
            share = 0.35 if utterance.native else 0.35 * (rng.random() < 0.4)
            prompt = make_prompt(rng, utterance, words, share)
            if (positions := heard.align(kernels, _phones(prompt))) is not None:
                rows.append((heard, prompt, positions))
                weights.append(NATIVE_WEIGHT if utterance.native else 1.0)
    return 1.2 * loss + (scorer_loss(*judge(model, rows, weights)) if rows else 0)


@torch.no_grad()
def report(model: Joint, kernels: Kernels, development: list[Utterance]) -> str:
    """A guide while fitting. The figures that count come from `phonemark evaluate`."""
    rng, words = np.random.default_rng(0), [word for utterance in development for word in utterance.words]
    phones, passages, edited = [], [], []
    for batch in examples.batches(rng, [len(u.samples) for u in development], BATCH_SECONDS * SAMPLE_RATE):
        utterances = [development[i] for i in batch]
        all_heard = hear(model, [kernels.log_mel(u.samples) for u in utterances])
        for share in (0, 0.3):
            prompts = [make_prompt(rng, utterance, words, share) for utterance in utterances]
            aligned = [(h, p, h.align(kernels, _phones(p))) for h, p in zip(all_heard, prompts, strict=True)]
            rows = [(h, p, positions) for h, p, positions in aligned if positions is not None]
            out, labels = judge(model, rows, [1.0] * len(rows))
            real = labels.word_size > 0
            if share:
                other = 1 - out[..., SAID].softmax(-1)[..., AS_ASKED]
                edited.append(torch.stack([other, labels.said], -1)[labels.said >= 0])
            else:
                phones.append(
                    torch.stack([out[..., RATING].sigmoid(), out[..., MISPRONOUNCED], labels.rating], -1)[real]
                )
                total = (out[..., PASSAGE.start].sigmoid() * real).sum(1) / real.sum(1)
                passages.append(torch.stack([total, labels.passage[:, 0]], -1))
    rating, odds, truth = torch.cat(phones).T.numpy()
    precision, recall, _ = precision_recall_curve(truth < 1.5, odds)
    other, said = torch.cat(edited).T.numpy()
    return (
        f"phone r {np.corrcoef(rating, truth)[0, 1]:.3f}, "
        f"best F1 {np.max(2 * precision * recall / (precision + recall + 1e-9)):.3f}, "
        f"sentence r {np.corrcoef(torch.cat(passages).T.numpy())[0, 1]:.3f}, "
        f"made-up errors AUC {roc_auc_score(said > 0, other):.3f}"
    )


def fit_teacher(
    learners: list[Utterance], development: list[Utterance], natives: list[Utterance], checkpoint: Path, epochs: int
) -> Teacher:
    """The average of the late weights. Goes on from `checkpoint`, which is written after every epoch."""
    torch.manual_seed(0)
    model, kernels = Joint(), Kernels()
    model.teacher.load_whisper()
    average = AveragedModel(model, multi_avg_fn=get_ema_multi_avg_fn(0.992))  # type: ignore[no-untyped-call]
    pretrained = [p for name, p in model.teacher.named_parameters() if not name.startswith(("head", "layer_shares"))]
    fresh = [*model.teacher.head.parameters(), model.teacher.layer_shares, *model.scorer.parameters()]
    peaks = (2.5e-4, 1e-3)
    optimiser = torch.optim.AdamW([{"params": pretrained}, {"params": fresh}], weight_decay=0.05, fused=True)
    state = nn.ModuleDict({"model": model, "average": average})
    first_epoch = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        state.load_state_dict(saved["state"])
        optimiser.load_state_dict(saved["optimiser"])
        first_epoch = saved["epoch"] + 1
    averaged = average.module
    assert isinstance(averaged, Joint)

    words = [word for utterance in learners + natives[::8] for word in utterance.words]
    for epoch in range(first_epoch, epochs):
        started, rng = time.monotonic(), np.random.default_rng(epoch)
        varied = examples.epoch(rng, learners, natives)
        batches = examples.batches(rng, [len(u.samples) for u in varied], BATCH_SECONDS * SAMPLE_RATE)
        model.train()
        for step, batch in enumerate(batches):
            done = epoch + step / len(batches)
            for group, peak in zip(optimiser.param_groups, peaks, strict=True):
                group["lr"] = peak * min(done * 2 + 0.01, 1, 1.25 * (1 - done / epochs) + 0.02)
            optimiser.zero_grad()
            torch.autograd.backward(_batch_loss(rng, model, kernels, [varied[i] for i in batch], words))
            nn.utils.clip_grad_norm_(model.parameters(), 2)
            optimiser.step()
            if step % 4 == 0:
                average.update_parameters(model)
        torch.save({"state": state.state_dict(), "optimiser": optimiser.state_dict(), "epoch": epoch}, checkpoint)
        figures = report(averaged.eval(), kernels, development) if (epochs - epoch) % 3 == 1 else ""
        print(f"epoch {epoch + 1} of {epochs}, {time.monotonic() - started:.0f} s. {figures}", flush=True)
    return averaged.teacher.eval()
