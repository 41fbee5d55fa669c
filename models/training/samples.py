"""Makes the synthetic recordings in docs/samples and test/fixtures with Piper's voices.

A voice is given phones, not text, so an error is planted by changing one. Usage: python samples.py"""

import json
from pathlib import Path

import numpy as np
import onnxruntime
import soundfile
from huggingface_hub import hf_hub_download
from scipy import signal

from data.clips import SAMPLE_RATE
from phones import ROOT

_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
# In the voice's own notation: IPA, with the stress mark before the vowel.
SAMPLES = {
    # I think the little boat will sail across the water before dark.
    "docs/samples/right.wav": "aɪ θˈɪŋk ðə lˈɪɾəl bˈoʊt wɪl sˈeɪl əkɹˌɑːs ðə wˈɔːtɚ bᵻfˌoːɹ dˈɑːɹk.",
    # The same, with "rittle" for "little".
    "docs/samples/rittle.wav": "aɪ θˈɪŋk ðə ɹˈɪɾəl bˈoʊt wɪl sˈeɪl əkɹˌɑːs ðə wˈɔːtɚ bᵻfˌoːɹ dˈɑːɹk.",
    # I think we should leave very early, with "sink" for "think". The voice was trained on these British symbols.
    "docs/samples/sink.wav": "aɪ sˈɪŋk wiː ʃˌʊd lˈiːv vˈɛɹi ˈɜːlɪ.",
    # My sister keeps a white goat in her garden. Given ɚ there, the voice says "sistay".
    "test/fixtures/goat.flac": "maɪ sˈɪstə kˈiːps ɐ wˈaɪt ɡˈoʊt ɪn hɜː ɡˈɑːɹdən.",
    # Doctor Zalmora paid four fifty in twenty fifteen.
    "test/fixtures/numbers.flac": "dˈɑːktɚ zælmˈoːɹə pˈeɪd fˈɔːɹ fˈɪfti ɪn twˈɛnti fɪftˈiːn.",
    # The car was parked by the farm, with no R after a vowel.
    "test/fixtures/non-rhotic.flac": "ðə kˈɑː wʌz pˈɑːkt bˈaɪ ðə fˈɑːm.",
    # Um.
    "test/fixtures/um.flac": "ˈʌmm.",
}
# The American voice says the R of "car" even when it is given none.
_OTHER_VOICES = {"test/fixtures/non-rhotic.flac": "en/en_GB/cori/high/en_GB-cori-high.onnx"}


def main() -> None:
    for path, phones in SAMPLES.items():
        name = _OTHER_VOICES.get(path, _VOICE)
        voice = onnxruntime.InferenceSession(hf_hub_download("rhasspy/piper-voices", name))
        config = json.loads(Path(hf_hub_download("rhasspy/piper-voices", f"{name}.json")).read_text(encoding="utf-8"))
        codes = config["phoneme_id_map"]
        ids = [code for symbol in f"^{phones}" for code in (*codes[symbol], *codes["_"])] + codes["$"]
        # No noise, so that the same phones always give the same sound.
        scales = np.array([0, 1.15, 0], dtype=np.float32)
        sound = voice.run(None, {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": scales})[0]
        samples = signal.resample_poly(sound.ravel(), SAMPLE_RATE, config["audio"]["sample_rate"])
        soundfile.write(ROOT / path, np.pad(0.7 * samples / np.abs(samples).max(), SAMPLE_RATE // 4), SAMPLE_RATE)


if __name__ == "__main__":
    main()
