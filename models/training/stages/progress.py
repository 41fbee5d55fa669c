"""How a network is doing on development speakers. It is a guide while fitting: `phonemark evaluate` has the figures."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from data.batches import Batch, by_length, stack, to_batch
from data.clips import UNKNOWN
from data.corpus import Corpus
from data.examples import Example, Examples, phrases
from data.parallel import in_order
from networks.encoder import Listener
from phones import NEAR, SILENCE
from stages.loop import DEVICE, half_precision
from stages.pooling import is_spoken, phone_means
from stages.ratings import rating_log_odds

_FALSE_ALARMS = 0.007
_SURE = 0.1
_IS_NEAR = torch.tensor([[other in near for other in range(SILENCE)] for near in NEAR])


class Progress:
    def __init__(self, corpus: Corpus, source: Examples) -> None:
        sets: dict[str, list[Example]] = defaultdict(list)
        for clip in corpus.development:
            sets[clip.corpus] += map(Example, phrases(clip))
        groups = [(name, group) for name, examples in sets.items() for group in by_length(examples, 100)]
        rng = np.random.default_rng(0)
        made = in_order(lambda index: stack(rng, source, groups[index][1]), range(len(groups)))
        self.batches: dict[str, list[Batch]] = defaultdict(list)
        for (name, _), arrays in zip(groups, made, strict=True):
            self.batches[name].append(to_batch(arrays, DEVICE))

    @torch.no_grad()
    def _phones(self, name: str, measure: Callable[[Batch], Tensor]) -> tuple[Tensor, Batch]:
        """For each phone of a corpus, the mean of what `measure` gives for its frames, and its labels."""
        rows = []
        for batch in self.batches[name]:
            with half_precision():
                means, _ = phone_means(measure(batch), batch)
            first = is_spoken(batch) & (batch.place != batch.place.roll(1, 1))
            by_clip = [labels[first.nonzero()[:, 0]] for labels in batch[7:]]
            rows.append([means[first], *(labels[first] for labels in batch[1:7]), *by_clip])
        means, *labels = (torch.cat(column).cpu() for column in zip(*rows, strict=True))
        return means, Batch(means, *labels)

    def _near_sounds(self, sounds: Callable[[Batch], Tensor]) -> str:
        """A phone is flagged when another's mean log posterior is above its own by a margin that few natives' reach."""
        found = {name: self._phones(name, sounds) for name in self.batches}
        lines, margin = [], None
        for name, (means, labels) in sorted(found.items(), key=lambda item: item[0] != "librispeech"):
            sure = (labels.rating == 1) | (labels.doubt <= _SURE)
            means, said = means[sure, :SILENCE], labels.phone[sure]
            own = means.gather(1, said[:, None])
            rival = means.scatter(1, said[:, None], -torch.inf).amax(1) - own[:, 0]
            margin = rival.quantile(1 - _FALSE_ALARMS) if margin is None else margin
            gains = [(own - means)[said == phone][:, _IS_NEAR[phone]] for phone in set(said.tolist())]
            chosen, caught = (np.mean([(gain > least).float().mean() for gain in gains]) for least in (0, margin))
            flagged = (rival > margin).float().mean()
            lines.append(f"  {name}: chosen {chosen:.3f}, caught {caught:.3f}, flagged {flagged:.3f} at {margin:.1f}")
        return "\n".join(lines)

    def report(self, network: Listener) -> str:
        ours, labels = self._phones("speechocean762", lambda batch: rating_log_odds(network(batch.features), batch))
        truths = {"phone": labels.rating, "word": labels.word_rating, "sentence, by phones": labels.passage[:, 0]}
        agreement = [
            f"{name} r {torch.stack([ours[:, at].sigmoid(), truth])[:, truth != UNKNOWN].corrcoef()[0, 1]:.3f}"
            for at, (name, truth) in enumerate(truths.items())
        ]
        return f"{self._near_sounds(lambda batch: network(batch.features).sounds)}\n  {', '.join(agreement)}"
