"""For each line of JSON with a prompt and its samples in base64: the milliseconds that aligning its phones took."""

import base64
import json
import sys
import time

from pocketsphinx import Decoder


def main() -> None:
    decoder = Decoder(lm=None, bestpath=False, loglevel="FATAL")
    for line in sys.stdin:
        request = json.loads(line)
        samples, started = base64.b64decode(request["samples"]), time.perf_counter()
        try:
            decoder.set_align_text(request["text"])
            for words_first in (True, False):
                decoder.start_utt()
                decoder.process_raw(samples, full_utt=True)
                decoder.end_utt()
                if words_first:
                    decoder.set_alignment()
            decoder.get_alignment()
            print(1000 * (time.perf_counter() - started), flush=True)
        except RuntimeError:
            print("NaN", flush=True)


if __name__ == "__main__":
    main()
