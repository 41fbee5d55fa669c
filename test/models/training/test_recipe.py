"""The whole recipe, in miniature, on corpora made of the project's own samples."""

import json
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import onnxruntime
import pytest
import soundfile
import torch

from assets import SHIPPED, read_assets
from data.clips import SAMPLE_RATE, read_audio
from data.corpus import Audio, load_corpus
from make import make, passes_gate
from make_speller import make_speller
from networks.classifier import INPUTS, NO_GAIN, OUTPUTS
from phones import PHONES, ROOT, SILENCE
from settings import SIZES
from stages import loop
from stages.acoustic import make_acoustic
from stages.fixtures import write_fixtures
from stages.start import PINNED
from stages.table import read_table
from work import Work

GOAT = "My sister keeps a white goat in her garden"
GOAT_PHONES = "M AY1,S IH1 S T ER0,K IY1 P S,AH0,W AY1 T,G OW1 T,IH0 N,HH ER0,G AA1 R D AH0 N"
BOAT = "I think the little boat will sail across the water before dark"


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        path.write_text(content)
    else:
        soundfile.write(path, content, SAMPLE_RATE)


def rated(total):
    words = [
        {"text": text, "phones": phones.split(), "accuracy": 10 if at % 2 else total, "stress": 10}
        for at, (text, phones) in enumerate(zip(GOAT.upper().split(), GOAT_PHONES.split(","), strict=True))
    ]
    for word in words:
        word["phones-accuracy"] = [word["accuracy"] / 5] * len(word["phones"])
    return dict.fromkeys(("total", "accuracy", "fluency", "prosodic"), total) | {"words": words}


@pytest.fixture(scope="module")
def corpora(tmp_path_factory):
    """Three speakers in each corpus, of whom the last is for development."""
    root = tmp_path_factory.mktemp("corpora")
    goat, boat = read_audio(ROOT / "test/fixtures/goat.flac"), read_audio(ROOT / "docs/samples/right.wav")
    scores = {f"{speaker}{total}": rated(total) for speaker in "abc" for total in (4, 7, 10)}
    write(root / "speechocean762/goat.wav", goat)
    write(root / "speechocean762/resource/scores.json", json.dumps(scores))
    write(root / "speechocean762/train/wav.scp", "".join(f"{name} goat.wav\n" for name in scores))
    write(root / "speechocean762/train/utt2spk", "".join(f"{name} {name[0]}\n" for name in scores))
    for speaker in "123":
        for subset, text, samples in (("train", BOAT, boat), ("other", GOAT, goat)):
            write(root / f"librispeech/{subset}/{speaker}/{speaker}-1.trans.txt", f"{speaker}-1-0 {text.upper()}\n")
            write(root / f"librispeech/{subset}/{speaker}/{speaker}-1-0.flac", samples)
        write(root / f"speech-commands/um/{speaker}_nohash_0.wav", read_audio(ROOT / "test/fixtures/um.flac"))
    write(root / "common-voice/clips/1.wav", boat)
    write(root / "common-voice/validated.tsv", f"client_id\tpath\tsentence\taccents\n1\t1.wav\t{BOAT}.\tus\n")
    for part in ("train", "test"):
        write(root / f"an4/etc/an4_{part}.transcription", f"<s> {GOAT.upper()} </s> (an1-{part}-b)\n")
        write(root / f"an4/wav/an1-{part}-b.wav", goat)
    write(root / "noise/hiss.wav", np.random.default_rng(0).normal(0, 0.05, SAMPLE_RATE))
    return root


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    torch.set_num_threads(1)
    return Work(tmp_path_factory.mktemp("work"))


@pytest.fixture(scope="module")
def made(corpora, work):
    return make(corpora, SIZES["miniature"], work)


def test_it_makes_models_that_the_engine_runs_and_the_gate_turns_away(corpora, work, made, tmp_path):
    candidate, acoustic = made
    (files, settings), (shipped_files, shipped_settings) = read_assets(candidate), read_assets(SHIPPED)
    assert {role for role in files if files[role].name == shipped_files[role].name} == {"lexicon", "speller"}
    assert not [name for name in settings if settings[name] == shipped_settings[name]]
    assert not passes_gate(corpora, candidate, work, "--trials=1", "--limit=2")
    write_fixtures(acoustic, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"parity.json", "acoustic-reference.onnx"}


