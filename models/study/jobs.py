"""Work on every core, with a progress bar. Each result is kept, so a second run goes on where the first stopped."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

from joblib import Memory, Parallel, delayed
from tqdm import tqdm

T = TypeVar("T")


def run_all(title: str, work: Callable[..., T], inputs: Sequence[tuple[Any, ...]], cache: Path | None) -> list[T]:
    kept = Memory(cache, verbose=0).cache(work)
    results = Parallel(n_jobs=-1, return_as="generator")(delayed(kept)(*own) for own in inputs)
    return list(tqdm(results, title, total=len(inputs), mininterval=2))
