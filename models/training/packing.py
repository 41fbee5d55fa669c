"""Typed arrays in MessagePack, as engine/packing.ts has them."""

from typing import Any

import msgpack
import numpy as np
from numpy.typing import NDArray

_EXTENSIONS: list[type] = [np.int16, np.int32, np.float32]


def pack_array(values: NDArray[Any]) -> Any:
    return msgpack.ExtType(_EXTENSIONS.index(values.dtype.type), values.tobytes())


def unpack_array(kind: int, data: bytes) -> NDArray[Any]:
    return np.frombuffer(data, _EXTENSIONS[kind]).copy()
