import numpy as np
import pytest
import torch

from corpora import Utterance, Word, read_audio
from distil import distance, distil
from encoder import Encoder, positions
from export_acoustic import RUN, quantise
from kernels import Kernels
from phones import CLASSES, ROOT, SILENCE
from prune import keep_units
from teacher import Teacher


@pytest.mark.parametrize("seed", range(5))
def test_no_activations_can_overflow_a_short_sum(seed):
    rng = np.random.default_rng(seed)
    weights = rng.standard_t(2 + 10 * seed, (16, 3 * RUN)).astype(np.float32)
    weights[0], weights[1] = 1, -1
    levels, scales = quantise(weights)

    assert np.abs(levels).max() <= 127
    assert (np.abs(levels * scales[:, None] - weights) <= 0.501 * scales[:, None]).all()
    for half in (0, 1):
        own = levels[:, np.arange(3 * RUN) // 2 % 2 == half].reshape(16, 3, -1)
        worst = 127 * np.maximum((own * (own > 0)).sum(2), -(own * (own < 0)).sum(2))
        assert 30_000 < worst.max() < 2**15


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


def test_distilling_brings_the_encoder_near_its_teacher_and_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr("examples.NATIVE_STRETCHES", 12)
    monkeypatch.setattr("examples.NON_SPEECH_CLIPS", 1)
    torch.manual_seed(0)
    teacher, samples = Teacher().eval(), read_audio(ROOT / "docs/samples/right.wav")
    teacher.positions[:400] = positions(torch.arange(400))
    said = [Utterance("one", "one", samples, [Word("a", [0], [1], [2], bounds=[0.3, 3])], [], native=True)]
    features = torch.from_numpy(Kernels().log_mel(samples).copy())[None]

    encoder = distil(teacher, said, said, said, tmp_path / "encoder.pt", epochs=1)
    assert distance(encoder(features), teacher(features)) < 0.1 * distance(Encoder()(features), teacher(features))
    again = distil(teacher, said, said, said, tmp_path / "encoder.pt", epochs=1)
    assert torch.equal(again(features).embeddings, encoder(features).embeddings)


def test_training_aligns_through_the_products_search():
    classes = [SILENCE, 3, 3, 3, 7, 7, SILENCE, SILENCE, 5, 5]
    emissions = 4 * np.eye(CLASSES, dtype=np.float32)[classes] - 3
    assert Kernels().force_align(emissions, [[3, 7], [5]]).tolist() == [-1, 0, 0, 0, 1, 1, -1, -1, 2, 2]
    assert Kernels().force_align(emissions[:5], [[3, 7], [5]]) is None
