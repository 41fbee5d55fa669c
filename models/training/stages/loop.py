"""The training loop that the teacher and the encoder share."""

import math
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from data.batches import Batch, batches
from data.clips import UNKNOWN
from data.examples import Examples
from settings import Schedule

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
# That kind of attention is compiled anew for each shape of batch, which costs more than it saves.
torch.backends.cuda.enable_cudnn_sdp(False)
_CHECKPOINT_SECONDS = 120
_REPORTS = 3
_WARM_UP = 0.04
# The rate of a layer that starts from nothing, against a pretrained one's; and the most that it may be.
_FRESH_RATE, _HIGHEST_RATE = 5, 1e-3


def half_precision() -> AbstractContextManager[None]:
    """bf16, where the hardware has it."""
    has_it = DEVICE.type == "cuda" or torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast(DEVICE.type, torch.bfloat16, enabled=bool(has_it))


def weighted_mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / weights.sum().clamp(min=1)


def known_losses(log_odds: Tensor, chances: Tensor) -> Tensor:
    """Cross-entropies, with 0 for a label that is UNKNOWN."""
    losses = nn.functional.binary_cross_entropy_with_logits(log_odds, chances.clamp(min=0), reduction="none")
    return losses * (chances != UNKNOWN)


def known_loss(log_odds: Tensor, chances: Tensor, weights: Tensor | float = 1) -> Tensor:
    """Their mean, over the labels that are known."""
    return weighted_mean(known_losses(log_odds, chances), (chances != UNKNOWN) * weights)


@dataclass
class Task:
    model: nn.Module
    loss: Callable[[Batch, float], Tensor]  # it is also told the share of the steps that are done
    report: Callable[[], str]
    seed: int


def _optimiser(model: nn.Module, peak_rate: float) -> torch.optim.Optimizer:
    groups: dict[tuple[float, float], list[Tensor]] = {}
    for name, values in model.named_parameters():
        is_fresh = "conv" not in name and "layers" not in name
        rate = min(_FRESH_RATE * peak_rate, _HIGHEST_RATE) if is_fresh else peak_rate
        groups.setdefault((rate, 0.05 * (values.ndim > 1)), []).append(values)
    listed = [{"params": values, "peak": rate, "weight_decay": decay} for (rate, decay), values in groups.items()]
    return torch.optim.AdamW(listed, betas=(0.9, 0.98), fused=True)


def fit(task: Task, sources: list[Examples], schedule: Schedule, out: Path) -> None:
    """Goes on from the checkpoint in `out`, if there is one."""
    model, checkpoint = task.model.to(DEVICE), out / "checkpoint.pt"
    optimiser, step = _optimiser(model, schedule.peak_rate), 0
    if checkpoint.exists():
        weights, moments, step = torch.load(checkpoint, DEVICE)
        model.load_state_dict(weights)
        optimiser.load_state_dict(moments)
    started = saved = time.monotonic()
    model.train()
    for batch in batches(sources, schedule, task.seed, step, DEVICE):
        done = (step + 0.5) / schedule.steps
        for group in optimiser.param_groups:
            group["lr"] = group["peak"] * min(done / _WARM_UP, math.cos(done * math.pi / 2) ** 2 + 0.005)
        with half_precision():
            loss = task.loss(batch, done)
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(model.parameters(), 2)
        optimiser.step()
        step += 1
        if time.monotonic() - saved > _CHECKPOINT_SECONDS:
            torch.save((model.state_dict(), optimiser.state_dict(), step), checkpoint.with_suffix(".new"))
            checkpoint.with_suffix(".new").replace(checkpoint)
            saved = time.monotonic()
        if step == schedule.steps or step % max(schedule.steps // _REPORTS + 1, 100) == 0:
            model.eval()
            print(f"step {step} of {schedule.steps}, {time.monotonic() - started:.0f} s, loss {loss.item():.3f}")
            print(task.report(), flush=True)
            model.train()
    model.eval()
    checkpoint.unlink(missing_ok=True)


def save_weights(model: nn.Module, out: Path) -> None:
    save_file({name: values.half() for name, values in model.state_dict().items()}, out / "weights.safetensors")
