"""The encoder that the recipe starts from, and whose search times the phones. It is whisper-tiny, pruned and fitted on
the same training speakers, and it stands for more hours of fitting than two cores can repeat."""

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
    "acoustic": "8f5295aa7b57ed04ed0dba152c7e1c3e2a738383",
    "manifest": "d77089a0a85b707794a023988c6c50803b93124b",
}


def write_start(is_pinned: bool, out: Path) -> None:
    """Its weights, and in `models` a folder for the engine. If it is not pinned, it is the one that ships."""
    files, settings = read_assets(SHIPPED)
    if is_pinned:
        pinned = {
            role: subprocess.check_output(["git", "cat-file", "blob", name], cwd=ROOT) for role, name in PINNED.items()
        }
        files["acoustic"], settings["search"] = out / "acoustic.bin", json.loads(pinned["manifest"])["search"]
        files["acoustic"].write_bytes(pinned["acoustic"])
    write_assets(out / "models", files, settings)
    weights, encoder = read_weights(views_of(files["acoustic"].read_bytes()), len(HEADER), OUTPUTS), Encoder()
    encoder.load_state_dict({name: weights[name] for name in encoder.state_dict()})
    save_weights(encoder, out)
