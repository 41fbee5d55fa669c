"""Runs the recipe's TypeScript stages, on the project's own Node."""

import subprocess
from pathlib import Path

from phones import ROOT

HERE = Path(__file__).resolve().parent


def node(script: Path | str, *arguments: object, check: bool = True) -> int:
    """A relative path starts from this folder."""
    command = [str(ROOT / "node_modules/.bin/node"), str(HERE / script), *map(str, arguments)]
    return subprocess.run(command, check=check).returncode
