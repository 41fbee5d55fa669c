"""How large a run of the recipe is. docs/recipe.md says what each size needs."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pretrained:
    """The first layers of a Whisper encoder (Radford et al. 2022), at a pinned revision."""

    repository: str
    revision: str
    layers: int


TINY = Pretrained("openai/whisper-tiny.en", "87c7102498dcde7456f24cfd30239ca606ed9063", 4)
SMALL = Pretrained("openai/whisper-small.en", "e8727524f962ee844a7319d92be39ac1bd25655a", 12)


@dataclass(frozen=True)
class Schedule:
    hours: float  # of audio heard
    batch_seconds: float
    peak_rate: float

    @property
    def steps(self) -> int:
        return round(3600 * self.hours / self.batch_seconds)


@dataclass(frozen=True)
class Distilling:
    pretrained: Pretrained  # what the teacher starts from
    teacher: Schedule
    examiners: Schedule
    student: Schedule


@dataclass(frozen=True)
class Size:
    plan: Distilling | None  # with none, the starting encoder is kept as it is
    folds: int  # of the training learners
    trials: float  # scales those on which the search is fitted
    synthetic: float = 1  # scales what the synthetic voices say
    is_pinned: bool = True  # the starting encoder is the one in stages/start.py, and not whichever ships


_FEW_STEPS = Schedule(0.01, 12, 2.5e-4)
_FROM_WHISPER = Distilling(SMALL, Schedule(55, 160, 8e-5), Schedule(16, 160, 7e-5), Schedule(720, 300, 6e-4))
SIZES = {
    "small": Size(None, 4, 1),
    "large": Size(_FROM_WHISPER, 4, 1),
    "miniature": Size(Distilling(TINY, _FEW_STEPS, _FEW_STEPS, _FEW_STEPS), 2, 0.01, 0.0005, False),
}
