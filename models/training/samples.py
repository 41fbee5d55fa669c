"""Makes the synthetic recordings in docs/samples and test/fixtures with Piper's voices.

A voice is given phones, not text, so an error is planted by changing one. Usage: python samples.py"""

import soundfile

from phones import ROOT
from piper import SAMPLE_RATE, Piper

_VOICE = "en_US-ljspeech-medium"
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
    # I study psychology at college, with its P said.
    "test/fixtures/silent-letter.flac": "aɪ stˈʌdi psaɪkˈɒlədʒi at kˈɒlɪdʒ.",
    # Please walk five kilometers, it is unimportant, with "place", "kilometer" and "important".
    "test/fixtures/near-words.flac": "plˈeɪs wˈɔːk fˈaɪv kɪlˈɒmɪtə, ɪt ɪz ɪmpˈɔːtənt.",
    # The last letter is Z, with no voice in the long hiss before "ed".
    "test/fixtures/long-hiss.flac": "ðə lˈast lˈɛtəɹ ɪz sˈɛd.",
    # Um.
    "test/fixtures/um.flac": "ˈʌmm.",
}
# The American voice says the R of "car" even when it is given none.
_OTHER_VOICES = {"test/fixtures/non-rhotic.flac": "en_GB-cori-high"}


def main() -> None:
    for path, phones in SAMPLES.items():
        soundfile.write(ROOT / path, Piper(_OTHER_VOICES.get(path, _VOICE)).say(phones), SAMPLE_RATE)


if __name__ == "__main__":
    main()
