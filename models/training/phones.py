"""The product's phone set, read from the file that the Worker reads."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
_TABLE = json.loads((ROOT / "shared/phones.json").read_text(encoding="utf-8"))

PHONES: list[str] = list(_TABLE)
PHONE_ID = {phone: index for index, phone in enumerate(PHONES)}
SILENCE = len(PHONES)
CLASSES = SILENCE + 1
VOWELS = [index for index, phone in enumerate(PHONES) if phone[0] in "AEIOU"]
# For each phone, those that learners say in its place.
NEAR = [[PHONE_ID[other] for other in _TABLE[phone]["near"]] for phone in PHONES]
# The errors that speakers of each first language are known for, as (asked, said).
KNOWN_FOR = {
    code: [(PHONE_ID[asked], PHONE_ID.get(said, SILENCE)) for asked, said in map(str.split, language["pairs"])]
    for code, language in json.loads((ROOT / "shared/confusions.json").read_text(encoding="utf-8")).items()
}
# One is here once for each language.
COUNTED = [pair for pairs in KNOWN_FOR.values() for pair in pairs]
