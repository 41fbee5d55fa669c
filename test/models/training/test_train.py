"""`phonemark train` as a user runs it, on raters who differ from the shipped model: they fail every "the"."""

import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import soundfile

from heads.fit import blame
from marks import Evidence
from phones import ROOT

TEXT = "I think the little boat will sail across the water before dark."


def phonemark(*inputs):
    command = [ROOT / "node_modules/.bin/node", ROOT / "clients/cli/phonemark.js", *inputs]
    return subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"PHONEMARK_PYTHON": sys.executable}
    )


def test_it_learns_the_raters_marks_and_keeps_the_shipped_head_elsewhere(tmp_path):
    rng, (samples, rate) = np.random.default_rng(0), soundfile.read(ROOT / "docs/samples/right.wav")
    rows = ["audio,speaker,word,wrong"]
    for take in range(40):
        soundfile.write(tmp_path / f"{take}.wav", samples + rng.normal(0, 0.003, len(samples)), rate + 40 * take - 800)
        rows += [f"{take}.wav,{take % 10},{word},{int(word == 'the')}" for word in TEXT.split()]
    (tmp_path / "words.csv").write_text("\n".join(rows))

    trained = phonemark("train", tmp_path, "--out", tmp_path / "mine")
    assert trained.returncode == 0, trained.stderr
    figures = {
        line.split()[0]: line.split()[1]
        for line in trained.stdout.splitlines()
        if line.startswith(("shipped", "yours"))
    }
    assert float(figures["shipped"]) < 0.1 < 0.9 < float(figures["yours"])

    scored = phonemark(
        "score", ROOT / "docs/samples/rittle.wav", "--text", TEXT, "--json", "--models", tmp_path / "mine"
    )
    assert [word["text"] for word in json.loads(scored.stdout)["words"] if word["verdict"] != "correct"] == [
        "the",
        "little",
        "the",
    ]
    assert "not an empty folder" in phonemark("train", tmp_path, "--out", tmp_path / "mine").stderr


def test_a_marked_word_blames_its_likeliest_phone_and_an_unmarked_word_none():
    evidence = Evidence(pd.DataFrame({"wrong": [True, False, True]}), pd.DataFrame({"word": [0, 0, 1, 2]}), {})
    assert blame(evidence, np.array([0.5, 0.01, 0.9, 0.02])) == pytest.approx([0.99, 0.02, 0, 1], abs=0.001)