def test_a_new_speller_guesses_words_in_the_engine(tmp_path):
    models = shutil.copytree(SHIPPED, tmp_path / "models")
    make_speller(models, epochs=0.05)
    assert read_assets(models)[0]["speller"].name != read_assets(SHIPPED)[0]["speller"].name
    check = [
        ROOT / "node_modules/.bin/node",
        ROOT / "clients/cli/main.ts",
        "check",
        "zalmora",
        "--json",
        "--models",
        models,
    ]
    assert json.loads(subprocess.run(check, capture_output=True, check=False).stdout)["parts"][0]["readings"][0][
        "phones"
    ]


def test_a_second_run_repeats_no_stage(corpora, work, made, capsys):
    assert make(corpora, SIZES["miniature"], work) == made
    assert "==" not in capsys.readouterr().out


@pytest.fixture(scope="module")
def audio(corpora, work, made):
    return Audio(corpora, *(next(work.folder.glob(f"{stage}-*")) for stage in ("synthetic", "index")))


def test_the_labels_are_the_phones_that_were_said_from_end_to_end(audio, work):
    corpus = load_corpus(audio, next(work.folder.glob("labels-*")))
    assert {clip.corpus for clip in corpus.training} >= {"speechocean762", "librispeech", "synthetic"}
    for clip in corpus.training + corpus.development:
        assert [*clip.phones["start"], len(clip.samples)] == [0, *clip.phones["end"]]
    learner = next(clip for clip in corpus.training if clip.is_learner)
    spoken = learner.phones[learner.phones["phone"] != SILENCE]
    assert [PHONES[phone] for phone in spoken["phone"][spoken["word"] == 2]] == ["K", "IY", "P", "S"]
    assert set(spoken["rating"][spoken["word"] == 2]) == {np.float32(learner.passage[0])}


has_history = subprocess.run(["git", "cat-file", "-e", PINNED["acoustic"]], cwd=ROOT).returncode == 0


@pytest.mark.skipif(not has_history, reason="needs history")
def test_two_cores_take_the_encoder_that_ships(audio, work):
    taken = make_acoustic(work, audio, SIZES["small"]) / "acoustic.bin"
    assert taken.read_bytes() == read_assets(SHIPPED)[0]["acoustic"].read_bytes()


def test_distilling_goes_on_from_where_it_was_stopped(audio, work, monkeypatch):
    plan = SIZES["miniature"].plan
    size = replace(SIZES["miniature"], plan=replace(plan, student=replace(plan.student, peak_rate=1e-4)))
    real, first_steps = loop.batches, []

    def batches(source, schedule, seed, step, device):
        first_steps.append(step)
        for batch in real(source, schedule, seed, step, device):
            yield batch
            if len(first_steps) == 1:
                raise KeyboardInterrupt

    monkeypatch.setattr(loop, "batches", batches)
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        make_acoustic(work, audio, size)
    assert (make_acoustic(work, audio, size) / "acoustic.bin").exists()
    assert first_steps == [0, 1]


@pytest.mark.parametrize("shipped", [False, True])
def test_more_evidence_of_an_error_never_makes_a_phone_more_right(work, made, shipped):
    session = onnxruntime.InferenceSession(read_assets(SHIPPED if shipped else made[0])[0]["classifier"])
    table = read_table(next(work.folder.glob("evidence-*/readings")))
    phones, features, gains, fits = (values.numpy() for values in table.inputs)
    rng, worse = np.random.default_rng(0), features.copy()
    for name, direction in {"gain": 1, "wordGain": 1, "fit": -1, "sound": -1, "rating": -1, "soundNearby": -1}.items():
        worse[:, table.names.index(name)] += direction * rng.exponential(2, len(phones))
    more = np.where(gains > NO_GAIN, gains + rng.exponential(3, gains.shape), gains).astype(np.float32)

    def rightness(*inputs):
        outputs = session.run(OUTPUTS, dict(zip(INPUTS, (phones.astype(np.int32), *inputs, fits), strict=True)))
        said, _, marked, *ratings = outputs
        return np.stack([said[np.arange(len(phones)), phones], -marked, *ratings])

    change = rightness(worse, more) - rightness(features, gains)
    assert change.max() < 1e-6
    assert change.mean() < -1e-3
