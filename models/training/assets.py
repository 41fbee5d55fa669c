"""Writes the folder that ships: each file named by its hash, and the manifest that engine/manifest.ts reads."""

import hashlib
import json
import sys
from pathlib import Path
from typing import Any


def write_assets(
    folder: Path, files: dict[str, Path], thresholds: dict[str, float | None], search: dict[str, Any]
) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    listed: dict[str, Any] = {}
    for role, path in files.items():
        data = path.read_bytes()
        digest = hashlib.sha256(data).hexdigest()
        listed[role] = {"name": f"{role}.{digest[:12]}{path.suffix}", "sha256": digest, "bytes": len(data)}
        for old in folder.glob(f"{role}.*"):
            old.unlink()
        (folder / listed[role]["name"]).write_bytes(data)
    contents = {"files": listed, "thresholds": thresholds, "search": search}
    identity = hashlib.sha256(json.dumps(contents, sort_keys=True).encode()).hexdigest()[:12]
    (folder / "manifest.json").write_text(json.dumps({"format": 2, "id": identity, **contents}, indent=2) + "\n")


def replace_asset(folder: Path, role: str, path: Path) -> None:
    manifest = json.loads((folder / "manifest.json").read_text())
    files = {name: folder / file["name"] for name, file in manifest["files"].items()}
    write_assets(folder, files | {role: path}, manifest["thresholds"], manifest["search"])


if __name__ == "__main__":
    replace_asset(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
