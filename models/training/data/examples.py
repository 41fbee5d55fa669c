"""What the networks hear: clips of several kinds, each in another voice and room, as features with a label a frame."""

from collections import defaultdict
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from data import augment
from data.clips import PHONE, SAMPLE_RATE, UNKNOWN, Clip, Samples, silence
from data.kernels import HOP, kernels
from data.splice import Voice
from phones import CLASSES, PHONE_ID, SILENCE

# As in engine/audio/windows.ts, which cuts a recording at each pause and keeps a margin.
_MARGIN_SAMPLES = 22 * HOP
_LONGEST_SAMPLES = 640 * HOP
_SHORTEST_SAMPLES = 24 * HOP
_FEWEST_PHONES_TO_SPLICE = 150
# Slow speech hardly draws out its stops, and their timing is what tells P from B.
_IS_STOP = np.isin(np.arange(CLASSES), [PHONE_ID[phone] for phone in ("P", "B", "T", "D", "K", "G", "CH", "JH")])
_STOP_SLOWING = 0.35
# How often a clip is heard, against others with as many phones. Britons are few, and AN4 has few words.
_WEIGHTS = {"en-GB": 3, "other native": 1.5, "non-native": 0.7, "an4": 0.6, "speech-commands": 0.6}


@dataclass
class Example:
    """A clip, and how it is to be varied."""

    clip: Clip
    stretch: int = 20  # of the sound, in twentieths, which lowers its pitch and formants too
    slowing: float = 1  # of its pace, which is set in the features alone
    is_varied: bool = False

    @cached_property
    def ends(self) -> NDArray[np.float64]:
        """Where each phone ends at the new pace, in samples."""
        phones = self.clip.phones
        slowings = self.slowing ** np.where(_IS_STOP[phones["phone"]], _STOP_SLOWING, 1)
        return np.cumsum((phones["end"] - phones["start"]) * slowings)

    @property
    def frames(self) -> int:
        return int(self.ends[-1] / (2 * HOP))


def _spoken(clip: Clip) -> NDArray[np.void]:
    return np.asarray(clip.phones[clip.phones["phone"] != SILENCE])


def _padded(clip: Clip, before: int, after: int) -> Clip:
    """With digital silence, which is what the engine reads beyond a recording's ends."""
    length = before + len(clip.samples) + after
    phones = np.array(
        [silence(-before, 0), *clip.phones.tolist(), silence(length - before - after, length - before)], PHONE
    )
    phones["start"] += before
    phones["end"] += before
    return replace(clip, samples=np.pad(clip.samples, (before, after)), phones=phones)


