"""The encoder that the recipe starts from, and whose search times the phones. It is whisper-tiny, pruned, fitted on the
same training speakers, and distilled by the size `large`: more hours of fitting than two cores can repeat."""

import json
import subprocess
from pathlib import Path

from assets import SHIPPED, read_assets, write_assets
from networks.encoder import OUTPUTS, Encoder
from networks.export_acoustic import HEADER
from networks.read_acoustic import read_weights, views_of
from phones import ROOT
from stages.loop import save_weights

# The files' names in git, which are hashes of their bytes.
PINNED = {
    "acoustic": "dc493e31e3d7ab3c460258496877592bd741e844",
    "manifest": "c3e8aab36ceb878f2db45dd020dd1972dc40e8b9",
}


def write_start(is_pinned: bool, out: Path) -> None:
    """acoustic.bin, its weights, and in `models` a folder for the engine. Unless pinned, it is the one that ships."""
    files, settings = read_assets(SHIPPED)
    acoustic = files["acoustic"].read_bytes()
    if is_pinned:
        pinned = {
            role: subprocess.check_output(["git", "cat-file", "blob", name], cwd=ROOT) for role, name in PINNED.items()
        }
        acoustic, settings["search"] = pinned["acoustic"], json.loads(pinned["manifest"])["search"]
    files["acoustic"] = out / "acoustic.bin"
    files["acoustic"].write_bytes(acoustic)
    write_assets(out / "models", files, settings)
    weights, encoder = read_weights(views_of(acoustic), len(HEADER), OUTPUTS), Encoder()
    encoder.load_state_dict({name: weights[name] for name in encoder.state_dict()})
    save_weights(encoder, out)
