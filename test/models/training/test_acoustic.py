import numpy as np
import pytest
import torch

from data.batches import Batch
from data.clips import PHONE, Clip
from data.examples import Example, Examples
from networks.encoder import Encoding
from networks.export_acoustic import RUN, quantise
from phones import CLASSES, PHONE_ID
from stages.losses import hearing_loss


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


def test_a_learners_label_does_not_teach_that_s_is_th_and_a_natives_does():
    def loss(said, doubt, label="TH"):
        unknown, place = torch.full((1, 1), -1.0), torch.zeros(1, 1)
        asked = torch.tensor([[PHONE_ID[label]]])
        batch = Batch(None, place, asked, unknown, place + doubt, unknown, unknown, None, None, torch.tensor([True]))
        sounds = (8 * torch.eye(CLASSES)[PHONE_ID[said]]).log_softmax(0).view(1, 1, -1)
        ours = Encoding(torch.zeros_like(sounds), sounds, place, None)
        return hearing_loss(ours, batch) - (0 if said == label else loss(label, doubt, label))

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


def test_a_folds_examples_have_no_other_folds_learner():
    rng = np.random.default_rng(0)
    phones = np.array([(1600 * at, 1600 * (at + 1), at % 3, 0, 0, 0, 1, 1) for at in range(9)], PHONE)
    samples = rng.standard_normal(14_400).astype(np.float32)
    clips = [Clip(samples, phones, "speechocean762", str(at), "non-native", fold=at % 3) for at in range(6)]
    source = Examples(clips, [], {"learners": 0.5, "learners' nonsense": 0.5})

    assert source.folds == [0, 1, 2]
    for fold in source.folds:
        assert {example.clip.fold for example in source.of_fold(fold).draw(rng, 30)} == {fold}
    assert {example.clip.fold for example in source.draw(rng, 30)} == {0, 1, 2}
