"""Labelled evidence for the classifier: recordings and edited prompts through the product's own alignment."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

import examples
from bridge import Alignment, Bridge
from corpora import Utterance
from edits import Prompt, make_miscue, make_prompt

NATIVE_STRETCHES = 1000
EDIT_SHARE = 0.3


@dataclass
class Example:
    utterance: Utterance  # without its samples
    prompt: Prompt
    alignment: Alignment
    edited: bool
    miscue: bool

    def read(self) -> list[int]:
        """The words that were found, and so have rows of evidence."""
        return [index for index, word in enumerate(self.alignment.words) if word["kind"] == "read"]

    def prompt_as_read(self) -> Prompt:
        read = self.read()
        words, accuracy = self.prompt.words, self.prompt.word_accuracy
        return replace(self.prompt, words=[words[i] for i in read], word_accuracy=[accuracy[i] for i in read])


def gather(rng: Generator, acoustic: Path, utterances: list[Utterance], edits: int) -> list[Example]:
    """Each utterance with its own prompt, with `edits` edited ones, and with a miscue."""
    bridge, found = Bridge(acoustic), []
    vocabulary = [word for utterance in utterances for word in utterance.words]
    for utterance in utterances:
        prompts = [make_prompt(rng, utterance, vocabulary, EDIT_SHARE * bool(i)) for i in range(edits + 1)]
        prompts.append(make_miscue(rng, utterance, vocabulary))
        bare = replace(utterance, samples=np.zeros(0, dtype=np.float32))
        for index, alignment in enumerate(bridge.align(utterance.samples, prompts)):
            found.append(Example(bare, prompts[index], alignment, edited=index > 0, miscue=index > edits))
    return found


def training_pass(number: int, acoustic: Path, learners: list[Utterance], natives: list[Utterance]) -> list[Example]:
    """The first pass hears the recordings as they are; each later one in other rooms."""
    rng = np.random.default_rng(1000 + number)
    utterances = learners + examples.native_stretches(rng, natives, NATIVE_STRETCHES)
    return gather(rng, acoustic, [examples.vary(rng, u, natives) if number else u for u in utterances], edits=2)


def development_pass(acoustic: Path, learners: list[Utterance], natives: list[Utterance]) -> list[Example]:
    rng = np.random.default_rng(2000)
    return gather(rng, acoustic, learners + examples.native_stretches(rng, natives, 300), edits=4)
