"""Makes the models from the public corpora, and ships them if they pass the gate. See docs/recipe.md.

Each stage keeps its result in the work folder, so a second run goes on from where the first one stopped."""

import argparse
import json
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from assets import SHIPPED, read_assets, write_assets
from data.clips import read_index
from data.corpus import Audio
from data.voices import synthesise
from node import HERE, node
from phones import ROOT
from settings import SIZES, Size
from stages.acoustic import make_acoustic
from stages.choices import choices_section
from stages.classifier import make_classifier
from stages.fixtures import write_fixtures
from work import Work

# On fewer, the model of "is this the prompt?" refuses at random, and could leave the classifier no evidence.
_FEWEST_TRIALS_TO_REFUSE = 0.1
_TRAINING_CORPORA = ("speechocean762", "librispeech", "common-voice", "speech-commands", "an4", "noise")


def _listing(corpora: Path) -> list[tuple[str, int]]:
    files = (path for name in _TRAINING_CORPORA for path in sorted((corpora / name).rglob("*")) if path.is_file())
    return [(path.relative_to(corpora).as_posix(), path.stat().st_size) for path in files]


def _models(folder: Path, files: dict[str, Path], settings: dict[str, Any]) -> Path:
    """The engine needs a whole folder of models. Shipped ones fill the places that a stage does not read."""
    shipped_files, shipped_settings = read_assets(SHIPPED)
    write_assets(folder, shipped_files | files, shipped_settings | settings)
    return folder


def make(corpora: Path, size: Size, work: Work) -> tuple[Path, Path]:
    """The folder of the candidate models, and that of the acoustic model's last stage."""
    files = {role: path for role, path in read_assets(SHIPPED)[0].items() if role in ("lexicon", "speller")}
    index = work.stage(
        "index",
        [_listing(corpora), *files.values(), size.folds, size.synthetic],
        lambda out: node("data/index.ts", corpora, SHIPPED, size.folds, size.synthetic, out),
    )
    splits = ("train", "dev") if size.plan else ("dev",)
    synthetic = work.stage("synthetic", [index, splits], partial(synthesise, read_index(index), splits))
    acoustic, listed = make_acoustic(work, Audio(corpora, synthetic, index), size), index / "index.json"
    files["acoustic"] = acoustic / "acoustic.bin"
    settings: dict[str, Any] = {}

    def draft() -> Path:
        return _models(work.folder / "draft", files, settings)

    def fit_search(out: Path) -> None:
        options = {"corpora": corpora, "index": listed, "models": draft(), "out": out / "search.json"}
        named = [*options.items(), ("size", size.trials), ("python", sys.executable)]
        node("stages/fit-search.ts", *(f"--{name}={value}" for name, value in named))

    search = work.stage("search", [index, acoustic, size.trials], fit_search)
    settings["search"] = json.loads((search / "search.json").read_text())
    if size.trials < _FEWEST_TRIALS_TO_REFUSE:
        settings["search"]["match"] = {"bias": 0, "units": []}
    settings |= choices_section(work, corpora, draft(), size.trials)
    evidence = work.stage(
        "evidence",
        [index, acoustic, search],
        lambda out: node("stages/gather-evidence.ts", corpora, synthetic, listed, out / "readings", draft()),
    )
    classifier = work.stage("classifier", [evidence], partial(make_classifier, evidence / "readings"))
    settings |= json.loads((classifier / "settings.json").read_text())
    files["classifier"] = classifier / "classifier.onnx"
    return _models(work.folder / "candidate", files, settings), acoustic


def passes_gate(corpora: Path, candidate: Path, work: Work, *options: str) -> bool:
    status = node(ROOT / "scripts/gate.ts", corpora, candidate, "--keep", work.folder / "gate", *options, check=False)
    if status > 1:
        raise SystemExit("The gate could not measure the models.")
    return status == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="a folder with one for each corpus")
    parser.add_argument("--size", choices=list(SIZES), default="small")
    parser.add_argument("--work", type=Path, default=HERE / "work", help="for each stage's result")
    parser.add_argument("--again", nargs="+", default=[], metavar="STAGE", help="stages whose code has changed")
    arguments = parser.parse_args()
    work = Work(arguments.work, tuple(arguments.again))
    candidate, acoustic = make(arguments.corpora, SIZES[arguments.size], work)
    plant = ROOT / "models/evaluation/planted/plant.py"
    planted = work.stage(
        "planted",
        [plant, plant.with_name("sentences.tsv")],
        lambda out: subprocess.run([sys.executable, plant, out, "--splits", "dev"], check=True),
    )
    if not passes_gate(arguments.corpora, candidate, work, f"--planted={planted}"):
        raise SystemExit(f"Nothing was replaced. The candidate is in {candidate}.")
    is_new_encoder = read_assets(candidate)[0]["acoustic"].name != read_assets(SHIPPED)[0]["acoustic"].name
    shutil.rmtree(SHIPPED)
    shutil.copytree(candidate, SHIPPED)
    if is_new_encoder:
        write_fixtures(acoustic)
    print(f"The new models are in {SHIPPED}.")


if __name__ == "__main__":
    main()
