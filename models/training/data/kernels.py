"""The product's own WASM kernels, so that training sees the features that serving does."""

from functools import cache
from typing import Any

import numpy as np
import wasmtime
from numpy.typing import NDArray

from data.clips import Samples
from phones import ROOT

HOP = 160
WINDOW = 400
BANDS = 80
# As in engine/audio/features.ts.
_PITCH_MARGIN = 170
_QUIETEST_VOICE = 0.25
_LOUD_STEPS = 10
_QUIETEST_LEVEL = 1e-8


class Kernels:
    def __init__(self) -> None:
        config = wasmtime.Config()
        config.parallel_compilation = False  # its threads would be missing in a forked process
        self._store = wasmtime.Store(wasmtime.Engine(config))
        module = wasmtime.Module.from_file(self._store.engine, str(ROOT / "engine/kernels/signal/signal.wasm"))
        self._exports: Any = wasmtime.Instance(self._store, module, []).exports(self._store)
        memory = self._exports["memory"]
        assert isinstance(memory, wasmtime.Memory)
        self._memory = memory
        self._memory.grow(self._store, 1024)
        self._base: int = self._call("heapBase")
        self._top: int = self._base

    def _call(self, name: str, *arguments: float) -> Any:
        return self._exports[name](self._store, *arguments)

    def _reserve(self, size: int) -> int:
        address, self._top = self._top, self._top + (size + 15) // 16 * 16
        return address

    def _put(self, values: Any, dtype: type) -> int:
        data = bytearray(np.ascontiguousarray(values, dtype=dtype).data)
        address = self._reserve(len(data))
        self._memory.write(self._store, data, address)
        return address

    def _get(self, address: int, count: int, dtype: type) -> NDArray[Any]:
        return np.frombuffer(memoryview(self._memory.get_buffer_ptr(self._store, count * 4, address)), dtype).copy()

    def _load(self, samples: Samples) -> tuple[int, int, int, float]:
        """The padded samples' address, the 10 ms steps in whole frames, those rounded up to four, and the level."""
        self._top = self._base
        steps = len(samples) // (2 * HOP) * 2
        rounded = (steps + 3) // 4 * 4
        pcm = self._put(np.pad(to_pcm(samples), ((WINDOW - HOP) // 2, WINDOW + 4 * HOP), mode="edge"), np.int16)
        levels = self._reserve(rounded * 4)
        self._call("frameLevels", pcm, rounded, levels)
        level = np.sort(self._get(levels, steps, np.float32))[-min(_LOUD_STEPS, steps)]
        return pcm, steps, rounded, max(float(level), _QUIETEST_LEVEL)

    def log_mel(self, samples: Samples) -> NDArray[np.float32]:
        """[80, 10 ms steps]."""
        pcm, steps, rounded, level = self._load(samples)
        out = self._reserve(rounded * BANDS * 4)
        self._call("logMel", pcm, rounded, level, out)
        return self._get(out, rounded * BANDS, np.float32).reshape(BANDS, rounded)[:, :steps]

    def pitch(self, samples: Samples) -> NDArray[np.float32]:
        _, steps, _, level = self._load(samples)
        pcm, out = self._put(np.pad(to_pcm(samples), _PITCH_MARGIN, mode="edge"), np.int16), self._reserve(steps * 2)
        self._call("pitch", pcm, steps // 2, _QUIETEST_VOICE * level**0.5, out)
        return self._get(out, steps // 2, np.float32)


@cache
def kernels() -> Kernels:
    """One for each process."""
    return Kernels()


def to_pcm(samples: Samples) -> NDArray[np.int16]:
    return np.asarray(np.clip(np.round(samples * 32768), -32768, 32767), dtype=np.int16)
