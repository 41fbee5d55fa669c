"""The product's own alignment and evidence for a recording, from a Node process that runs bridge.ts."""

import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgpack
from numpy.typing import NDArray

from corpora import Samples
from edits import Prompt
from kernels import to_pcm
from packing import pack_array, unpack_array
from phones import PHONES, ROOT, VOWELS

NODE = ROOT / "node_modules/.bin/node"
EVIDENCE = ("phones", "features", "posteriors", "embeddings")


@dataclass
class Alignment:
    words: list[dict[str, Any]]  # one for each word of the prompt, as `AlignedWord` in engine/artifacts.ts
    evidence: list[NDArray[Any]]  # in the order of EVIDENCE


def request(prompt: Prompt) -> dict[str, Any]:
    pronunciations = []
    for index, (text, targets) in enumerate(zip(prompt.texts, prompt.words, strict=True)):
        phones = " ".join(PHONES[t.phone] + (str(t.stress) if t.phone in VOWELS else "") for t in targets)
        pronunciations.append({"word": text, "occurrence": prompt.texts[: index + 1].count(text), "accept": [phones]})
    return {"text": ", ".join(prompt.texts), "pronunciations": pronunciations}


class Bridge:
    def __init__(self, acoustic: Path) -> None:
        script = Path(__file__).with_suffix(".ts")
        self._node = subprocess.Popen([NODE, script, acoustic], stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _exchange(self, message: dict[str, Any]) -> dict[str, Any]:
        assert self._node.stdin and self._node.stdout
        body = msgpack.packb(message, default=pack_array)
        self._node.stdin.write(len(body).to_bytes(4, "little") + body)
        self._node.stdin.flush()
        reply = self._node.stdout.read(int.from_bytes(self._node.stdout.read(4), "little"))
        return dict(msgpack.unpackb(reply, ext_hook=unpack_array))

    def align(self, samples: Samples, prompts: list[Prompt]) -> list[Alignment]:
        reply = self._exchange({"samples": to_pcm(samples), "prompts": [request(p) for p in prompts]})
        alignments = []
        for found in reply["alignments"]:
            phones, *rows = (found["evidence"][name] for name in EVIDENCE)
            evidence = [phones, *(values.reshape(len(phones), -1) if len(phones) else values for values in rows)]
            words = [word for word in found["words"] if word["kind"] != "inserted"]
            alignments.append(Alignment(words, evidence))
        return alignments
