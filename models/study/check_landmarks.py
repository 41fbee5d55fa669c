"""Writes what other programs make of one sample: formants from Praat, and PLP from diffsptk, the PyTorch port of SPTK.

test/models/study/landmarks.test.ts holds our kernels to them. It needs diffsptk, which nothing else does:
uv run --no-project --with diffsptk --with praat-parselmouth --with soundfile models/study/check_landmarks.py"""

import json
from pathlib import Path

import diffsptk
import numpy as np
import parselmouth
import soundfile
import torch
from numpy.lib.stride_tricks import sliding_window_view
from scipy.signal import get_window

ROOT = Path(__file__).parents[2]
SAMPLE_RATE = 16_000
HOP = 160
WINDOW = 400


def main() -> None:
    samples, _ = soundfile.read(ROOT / "docs/samples/right.wav")
    steps = list(range(40, 420, 3))
    frames = sliding_window_view(samples, WINDOW)[[step * HOP - (WINDOW - HOP) // 2 for step in steps]]
    power = np.abs(np.fft.rfft((frames - frames.mean(1, keepdims=True)) * get_window("hann", WINDOW), 512)) ** 2
    plp = diffsptk.PLP(
        fft_length=512, plp_order=12, n_channel=24, sample_rate=SAMPLE_RATE, floor=1e-10, out_format="yE"
    )

    sound = parselmouth.Sound(samples, SAMPLE_RATE)
    formants, pitch = sound.to_formant_burg(0.001, maximum_formant=5500), sound.to_pitch()
    voiced = [step for step in steps if pitch.get_value_at_time((step + 0.5) / 100) > 0]
    fixture = {
        "plp": dict(zip(steps, plp(torch.from_numpy(power).float()).double().numpy().round(4).tolist(), strict=True)),
        "formants": {
            step: [round(formants.get_value_at_time(n, (step + 0.5) / 100)) for n in (1, 2)] for step in voiced
        },
    }
    (ROOT / "test/fixtures/landmarks.json").write_text(json.dumps(fixture) + "\n")


if __name__ == "__main__":
    main()
