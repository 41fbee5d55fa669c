import numpy as np
import pytest
import torch

from data.batches import Batch
from data.clips import PHONE, Clip
from data.examples import Example, Examples
from networks.export_acoustic import RUN, quantise
from networks.prune import keep_units
from networks.teacher import Taught
from phones import CLASSES, PHONE_ID
from stages.losses import label_loss


@pytest.mark.parametrize("seed", range(5))
def test_no_activations_can_overflow_a_short_sum(seed):
    rng = np.random.default_rng(seed)
    weights = rng.standard_t(2 + 10 * seed, (16, 3 * RUN)).astype(np.float32)
    weights[0], weights[1] = 1, -1
    levels, scales = quantise(weights, np.eye(3 * RUN))

    assert np.abs(levels).max() <= 127
    assert (np.abs(levels * scales[:, None] - weights) <= 0.501 * scales[:, None]).all()
    for half in (0, 1):
        own = levels[:, np.arange(3 * RUN) // 2 % 2 == half].reshape(16, 3, -1)
        worst = 127 * np.maximum((own * (own > 0)).sum(2), -(own * (own < 0)).sum(2))
        assert 30_000 < worst.max() < 2**15


def test_rounding_moves_the_outputs_less_where_the_inputs_are_alike():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(1000, 8)) @ rng.normal(size=(8, RUN)) + rng.normal(size=(1000, RUN))
    weights = rng.normal(size=(16, RUN)).astype(np.float32)

    def error(moments):
        levels, scales = quantise(weights, moments)
        return np.std(inputs @ (levels * scales[:, None] - weights).T)

    assert error(inputs.T @ inputs) < 0.7 * error(np.eye(RUN))


@pytest.mark.parametrize("size", [1, 3])
def test_pruning_drops_the_units_that_others_can_stand_in_for_or_that_nothing_reads(size):
    torch.manual_seed(size)
    x = torch.randn(2000, 6, size)
    x[:, 4] = 2 * x[:, 1] + 1
    x = torch.cat([x.flatten(1), torch.ones(2000, 1)], 1)
    weights = torch.randn(3, 6 * size + 1)
    weights[:2, 2 * size : 3 * size] = 0
    weights[:, size : 2 * size] *= 0.1
    weights[:, 4 * size : 5 * size] *= 10

    units, kept = keep_units(weights, x.T @ x, torch.diag(torch.tensor([1.0, 1, 0])), size, 4)
    assert units.tolist() == [0, 3, 4, 5]
    columns = [*(unit * size + i for unit in units.tolist() for i in range(size)), -1]
    assert torch.allclose(x[:, columns] @ kept[:2].T, x @ weights[:2].T, atol=0.3, rtol=0.01)


def test_a_learners_label_does_not_teach_that_s_is_th_and_a_natives_does():
    def loss(said, doubt, label="TH"):
        unknown, place = torch.full((1, 1), -1.0), torch.zeros(1, 1)
        asked = torch.tensor([[PHONE_ID[label]]])
        batch = Batch(None, place, asked, unknown, place + doubt, unknown, unknown, None, None, torch.tensor([True]))
        sounds = (8 * torch.eye(CLASSES)[PHONE_ID[said]]).log_softmax(0).view(1, 1, -1)
        return label_loss(Taught(sounds, place, None), batch) - (0 if said == label else loss(label, doubt, label))

    assert loss("S", doubt=0.7) < 0.5
    assert loss("S", doubt=0.01) > 4
    assert loss("M", doubt=0.7) > 4
    # Learners are not known to say N for M, so their M teaches what an M is.
    assert loss("N", doubt=0.7, label="M") > 2


@pytest.mark.parametrize("seed", range(5))
def test_a_varied_example_keeps_each_label_on_its_sound(seed):
    rng = np.random.default_rng(seed)
    lengths = rng.integers(1600, 4000, 8)
    phones = [PHONE_ID[name] for name in ("T", "AA") * 4]
    ends = np.cumsum(lengths)
    rows = [(end - n, end, phone, 0, 0, 0, 0, 0) for n, end, phone in zip(lengths, ends, phones, strict=True)]
    loudness = np.repeat([0.001, 0.3] * 4, lengths)
    clip = Clip((loudness * rng.standard_normal(ends[-1])).astype(np.float32), np.array(rows, PHONE), "own", "a")
    example = Example(clip, stretch=int(rng.integers(16, 23)), slowing=1.8)

    features, places = Examples([clip], [], {}).render(rng, example, example.frames)
    is_loud = features.mean(0).reshape(-1, 2).mean(1) > features.mean()
    assert np.mean(is_loud == (places % 2 == 1)) > 0.9
    slowings = np.bincount(places) * 320 / lengths
    assert slowings[::2].mean() < 1.4 < 1.7 < slowings[1::2].mean()
