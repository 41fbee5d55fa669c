"""Makes everything in models/assets from the public corpora. See docs/models.md.

Each step leaves its result in the work folder, and a second run goes on from there."""

import argparse
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import evidence
from assets import write_assets
from bootstrap import read_natives, time_learners
from bridge import NODE
from calibrate import calibrate
from corpora import read_learners, split_speakers
from dictionary import read_dictionary
from distil import distil
from export import export_classifier, export_speller
from export_acoustic import export_acoustic
from fit_classifier import fit_classifier, inputs_of
from fit_speller import fit_speller
from fit_teacher import fit_teacher
from parity import write_parity
from phones import ROOT
from reference import write_reference

TEACHER_EPOCHS = 14
DISTILLING_EPOCHS = 6
EVIDENCE_PASSES = 4
T = TypeVar("T")


def _kept(path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        print(f"making {path.stem}", flush=True)
        path.write_bytes(pickle.dumps(make()))
    result: T = pickle.loads(path.read_bytes())
    return result


def make(speechocean: Path, librispeech: Path, work: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    files = {name: work / f"{name}.onnx" for name in ("classifier", "speller")}
    files |= {name: work / f"{name}.bin" for name in ("acoustic", "lexicon")}
    files["lexicon"].write_bytes(next((ROOT / "models/assets").glob("lexicon.*")).read_bytes())
    dictionary = read_dictionary()
    speller = fit_speller(dictionary, work / "speller.pt")
    export_speller(speller, files["speller"])

    def pronounce(word: str) -> list[list[str]]:
        return dictionary.get(word) or [speller.guess(word)]

    learners, other_learners = split_speakers(read_learners(speechocean))
    natives, other_natives = split_speakers(read_natives(librispeech, work / "native-alignments.json", pronounce))
    learners = time_learners(learners, work / "learner-alignments.json")
    teacher = fit_teacher(learners, other_learners, natives, work / "teacher.pt", TEACHER_EPOCHS)
    encoder = distil(teacher, learners, other_learners, natives, work / "encoder.pt", DISTILLING_EPOCHS)
    acoustic = files["acoustic"]
    export_acoustic(encoder, acoustic)

    passes = [
        _kept(work / f"evidence-{number}.pkl", partial(evidence.training_pass, number, acoustic, learners, natives))
        for number in range(EVIDENCE_PASSES)
    ]
    classifier = _kept(work / "classifier.pkl", partial(fit_classifier, passes))
    unseen = _kept(
        work / "evidence-dev.pkl", partial(evidence.development_pass, acoustic, other_learners, other_natives)
    )
    thresholds = calibrate(classifier, unseen)
    export_classifier(classifier, inputs_of(unseen[0]), files["classifier"])

    # The practice model is fitted on evidence from the others, so they are shipped first, beside the one before it.
    assets, files["practice"] = ROOT / "models/assets", work / "practice.onnx"
    files["practice"].write_bytes(next(assets.glob("practice.*")).read_bytes())
    write_assets(assets, files, thresholds)
    study = ["study", str(speechocean), "--natives", str(librispeech), "--out", str(work), "--parts", "yoon"]
    subprocess.run(
        [NODE, ROOT / "clients/cli/phonemark.js", *study],
        check=True,
        env=os.environ | {"PHONEMARK_PYTHON": sys.executable},
    )
    write_assets(assets, files, thresholds)
    write_reference(acoustic.read_bytes())
    write_parity(encoder, classifier, acoustic, dictionary)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("speechocean762", type=Path, help="the corpus's folder")
    parser.add_argument("librispeech", type=Path, help="one subset, such as train-clean-100")
    parser.add_argument("--work", type=Path, default=Path(__file__).with_name("work"), help="for checkpoints")
    arguments = parser.parse_args()
    make(arguments.speechocean762, arguments.librispeech, arguments.work)