def phrases(clip: Clip, margin: int = _MARGIN_SAMPLES) -> list[Clip]:
    """Much as the engine would cut it."""
    spoken = _spoken(clip)
    cuts = [0, *np.flatnonzero(spoken["start"][1:] - spoken["end"][:-1] > 2 * _MARGIN_SAMPLES) + 1, len(spoken)]
    found = []
    for first, end in pairwise(cuts):
        start, stop = int(spoken["start"][first]) - margin, int(spoken["end"][end - 1]) + margin
        bounds = np.linspace(start, stop, 2 + (stop - start) // _LONGEST_SAMPLES).astype(int).tolist()
        found += [clip.cut(a, b) for a, b in pairwise(bounds)]
    return found


def _margin(rng: Generator) -> int:
    return int(rng.uniform(0.3, 1.6) * _MARGIN_SAMPLES)


def _words(rng: Generator, clip: Clip, seconds: float) -> Clip:
    """Whole words for about that long, with some of any pause on either side."""
    spoken = _spoken(clip)
    first = spoken["word"][
        rng.integers(max(1, np.sum(spoken["start"] < spoken["end"][-1] - seconds * SAMPLE_RATE / 2)))
    ]
    start = spoken["start"][spoken["word"] == first][0]
    last = max(first, spoken["word"][spoken["start"] <= start + seconds * SAMPLE_RATE][-1])
    end = spoken["end"][spoken["word"] == last][-1]
    before = spoken["end"][spoken["word"] < first].max(initial=0)
    after = spoken["start"][spoken["word"] > last].min(initial=len(clip.samples))
    return clip.cut(max(before, start - _margin(rng)), min(after, end + _margin(rng)))


class _Pool:
    """Picks items in proportion to their weights."""

    def __init__(self, weights: list[float]) -> None:
        self._odds = np.cumsum(weights)

    def pick(self, rng: Generator) -> int:
        return int(np.searchsorted(self._odds, rng.random() * self._odds[-1]))


def _weight(clip: Clip) -> float:
    return _WEIGHTS.get(clip.accent, 1) * _WEIGHTS.get(clip.corpus, 1)


def _voices(clips: list[Clip]) -> list[Voice]:
    by_speaker = defaultdict(list)
    for clip in clips:
        if clip.speaker:
            by_speaker[clip.corpus, clip.speaker].append(clip)
    sizes = {speaker: sum(len(clip.phones) for clip in own) for speaker, own in by_speaker.items()}
    fewest = min(_FEWEST_PHONES_TO_SPLICE, max(sizes.values(), default=0))
    return [Voice(own) for speaker, own in by_speaker.items() if sizes[speaker] >= fewest]


class Examples:
    """Makes examples of the kinds that `shares` names, each kind for that share of the time."""

    def __init__(self, clips: list[Clip], noises: list[Samples], shares: dict[str, float]) -> None:
        self._shares = shares
        self._natives = [clip for clip in clips if not clip.is_learner and clip.corpus != "synthetic"]
        self._synthetic = [clip for clip in clips if clip.corpus == "synthetic"]
        self._learners = [clip for clip in clips if clip.is_learner]
        self._commands = [clip for clip in clips if clip.corpus == "speech-commands"]
        self._native_pool = _Pool([len(_spoken(clip)) * _weight(clip) for clip in self._natives])
        self._synthetic_pool = _Pool([_weight(clip) ** 0.5 for clip in self._synthetic])
        self._voices = _voices([clip for clip in self._natives if clip.is_native])
        self._learner_voices = _voices(self._learners)
        self._voice_pool = _Pool([len(voice.places) ** 0.7 for voice in self._voices])
        self._surroundings = augment.Surroundings(noises, [clip.samples for clip in self._natives])
        self.folds = sorted({clip.fold for clip in self._learners})

    def of_fold(self, fold: int) -> "Examples":
        """With that fold's learners alone."""
        own = copy(self)
        own._learners = [clip for clip in self._learners if clip.fold == fold]
        own._learner_voices = _voices(own._learners)
        return own

    @property
    def _kinds(self) -> dict[str, Callable[[Generator], list[Clip]]]:
        return {
            "natives": lambda rng: [_words(rng, self._native(rng), rng.uniform(1, 4.5))],
            "nonsense": lambda rng: [self._voice(rng).nonsense(rng, int(rng.integers(9, 40)))],
            "planted errors": lambda rng: [self._voice(rng).with_errors(rng, int(rng.integers(12, 45)))],
            "words alone": lambda rng: [self._word_alone(rng)],
            "synthetic": lambda rng: [self._made_up(rng)],
            "learners": lambda rng: phrases(self._learners[rng.integers(len(self._learners))], _margin(rng)),
            "learners' nonsense": lambda rng: [self._learner_nonsense(rng)],
            "not speech": lambda rng: [self._not_speech(rng)],
        }

    def _native(self, rng: Generator) -> Clip:
        return self._natives[self._native_pool.pick(rng)]

    def _voice(self, rng: Generator) -> Voice:
        return self._voices[self._voice_pool.pick(rng)]

    def _made_up(self, rng: Generator) -> Clip:
        clip = self._synthetic[self._synthetic_pool.pick(rng)]
        if rng.random() < 0.5:
            return _words(rng, clip, rng.uniform(0.5, 3.5))
        return _padded(_words(rng, clip, 0), _margin(rng) // 2, _margin(rng) // 2)

    def _learner_nonsense(self, rng: Generator) -> Clip:
        voice = self._learner_voices[rng.integers(len(self._learner_voices))]
        return (voice.nonsense if rng.random() < 0.5 else voice.with_errors)(rng, int(rng.integers(4, 25)))

    def _word_alone(self, rng: Generator) -> Clip:
        """The corpus of commands has only 35 words, so most are made up, or cut out of a sentence."""
        kind = rng.random()
        if kind < 0.12:
            return _words(rng, self._commands[rng.integers(len(self._commands))], 0)
        if kind < 0.72:
            return self._voice(rng).nonsense(rng, int(rng.integers(2, 7)))
        return _padded(_words(rng, self._native(rng), rng.uniform(0, 0.2)), _margin(rng), _margin(rng))

    def _not_speech(self, rng: Generator) -> Clip:
        """Noises, and the breaths and room sound of the recordings' own pauses, which the engine makes loud."""
        count, kind = int(rng.uniform(0.5, 3) * SAMPLE_RATE), rng.random()
        samples = (
            augment.excerpt(rng, self._surroundings.noises, count) if kind < 0.3 else augment.non_speech(rng, count)
        )
        if kind > 0.5:
            clip = self._learners[rng.integers(len(self._learners))] if kind > 0.75 else self._native(rng)
            pauses = clip.phones[clip.phones["phone"] == SILENCE]
            if len(long := pauses[pauses["end"] - pauses["start"] > _SHORTEST_SAMPLES + 16 * HOP]):
                pause = long[rng.integers(len(long))]
                samples = clip.samples[pause["start"] + 8 * HOP : pause["end"] - 8 * HOP][:_LONGEST_SAMPLES]
        return Clip(samples, np.array([silence(0, len(samples))], PHONE), "noise")

    def _vary(self, rng: Generator, clip: Clip) -> Example:
        """Half of the learners and none of the natives are children, so natives' voices are mostly made smaller."""
        if rng.random() < 0.15 or len(clip.samples) < _SHORTEST_SAMPLES:
            clip = _padded(
                clip, _margin(rng), _SHORTEST_SAMPLES if len(clip.samples) < _SHORTEST_SAMPLES else _margin(rng)
            )
        stretch = int(
            rng.choice([18, 19, 20, 20, 20, 21, 22] if clip.is_learner else [16, 17, 18, 19, 20, 20, 20, 21, 22])
        )
        # A rated reading keeps its pace. A word said alone is slower than one from a sentence.
        is_word = len(clip.phones) < 10
        is_careful = clip.corpus in ("speech-commands", "synthetic")
        slowest = 1 if clip.passage[0] != UNKNOWN else 1.9 if is_word and not is_careful else 1.4
        slowing = slowest ** rng.uniform(-0.1 if is_word else -0.4, 1)
        return Example(clip, stretch, min(slowing, _LONGEST_SAMPLES / len(clip.samples)), is_varied=True)

    def draw(self, rng: Generator, seconds: float) -> list[Example]:
        examples = []
        for kind, share in self._shares.items():
            frames = 0
            while frames < 50 * seconds * share:
                made = [self._vary(rng, clip) for clip in self._kinds[kind](rng)]
                frames += sum(example.frames for example in made)
                examples += made
        return examples

    def render(self, rng: Generator, example: Example, frames: int) -> tuple[NDArray[np.float32], NDArray[np.int64]]:
        """Features [80, 2 * frames], and each frame's place in the clip's phones: UNKNOWN past the clip's end."""
        samples = augment.change_speed(example.clip.samples, example.stretch)
        if example.is_varied and rng.random() < 0.62:
            samples = augment.degrade(rng, samples, self._surroundings)
        times, ends = (np.arange(2 * frames) + 0.5) * HOP, example.clip.phones["end"]
        sources = np.interp(times, np.append(0, example.ends), np.append(0, ends)) * example.stretch / 20
        features = augment.resampled(kernels().log_mel(samples).T, sources / HOP - 0.5).T
        if example.is_varied:
            features = augment.distort_features(rng, features, rng.normal(0, 1))
        places = np.searchsorted(example.ends, times[::2] + HOP / 2, side="right")
        return features, np.where(places < len(example.clip.phones), places, UNKNOWN)
