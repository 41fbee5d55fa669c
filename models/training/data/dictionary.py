"""CMUdict, from the same package that the product's lexicon is built from."""

import re

from phones import ROOT

_ENTRY = re.compile(r'^\s*"([^"(]+)(?:\(\d+\))?": "([A-Z0-2 ]+)', re.MULTILINE)


def read_dictionary() -> dict[str, list[list[str]]]:
    """Each word's pronunciations, as ARPAbet with stress digits."""
    source = (ROOT / "node_modules/cmu-pronouncing-dictionary/index.js").read_text(encoding="utf-8")
    words: dict[str, list[list[str]]] = {}
    for word, phones in _ENTRY.findall(source):
        words.setdefault(word, []).append(phones.split())
    return words
