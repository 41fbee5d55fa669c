"""Made-up errors. The recording stays as it is, and the prompt is edited to ask for something else."""

from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from corpora import Utterance, Word
from phones import CONSONANTS, NEAR, OFTEN_REPLACED, PHONE_ID, VOWELS

# What was said for a phone of the prompt: the classes of the `said` head.
AS_ASKED, ANOTHER_PHONE, NOTHING = 0, 1, 2
UNKNOWN = -1
_WELL_SAID = 1.8
_ENDINGS = [PHONE_ID[phone] for phone in ("S", "Z", "T", "D", "S", "Z", "K", "L", "N", "V", "P")]
_ASKED_INSTEAD = [[asked for asked, near in enumerate(NEAR) if said in near] or NEAR[said] for said in range(len(NEAR))]


@dataclass
class Target:
    """One phone of a prompt, and what the classifier should say of it."""

    phone: int
    stress: int
    rating: float  # as an expert would, 0 to 2, or UNKNOWN
    said: int
    edited: bool = False
    instead: int = UNKNOWN  # the near phone that was said


@dataclass
class Prompt:
    texts: list[str] = field(default_factory=list)
    words: list[list[Target]] = field(default_factory=list)
    word_accuracy: list[float] = field(default_factory=list)  # 0 to 10, or UNKNOWN
    passage: list[float] = field(default_factory=list)


def _as_read(word: Word) -> list[Target]:
    return [
        Target(phone, stress, rating, AS_ASKED if rating >= _WELL_SAID else UNKNOWN)
        for phone, stress, rating in zip(word.phones, word.stress, word.ratings, strict=True)
    ]


def _likelihood(said: int, asked: int) -> int:
    """How often, relatively, a learner says one for the other. A phone's first near phone is its usual substitute."""
    return 1 if NEAR[asked][0] != said else 12 if asked in OFTEN_REPLACED else 2


def _swap_near_phone(rng: Generator, targets: list[Target]) -> None:
    """Experts forgive many of these, so it gets no rating."""
    choices = [(t, asked) for t in targets if t.said == AS_ASKED for asked in _ASKED_INSTEAD[t.phone]]
    if choices:
        weights = np.array([_likelihood(target.phone, asked) for target, asked in choices])
        target, asked = choices[rng.choice(len(choices), p=weights / weights.sum())]
        target.instead = target.phone
        target.phone, target.rating, target.said, target.edited = asked, UNKNOWN, ANOTHER_PHONE, True


def _swap_far_phone(rng: Generator, targets: list[Target]) -> None:
    target = targets[rng.integers(len(targets))]
    if target.said == AS_ASKED:
        near = [target.phone, *_ASKED_INSTEAD[target.phone], *NEAR[target.phone]]
        far = [phone for phone in (VOWELS if target.phone in VOWELS else CONSONANTS) if phone not in near]
        target.phone, target.rating, target.said, target.edited = int(rng.choice(far)), 0.2, ANOTHER_PHONE, True


def _add_phone(rng: Generator, targets: list[Target], following: int | None) -> None:
    at = len(targets) if rng.random() < 0.55 else int(rng.integers(len(targets) + 1))
    phone = int(rng.choice(_ENDINGS if at == len(targets) else CONSONANTS + VOWELS[:4] + VOWELS[8:10]))
    neighbours = [target.phone for target in targets[max(at - 1, 0) : at + 1]]
    if at == len(targets) and following is not None:
        neighbours.append(following)
    if all(phone != other and other not in NEAR[phone][:1] for other in neighbours):
        targets.insert(at, Target(phone, 0, UNKNOWN, NOTHING, edited=True))


def _swap_word(word: Word, other: Word) -> list[Target]:
    """Phones that the two words share may well have been said."""
    return [
        Target(phone, stress, UNKNOWN if phone in word.phones else 0.1, UNKNOWN, edited=True)
        for phone, stress in zip(other.phones, other.stress, strict=True)
    ]


def make_prompt(rng: Generator, utterance: Utterance, vocabulary: list[Word], edit_share: float) -> Prompt:
    """The utterance's prompt, with about `edit_share` of its words edited."""
    prompt = Prompt()
    swapped = 0
    for index, word in enumerate(utterance.words):
        text, targets, accuracy = word.text, _as_read(word), word.accuracy
        if rng.random() < edit_share:
            kind = rng.random()
            if kind < 0.62:
                _swap_near_phone(rng, targets)
            elif kind < 0.72:
                _swap_far_phone(rng, targets)
            elif kind < 0.87:
                following = utterance.words[index + 1].phones[0] if index + 1 < len(utterance.words) else None
                _add_phone(rng, targets, following)
            else:
                other = vocabulary[rng.integers(len(vocabulary))]
                if len(set(other.phones) & set(word.phones)) * 2 < len(other.phones) <= len(word.phones) + 3:
                    text, targets, accuracy, swapped = other.text, _swap_word(word, other), 2, swapped + 1
        prompt.texts.append(text.lower())
        prompt.words.append(targets)
        prompt.word_accuracy.append(UNKNOWN if text == word.text and any(t.edited for t in targets) else accuracy)
    kept = 1 - 0.8 * swapped / len(utterance.words)
    total, accuracy, *delivery = utterance.passage
    prompt.passage = [total * kept, accuracy * kept, *delivery]
    return prompt


def make_miscue(rng: Generator, utterance: Utterance, vocabulary: list[Word]) -> Prompt:
    """A prompt by which the reader swapped, skipped or added one word. The words beside it keep their labels."""
    prompt = make_prompt(rng, utterance, vocabulary, 0)
    at, other, kind = int(rng.integers(len(prompt.words))), vocabulary[rng.integers(len(vocabulary))], rng.random()
    near = utterance.words[max(at - 1, 0) : at + 2]
    if kind < 0.2 and len(prompt.words) > 3:
        del prompt.texts[at], prompt.words[at], prompt.word_accuracy[at]
    elif all(other.phones != word.phones and other.text.lower() != word.text.lower() for word in near):
        if kind < 0.6:
            targets, replaced = _swap_word(utterance.words[at], other), slice(at, at + 1)
            for target in targets:
                target.said = UNKNOWN if target.rating == UNKNOWN else ANOTHER_PHONE
        else:
            sounds, replaced = zip(other.phones, other.stress, strict=True), slice(at, at)
            targets = [Target(phone, stress, 0.1, NOTHING, edited=True) for phone, stress in sounds]
        prompt.texts[replaced], prompt.words[replaced] = [other.text.lower()], [targets]
        prompt.word_accuracy[replaced] = [2]
        prompt.passage[:2] = [score * (1 - 0.8 / len(prompt.words)) for score in prompt.passage[:2]]
    return prompt
