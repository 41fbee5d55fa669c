"""Places the learners' phones again, by the teacher's posteriors. PocketSphinx misplaces a weak reader's, or fails."""

from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray

from data.clips import Clip, Phones, with_silences
from data.corpus import Corpus, is_timed
from data.kernels import HOP, kernels
from data.parallel import in_order
from networks.encoder import Encoder
from networks.teacher import Teacher
from phones import CLASSES, NEAR, SILENCE
from stages.loop import DEVICE, half_precision

# Log likelihoods for each frame. A phone may be said as a near one, or as any other.
_NEAR_PHONE_COST, _OTHER_PHONE_COST = 1.5, 4
_POCKETSPHINX_BONUS = 0.7


def _emissions(sounds: NDArray[np.float32], clip: Clip) -> NDArray[np.float32]:
    scores = sounds.copy()
    any_phone = sounds[:, :SILENCE].max(1) - _OTHER_PHONE_COST
    for phone, near in enumerate(NEAR):
        scores[:, phone] = np.max([sounds[:, phone], sounds[:, near].max(1) - _NEAR_PHONE_COST, any_phone], axis=0)
    if is_timed(clip):
        places = np.searchsorted(clip.phones["end"], (2 * np.arange(len(sounds)) + 1) * HOP)
        scores += _POCKETSPHINX_BONUS * np.eye(CLASSES, dtype=np.float32)[clip.phones["phone"][places]]
    return scores


def _placed(clip: Clip, sounds: NDArray[np.float32]) -> Phones:
    spoken = clip.phones[clip.phones["phone"] != SILENCE].copy()
    words = [spoken["phone"][spoken["word"] == word].tolist() for word in np.unique(spoken["word"])]
    places = kernels().force_align(_emissions(sounds, clip), words)
    if places is None:
        return clip.phones
    for place, phone in enumerate(spoken):
        frames = np.flatnonzero(places == place)
        phone["start"], phone["end"] = 2 * HOP * frames[0], 2 * HOP * (frames[-1] + 1)
    return with_silences(spoken.tolist(), len(clip.samples))


@torch.no_grad()
def realign(corpus: Corpus, teacher: Teacher | Encoder, out: Path) -> None:
    teacher.to(DEVICE)
    clips = corpus.training | corpus.development
    learners = [number for number, clip in clips.items() if clip.is_learner]
    sounds = {}
    features = in_order(lambda number: kernels().log_mel(clips[number].samples), learners, ahead=8)
    for number, own in zip(learners, features, strict=True):
        with half_precision():
            sounds[number] = teacher(torch.from_numpy(own[None]).to(DEVICE)).sounds[0].cpu().numpy()
    labels = {str(number): clip.phones for number, clip in clips.items()}
    placed = in_order(lambda number: _placed(clips[number], sounds[number]), learners, ahead=8)
    labels |= zip(map(str, learners), placed, strict=True)
    np.savez_compressed(out / "phones.npz", allow_pickle=False, **labels)
