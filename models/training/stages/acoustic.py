"""The stages from the recordings to the acoustic model. These are the ones that a GPU makes quicker."""

from functools import partial
from pathlib import Path

from data.corpus import Audio, load_corpus
from networks.teacher import download
from node import node
from settings import Distilling, Size
from stages.distil import distil
from stages.fit_teacher import fit_examiners, fit_teacher, load_examiners
from stages.rounding import round_encoder
from stages.start import PINNED, write_start
from work import Work


def _distilled(work: Work, audio: Audio, labels: Path, start: Path, plan: Distilling) -> Path:
    data = [audio.index, labels]
    whisper = work.stage("pretrained", [plan.pretrained], partial(download, plan.pretrained))

    def teach(out: Path) -> None:
        """The teachers are large, and are not needed once there is an encoder."""
        corpus = load_corpus(audio, labels)
        teacher = work.stage(
            "teacher", [*data, whisper, plan.teacher], lambda out: fit_teacher(corpus, whisper, plan.teacher, out)
        )
        examiners = work.stage(
            "examiners", [teacher, plan.examiners], lambda out: fit_examiners(corpus, teacher, plan.examiners, out)
        )
        distil(corpus, start, load_examiners(examiners), plan.student, out)

    return work.stage("distilled", [*data, whisper, start, plan], teach)


def make_acoustic(work: Work, audio: Audio, size: Size) -> Path:
    """A folder with acoustic.bin and its weights."""
    start = work.stage("start", [PINNED, size.is_pinned], partial(write_start, size.is_pinned))
    if not size.plan:
        return start
    folders = (audio.corpora, audio.synthetic, audio.index / "index.json", start / "models")
    labels = work.stage(
        "labels",
        [audio.index, audio.synthetic, start],
        lambda out: node("stages/time-phones.ts", *folders, out / "timed.json"),
    )
    fitted = _distilled(work, audio, labels, start, size.plan)
    return work.stage("rounded", [audio.index, fitted], partial(round_encoder, audio, fitted))
