"""Makes the set of planted errors: a Piper voice reads a sentence with another sound in one of its words.

sentences.tsv has model-written sentences, and their phonemes from `espeak-ng --ipa -v en`. That notation is British,
and it is the one that these American voices were trained on: they garble symbols such as æ and oʊ. Each sentence is
also read rightly. index.tsv in the folder lists the recordings."""

import argparse
import csv
import json
import random
import re
import sys
from dataclasses import dataclass
from pathlib import Path

import soundfile

sys.path.append(str(Path(__file__).parents[2] / "training"))
from piper import SAMPLE_RATE, Piper

HERE = Path(__file__).parent
VOICES = {"test": "en_US-ljspeech-medium", "dev": "en_US-john-medium"}
ERRORS_EACH = {"test": 10, "dev": 6}

VOWELS = {"IH": "ɪ", "IY": "iː", "AE": "a", "EH": "ɛ", "AH": "ʌ", "AA": "ɒ", "UH": "ʊ", "UW": "uː", "EY": "eɪ"}
CONSONANTS = {"TH": "θ", "DH": "ð", "SH": "ʃ", "CH": "tʃ", "JH": "dʒ", "NG": "ŋ", "R": "ɹ", "G": "ɡ"}
_SOUND = re.compile(r"[ˈˌ]?(?:tʃ|dʒ|[aeɔ]ɪ|[aə]ʊ|[ie]ə|.ː?)")
_VOWEL = re.compile(r"[ˈˌ]?[aeiuɐɑɒɔəɛɜɪʊʌ]")
# Learners make these only at the start of a syllable.
_BEFORE_VOWEL = {"L>R", "R>L", "L>N", "V>W"}


@dataclass(frozen=True)
class Sentence:
    number: int
    text: str
    phonemes: str


def _symbol(phone: str) -> str:
    return f"ˈ{VOWELS[phone]}" if phone in VOWELS else CONSONANTS.get(phone, phone.lower())


def planted(word: str, confusion: str) -> str | None:
    """A stressed word's phonemes with the error in them. None unless it has just one place for the error."""
    asked, said = map(_symbol, confusion.split(">"))
    sounds = _SOUND.findall(word.rstrip(".?"))
    if "ˈ" not in word or [sound.lstrip("ˈˌ") for sound in sounds].count(asked.lstrip("ˈ")) != 1 or asked not in sounds:
        return None
    at = sounds.index(asked)
    following = "".join(sounds[at + 1 :])
    if confusion in _BEFORE_VOWEL and not _VOWEL.match(following):
        return None
    if confusion == "N>NG" and (following or not _VOWEL.match(sounds[at - 1])):
        return None
    # Before R these vowels merge, and after S or before a stop of the same place the consonants do.
    if (asked[0] == "ˈ" and following.startswith("ɹ")) or (at and sounds[at - 1] == "s" and said in "bd"):
        return None
    if confusion == "NG>N" and following[:1] in ("k", "ɡ"):
        return None
    return "".join([*sounds[:at], said, following]) + word[len("".join(sounds)) :]


def choose_errors(sentences: list[Sentence], confusion: str, count: int) -> list[tuple[Sentence, int, str]]:
    """Each in another word: the sentence, the word's index, and the sentence's phonemes with the error."""
    by_word = {}
    for sentence in random.Random(confusion).sample(sentences, len(sentences)):
        words = sentence.phonemes.split()
        for index, word in enumerate(words):
            if wrong := planted(word, confusion):
                by_word[word.rstrip(".?")] = (sentence, index, " ".join([*words[:index], wrong, *words[index + 1 :]]))
    return list(by_word.values())[:count]


def plant(folder: Path, split: str) -> None:
    with (HERE / "sentences.tsv").open(encoding="utf-8") as table:
        sentences = [Sentence(number, **row) for number, row in enumerate(csv.DictReader(table, delimiter="\t"))]
    voice = Piper(VOICES[split])
    folder.mkdir(parents=True, exist_ok=True)
    rows = [["path", "right", "text", "word", "confusion"]]
    read_rightly = set()
    for confusion in json.loads((HERE.parent / "confusions.json").read_text()):
        for sentence, index, phonemes in choose_errors(sentences, confusion, ERRORS_EACH[split]):
            right = f"{sentence.number}.flac"
            wrong = f"{sentence.number}-{index}-{confusion.replace('>', '-')}.flac"
            soundfile.write(folder / wrong, voice.say(phonemes), SAMPLE_RATE)
            if sentence not in read_rightly:
                soundfile.write(folder / right, voice.say(sentence.phonemes), SAMPLE_RATE)
                read_rightly.add(sentence)
            rows.append([wrong, right, sentence.text, str(index), confusion])
    (folder / "index.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), encoding="utf-8")
    print(f"{folder}: {len(rows) - 1} errors in {len(read_rightly)} sentences")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="it gets a folder for each split")
    parser.add_argument("--splits", nargs="+", choices=list(VOICES), default=list(VOICES))
    arguments = parser.parse_args()
    for name in arguments.splits:
        plant(arguments.folder / name, name)
