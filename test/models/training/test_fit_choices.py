import numpy as np
import pytest
from scipy.special import softmax

from stages.choices import fit_probabilities, fit_refusal


def test_it_finds_the_scale_and_power_that_made_the_trials():
    random = np.random.default_rng(0)
    rows = []
    for count in random.choice([2, 6], 4000):
        deficits = np.array([0, *random.exponential(15, count - 1)])
        rows.append({"deficits": deficits.tolist(), "said": random.choice(count, p=softmax(-0.8 * deficits**0.6))})
    assert fit_probabilities(rows) == pytest.approx({"scale": 0.8, "power": 0.6}, abs=0.08)


def test_a_doubtful_answer_is_not_refused():
    random = np.random.default_rng(0)
    rows = [
        {"said": said, "features": {"fit": random.normal(fit)}}
        for said, fit in ((0, 1), (None, -1))
        for _ in range(500)
    ]
    fitted = fit_refusal(rows)
    assert fitted["bias"] > 0 > fitted["bias"] - fitted["weights"]["fit"]
