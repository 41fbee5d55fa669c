"""The stages from the corpora's index to the acoustic model. These are the ones that a GPU makes quicker."""

from functools import partial
from pathlib import Path

from data.bootstrap import label
from data.clips import read_index
from data.corpus import Audio, load_corpus
from networks.encoder import load_encoder
from networks.released import RELEASED, write_released
from networks.teacher import download
from settings import TINY, Distilling, Size
from stages.distil import distil
from stages.fit_teacher import fit_teacher, load_teacher
from stages.realign import realign
from stages.tune import tune
from work import Work


def _from_release(work: Work, audio: Audio, labels: Path) -> tuple[Path, Path, None]:
    start = work.stage("released", [RELEASED], write_released)
    realigned = work.stage(
        "realigned", [labels, start], lambda out: realign(load_corpus(audio, labels), load_encoder(start), out)
    )
    return realigned, start, None


def _from_whisper(work: Work, audio: Audio, labels: Path, plan: Distilling) -> tuple[Path, Path, Path]:
    whisper, tiny = (work.stage("pretrained", [one], partial(download, one)) for one in (plan.pretrained, TINY))
    teacher = work.stage(
        "teacher",
        [labels, whisper, plan.teacher],
        lambda out: fit_teacher(load_corpus(audio, labels), whisper, plan.teacher, out),
    )
    realigned = work.stage(
        "realigned", [labels, teacher], lambda out: realign(load_corpus(audio, labels), load_teacher(teacher), out)
    )
    start = work.stage(
        "distilled",
        [realigned, tiny, teacher, plan.student],
        lambda out: distil(load_corpus(audio, realigned), tiny, load_teacher(teacher), plan.student, out),
    )
    return realigned, start, teacher


def make_acoustic(work: Work, corpora: Path, index: Path, size: Size) -> Path:
    """A folder with acoustic.bin, the same for each fold, and its weights before rounding."""
    audio = Audio(corpora, read_index(index))
    labels = work.stage("labels", [index], lambda out: label(audio.index, audio.recordings, out))
    realigned, start, teacher = (
        _from_whisper(work, audio, labels, size.distilling) if size.distilling else _from_release(work, audio, labels)
    )
    return work.stage(
        "tuned",
        [index, realigned, start, teacher, size.tuning, size.folds],
        lambda out: tune(load_corpus(audio, realigned), start, load_teacher(teacher) if teacher else None, size, out),
    )
