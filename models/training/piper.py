"""Piper's voices (Hansen 2023). One is given phonemes, not text, so it says just what it is asked to."""

import json
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from scipy import signal

SAMPLE_RATE = 16_000
_REVISION = "787e2bde51f316fdd6727dbe37b765f37c766413"


class Piper:
    def __init__(self, name: str) -> None:
        """`name` is such as "en_US-john-medium"."""
        model = f"en/{name.replace('-', '/')}/{name}.onnx"
        weights, settings = (
            hf_hub_download("rhasspy/piper-voices", path, revision=_REVISION) for path in (model, f"{model}.json")
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        onnxruntime.set_seed(0)
        self._session = onnxruntime.InferenceSession(weights, options)
        self._settings = json.loads(Path(settings).read_text(encoding="utf-8"))

    def say(self, phonemes: str, slowness: float = 1.15, noise: float = 0) -> NDArray[np.float32]:
        """With a quarter of a second of silence on each side. Without noise, the same phonemes give the same sound."""
        codes = self._settings["phoneme_id_map"]
        ids = [code for symbol in f"^{phonemes}" for code in (*codes[symbol], *codes["_"])] + codes["$"]
        scales = np.array([noise, slowness, noise], dtype=np.float32)
        inputs = {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": scales}
        sound = self._session.run(None, inputs)[0].ravel()
        samples = signal.resample_poly(sound, SAMPLE_RATE, self._settings["audio"]["sample_rate"])
        return np.pad(0.7 * samples / np.abs(samples).max(), SAMPLE_RATE // 4)
