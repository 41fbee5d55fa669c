"""Speech that nobody said, cut together from one speaker's recordings.

A network that hears only real words learns to tell a sound from the word around it, and then hears "think" in "I sink
so". These clips take that away. Cuts are made in the middle of a phone, where it is steadiest, so every transition from
one phone to the next is a real one."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from data.clips import PASSAGE_SCORES, SAMPLE_RATE, UNKNOWN, Clip, Samples
from phones import CLASSES, NEAR, SILENCE

_FADE = np.linspace(0, 1, 64, dtype=np.float32)
# A pause is cut to this on each side of its middle.
_HALF_PAUSE_SAMPLES = SAMPLE_RATE // 8


class Voice:
    """One speaker's phones and silences in one row. A place is an index of that row."""

    def __init__(self, clips: list[Clip]) -> None:
        self.clips = clips
        self.rows = np.concatenate([clip.phones for clip in clips])
        self.owners = np.repeat(np.arange(len(clips)), [len(clip.phones) for clip in clips])
        self.phones = self.rows["phone"]
        self._places = defaultdict(list)
        self._pairs = defaultdict(list)
        for place in np.flatnonzero(self.owners[:-1] == self.owners[1:]).tolist():
            self._places[int(self.phones[place])].append(place)
            self._pairs[int(self.phones[place]), int(self.phones[place + 1])].append(place)
        self.places = [place for places in self._places.values() for place in places]
        # A jump prefers to go on to a rare phone, so that the rare ones are heard more often.
        rarity = (np.bincount(self.phones, minlength=CLASSES) + 5.0) ** -0.7
        self._odds = {phone: np.cumsum(rarity[self.phones[np.add(at, 1)]]) for phone, at in self._places.items()}

    def _goes_on(self, place: int) -> bool:
        return place + 1 < len(self.owners) and bool(self.owners[place] == self.owners[place + 1])

    def _jump(self, rng: Generator, phone: int) -> int | None:
        if phone not in self._odds:
            return None
        odds = self._odds[phone]
        return self._places[phone][int(np.searchsorted(odds, rng.random() * odds[-1]))]

    def _pair(self, rng: Generator, first: int, second: int) -> int | None:
        places = self._pairs.get((first, second))
        return places[rng.integers(len(places))] if places else None

    def _middle(self, place: int, leaving: bool) -> int:
        start, end = int(self.rows["start"][place]), int(self.rows["end"][place])
        middle = (start + end) // 2
        if self.phones[place] != SILENCE:
            return middle
        return max(middle, end - _HALF_PAUSE_SAMPLES) if leaving else min(middle, start + _HALF_PAUSE_SAMPLES)

    def _join(self, steps: list[int]) -> Clip:
        """Each step runs from the middle of its place to the middle of the next, where the next step has that phone."""
        jumps = [0, *(at + 1 for at, (a, b) in enumerate(pairwise(steps)) if b != a + 1), len(steps)]
        pieces: list[Samples] = []
        rows, length = [], 0
        for first, end in pairwise(jumps):
            clip = self.clips[self.owners[steps[first]]]
            piece = clip.cut(self._middle(steps[first], True), self._middle(steps[end - 1] + 1, False))
            piece.phones["start"] += length
            piece.phones["end"] += length
            samples = piece.samples.copy()
            if pieces and len(samples) >= len(_FADE):
                # The piece before runs on a little, under this one's beginning.
                before = self.clips[self.owners[steps[first - 1]]].samples
                tail = before[self._middle(steps[first - 1] + 1, False) :][: len(_FADE)]
                samples[: len(tail)] += (tail - samples[: len(tail)]) * (1 - _FADE[: len(tail)])
            pieces.append(samples)
            rows.append(piece.phones)
            length += len(samples)
        phones = np.concatenate(rows)
        phones["rating"] = phones["word_rating"] = UNKNOWN
        passage: list[float] = [UNKNOWN] * len(PASSAGE_SCORES)
        return replace(self.clips[0], samples=np.concatenate(pieces), phones=phones, passage=passage)

    def nonsense(self, rng: Generator, count: int) -> Clip:
        """About `count` phones from one pause to another, jumping now and then to another place with the same phone."""
        jumping = rng.uniform(0.2, 0.6) if count > 8 else 0.8
        steps = [self._jump(rng, SILENCE) or self.places[0]]
        while len(steps) < count + 4:
            reached = steps[-1] + 1
            phone = int(self.phones[reached])
            if len(steps) >= count and (last := self._pair(rng, phone, SILENCE)) is not None:
                return self._join([*steps, last])
            step = self._jump(rng, phone) if rng.random() < jumping or not self._goes_on(reached) else reached
            if step is None or (phone == SILENCE and len(steps) >= count / 2):
                break
            steps.append(step)
        return self._join(steps)

    def with_errors(self, rng: Generator, count: int) -> Clip:
        """Real words, in which some phones are near ones. Others are cut in but right, so a cut is no sign of error."""
        place = self.places[rng.integers(len(self.places))]
        steps: list[int] = []
        while len(steps) < count and self._goes_on(place):
            before, phone = int(self.phones[place]), int(self.phones[place + 1])
            if phone != SILENCE and self._goes_on(place + 1) and rng.random() < 0.3:
                said = phone if rng.random() < 0.25 else int(rng.choice(NEAR[phone]))
                into, out = self._pair(rng, before, said), self._pair(rng, said, int(self.phones[place + 2]))
                if into is not None and out is not None:
                    steps += [into, out]
                    place += 2
                    continue
            steps.append(place)
            place += 1
        return self._join(steps)
