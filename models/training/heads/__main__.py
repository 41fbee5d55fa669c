"""Fits heads on exported evidence, and writes a folder of models. Usage: python -m heads EVIDENCE FROM OUT"""

import json
import sys
from pathlib import Path

from assets import write_assets
from marks import read_evidence
from phones import PHONES

from .fit import FEWEST_ERRORS, fit_heads
from .graph import with_heads


def train(evidence_folder: Path, earlier: Path, out: Path) -> None:
    manifest, evidence = json.loads((earlier / "manifest.json").read_text()), read_evidence(evidence_folder, "train")
    if evidence.phones.empty:
        sys.exit(
            "No recording could be aligned to its prompt. Check that the words and the recordings belong together."
        )
    heads = fit_heads(evidence, manifest["thresholds"]["errorProbability"])
    files = {role: earlier / listed["name"] for role, listed in manifest["files"].items()}
    classifier = evidence_folder / "classifier.onnx"
    classifier.write_bytes(with_heads(files["classifier"].read_bytes(), heads))
    settings = {name: value for name, value in manifest.items() if name not in ("format", "id", "files")}
    settings["thresholds"]["errorProbability"] = round(heads.threshold, 3)
    write_assets(out, files | {"classifier": classifier}, settings)
    print(f"Heads of their own: {' '.join(heads.own) or 'none'}")
    others = " ".join(phone for phone in PHONES if phone not in heads.own)
    print(f"Fewer than {FEWEST_ERRORS} errors, so the shipped head: {others or 'none'}")


if __name__ == "__main__":
    train(*map(Path, sys.argv[1:]))
