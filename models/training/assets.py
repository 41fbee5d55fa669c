"""Writes the folder that ships: each file named by its hash, and the manifest that engine/manifest.ts reads."""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any

from phones import ROOT

SHIPPED = ROOT / "models/assets"
_FORMAT = 4


def write_assets(folder: Path, files: dict[str, Path], settings: dict[str, Any]) -> None:
    """`settings` are the manifest's sections of fitted numbers."""
    folder.mkdir(parents=True, exist_ok=True)
    listed: dict[str, Any] = {}
    for role, path in files.items():
        data = path.read_bytes()
        digest = hashlib.sha256(data).hexdigest()
        listed[role] = {"name": f"{role}.{digest[:12]}{path.suffix}", "sha256": digest, "bytes": len(data)}
        for old in folder.glob(f"{role}.*"):
            old.unlink()
        (folder / listed[role]["name"]).write_bytes(data)
    contents = {"files": listed, **settings}
    identity = hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()[:12]
    (folder / "manifest.json").write_text(json.dumps({"format": _FORMAT, "id": identity, **contents}, indent=2) + "\n")


def read_assets(folder: Path) -> tuple[dict[str, Path], dict[str, Any]]:
    """The files and the settings."""
    manifest = json.loads((folder / "manifest.json").read_text())
    files = {role: folder / file["name"] for role, file in manifest["files"].items()}
    return files, {name: section for name, section in manifest.items() if name not in ("format", "id", "files")}


if __name__ == "__main__":
    folder, role, path = sys.argv[1:]
    files, settings = read_assets(Path(folder))
    write_assets(Path(folder), files | {role: Path(path)}, settings)
