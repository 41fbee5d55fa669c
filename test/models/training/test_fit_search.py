"""The stage that fits the search, in miniature, on the project's own recordings."""

import json
import subprocess
import sys

from phones import ROOT

READINGS = {
    "docs/samples/right.wav": "I think the little boat will sail across the water before dark",
    "test/fixtures/goat.flac": "My sister keeps a white goat in her garden",
    "test/fixtures/non-rhotic.flac": "The car was parked by the farm",
    "test/fixtures/um.flac": "um",
}


def test_it_fits_settings_that_the_manifest_can_hold(tmp_path):
    recordings = [
        {
            "corpus": "own",
            "split": "dev",
            "speaker": path,
            "path": path,
            "text": text,
        }
        for path, text in READINGS.items()
    ]
    recordings.append(recordings[1] | {"speaker": "weak", "passage": [0.2] * 4})
    (tmp_path / "index.json").write_text(json.dumps({"recordings": recordings, "noises": []}))
    options = {
        "--corpora": ROOT,
        "--index": tmp_path / "index.json",
        "--models": ROOT / "models/assets",
        "--out": tmp_path / "search.json",
        "--size": 0.03,
        "--python": sys.executable,
    }
    command = [ROOT / "node_modules/.bin/node", ROOT / "models/training/stages/fit-search.ts"]
    subprocess.run([*command, *(f"{name}={value}" for name, value in options.items())], check=True)

    fitted = json.loads((tmp_path / "search.json").read_text())
    shipped = json.loads((ROOT / "models/assets/manifest.json").read_text())["search"]
    assert fitted["costs"].keys() == shipped["costs"].keys()
    assert all(cost > 0 for cost in fitted["costs"].values())
    units = fitted["match"]["units"]
    assert units[0]["inputs"].keys() == shipped["match"]["units"][0]["inputs"].keys()
    assert all(unit["weight"] >= 0 and unit["inputs"]["gain"] >= 0 for unit in units)
    assert sum(unit["weight"] * unit["inputs"]["gain"] for unit in units) > 0
