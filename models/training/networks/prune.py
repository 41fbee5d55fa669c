"""Cuts whisper-tiny down to the encoder's shape, by Optimal Brain Surgeon (Hassibi and Stork 1993) on whole units.

For a layer y = W x, let H be the mean of x x' and G that of g g', where g is the gradient at y of a random
disturbance of the model's output. Then removing the inputs u, with the other weights making up for them, costs

    trace(W_u' G W_u  inverse(inverse(H)_uu))        and leaves    W - W_u inverse(inverse(H)_uu) inverse(H)_u"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from networks.encoder import CHANNELS, HIDDEN, Encoder
from networks.teacher import Teacher

_UNITS_A_TURN = 64
_DAMPING = 1e-3
Moments = dict[str, tuple[Tensor, Tensor]]


def _moments(teacher: Teacher, names: list[str], batches: list[Tensor]) -> Moments:
    """H and G for each of the named layers. Its bias counts as the weight of one more input, which is always 1."""
    seen: dict[nn.Module, tuple[Tensor, Tensor]] = {}
    layers = [teacher.get_submodule(name) for name in names]
    hooks = [
        layer.register_forward_hook(lambda layer, x, y: seen.update({layer: (x[0].detach(), y)})) for layer in layers
    ]
    moments = dict.fromkeys(names, (torch.zeros(()), torch.zeros(())))
    for features in batches:
        states = teacher.states(features)
        gradients = torch.autograd.grad(states, [seen[layer][1] for layer in layers], torch.randn_like(states))
        for name, layer, g in zip(names, layers, gradients, strict=True):
            x = seen[layer][0]
            if isinstance(layer, nn.Conv1d):
                x, g = functional.pad(x, (1, 0)).unfold(2, 3, 2).transpose(1, 2).flatten(2), g.transpose(1, 2)
            g = g.flatten(0, 1)
            # Frames count by how much they matter to the output.
            x = functional.pad(x.flatten(0, 1), (0, 1), value=1) * g.norm(dim=1, keepdim=True).sqrt()
            moments[name] = moments[name][0] + x.T @ x, moments[name][1] + g.T @ g
    for hook in hooks:
        hook.remove()
    return moments


def keep_units(weights: Tensor, h: Tensor, g: Tensor, size: int, count: int) -> tuple[Tensor, Tensor]:
    """Which `count` units of `size` inputs each to keep, and their new weights. The last column, the bias, stays."""
    weights, h, g = weights.double(), h.double(), g.double()
    inverse = torch.linalg.inv(h + _DAMPING * h.diag().mean() * torch.eye(len(h), device=h.device))
    units = torch.arange((len(h) - 1) // size, device=h.device)
    while len(units) > count:
        inputs = torch.arange(len(units) * size, device=h.device).view(-1, size)
        own = torch.linalg.inv(inverse[inputs[:, :, None], inputs[:, None, :]])
        order = torch.einsum("oua,oub,uab->u", weights[:, inputs], (g @ weights)[:, inputs], own).argsort()
        turn = min(_UNITS_A_TURN, len(units) - count)
        cut, kept = inputs[order[:turn]].flatten(), order[turn:].sort().values
        rest = torch.cat([inputs[kept].flatten(), inputs.new_tensor([inputs.numel()])])
        making_up = torch.linalg.solve(inverse[cut][:, cut], inverse[cut][:, rest])
        weights = weights[:, rest] - weights[:, cut] @ making_up
        inverse, units = inverse[rest][:, rest] - inverse[rest][:, cut] @ making_up, units[kept]
    return units, weights.float()


def prune(teacher: Teacher, batches: list[Tensor]) -> Encoder:
    cuts = {"conv2": ("conv1", 3, CHANNELS)}
    cuts |= {f"layers.{index}.narrow": (f"layers.{index}.widen", 1, HIDDEN) for index in range(len(teacher.layers))}
    moments, state, encoder = _moments(teacher, list(cuts), batches), teacher.state_dict(), Encoder()
    for name, (source, size, count) in cuts.items():
        weights = torch.cat([state[f"{name}.weight"].flatten(1), state[f"{name}.bias"][:, None]], 1)
        units, weights = keep_units(weights, *moments[name], size, count)
        state[f"{name}.weight"] = weights[:, :-1].reshape(encoder.get_parameter(f"{name}.weight").shape)
        state[f"{name}.bias"] = weights[:, -1]
        state |= {f"{source}.{part}": state[f"{source}.{part}"][units] for part in ("weight", "bias")}
    encoder.load_state_dict(encoder.state_dict() | {k: v for k, v in state.items() if k.startswith(("conv", "layers"))})
    return encoder
