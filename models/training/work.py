"""The recipe's work folder, where each stage keeps its result under a hash of its inputs."""

import hashlib
import shutil
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


def _digest(value: object) -> str:
    """A file counts by its bytes, a folder by its files, and a setting by its text."""
    if isinstance(value, Path) and value.is_dir():
        value = [(path.name, _digest(path)) for path in sorted(value.iterdir())]
    return hashlib.sha256(value.read_bytes() if isinstance(value, Path) else repr(value).encode()).hexdigest()


@dataclass
class Work:
    folder: Path
    again: tuple[str, ...] = ()  # stages to run although they have a result, because their code has changed

    def stage(self, name: str, inputs: list[object], make: Callable[[Path], object]) -> Path:
        """The folder that `make` filled. One that was cut short is given to `make` as it was left, to go on from."""
        result = self.folder / f"{name}-{_digest([_digest(one) for one in inputs])[:12]}"
        if name in self.again:
            shutil.rmtree(result, ignore_errors=True)
        if not result.exists():
            print(f"== {name}", flush=True)
            started, unfinished = time.monotonic(), result.with_suffix(".part")
            unfinished.mkdir(parents=True, exist_ok=True)
            make(unfinished)
            unfinished.rename(result)
            print(f"== {name} took {time.monotonic() - started:.0f} s", flush=True)
        return result
