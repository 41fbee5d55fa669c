"""The stages from the recordings to the acoustic model. These are the ones that a GPU makes quicker."""

from functools import partial
from pathlib import Path

from data.corpus import Audio, load_corpus
from networks.teacher import download
from node import node
from settings import TINY, Distilling, Size
from stages.distil import distil
from stages.fit_teacher import fit_teacher, load_teacher
from stages.rounding import round_encoders
from stages.start import PINNED, write_start
from stages.tune import tune
from work import Work


def _from_whisper(work: Work, audio: Audio, labels: Path, plan: Distilling) -> tuple[Path, Path]:
    """The encoder, and its teacher."""
    whisper, tiny = (work.stage("pretrained", [one], partial(download, one)) for one in (plan.pretrained, TINY))
    teacher = work.stage(
        "teacher",
        [labels, whisper, plan.teacher],
        lambda out: fit_teacher(load_corpus(audio, labels), whisper, plan.teacher, out),
    )
    distilled = work.stage(
        "distilled",
        [labels, tiny, teacher, plan.student],
        lambda out: distil(load_corpus(audio, labels), tiny, load_teacher(teacher), plan.student, out),
    )
    return distilled, teacher


def make_acoustic(work: Work, audio: Audio, size: Size) -> Path:
    """A folder with acoustic.bin, the same for each fold, and its weights before rounding."""
    start = work.stage("start", [PINNED, size.is_pinned], partial(write_start, size.is_pinned))
    folders = (audio.corpora, audio.synthetic, audio.index / "index.json", start / "models")
    labels = work.stage(
        "labels",
        [audio.index, audio.synthetic, start],
        lambda out: node("stages/time-phones.ts", *folders, out / "timed.json"),
    )
    encoder, teacher = _from_whisper(work, audio, labels, size.distilling) if size.distilling else (start, None)
    tuned = work.stage(
        "tuned",
        [audio.index, labels, encoder, teacher, size.tuning, size.folds],
        lambda out: tune(load_corpus(audio, labels), encoder, load_teacher(teacher) if teacher else None, size, out),
    )
    return work.stage("rounded", [audio.index, tuned], partial(round_encoders, audio, tuned))
