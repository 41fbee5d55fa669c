"""From the times that stages/forced.ts gives a recording's phones, to the rows that a network learns from."""

from typing import Any

from data.clips import UNKNOWN, Phones, with_silences
from data.kernels import HOP
from phones import PHONE_ID, VOWELS

# `doubt` in PHONE, for consonants and for vowels. An accent that we accept has little, so that the encoder learns its
# vowels for what they are. Among speakers who do not give theirs, some are learners.
_DOUBTS = {
    "en-US": (0.01, 0.01),
    "en-GB": (0.01, 0.02),
    "unknown": (0.03, 0.04),
    "other native": (0.03, 0.2),
    "non-native": (0.7, 0.8),
}
_WEAK_VOWEL_DOUBT = 0.3
_STRESS_CHANCES = {0: 0, 1: 1, 2: 0.25}


def label(words: list[dict[str, Any]], accent: str, length: int) -> Phones:
    """`length` is the recording's, in samples."""
    rows: list[tuple[float, ...]] = []
    for number, word in enumerate(words):
        stresses = [one["stress"] for one in word["phones"] if one["stress"] is not None]
        has_stress = len(stresses) > 1 and stresses.count(1) == 1 and word["stressIsKnown"]
        for one in word["phones"]:
            start, end = (min(2 * HOP * one[bound], length) for bound in ("startFrame", "endFrame"))
            phone = PHONE_ID[one["phone"]]
            doubt = max(_DOUBTS[accent][phone in VOWELS], _WEAK_VOWEL_DOUBT * (one["stress"] == 0), word["guessed"])
            stress = _STRESS_CHANCES.get(one["stress"], UNKNOWN) if has_stress else UNKNOWN
            if end > start:
                ratings = (one.get("rating", UNKNOWN), word.get("rating", UNKNOWN))
                rows.append((start, end, phone, number, stress, doubt, *ratings))
    return with_silences(rows, length)
