// Serves the product's own prompt and align code to Python (bridge.py), so that the classifier and the thresholds are
// fitted on the evidence that the Worker will compute. Messages are packed, each behind its length, on stdin and stdout.
// Usage: node bridge.ts ACOUSTIC.bin

import { readFileSync, readSync, writeSync } from 'node:fs';
import { findWords } from '../../functions/align/align.ts';
import { Encoder } from '../../functions/align/encoder.ts';
import { gatherEvidence } from '../../functions/align/evidence.ts';
import { hear } from '../../functions/align/hearing.ts';
import { Kernels } from '../../functions/align/kernels.ts';
import type { RunModel } from '../../shared/inference.ts';
import { pack, unpack } from '../../shared/packing.ts';
import { Lexicon } from '../../shared/prompt/lexicon.ts';
import { readPrompt } from '../../shared/prompt/prompt.ts';
import type { Pronunciations } from '../../shared/prompt/pronunciations.ts';
import { atOnce } from '../../shared/steps.ts';
import { buildLexicon } from './lexicon.ts';

interface Request {
  samples: Int16Array;
  prompts: { text: string; pronunciations: Pronunciations }[];
}

function readExactly(count: number): Buffer {
  const bytes = Buffer.alloc(count);
  for (let done = 0; done < count; ) {
    const read = readSync(0, bytes, done, count - done, null);
    if (read === 0) process.exit(0);
    done += read;
  }
  return bytes;
}

function receive<T>(): T {
  return unpack(readExactly(readExactly(4).readUInt32LE()));
}

function send(message: object): void {
  const body = pack(message);
  const bytes = Buffer.concat([new Uint8Array(Uint32Array.of(body.length).buffer), body]);
  for (let done = 0; done < bytes.length; ) done += writeSync(1, bytes, done);
}

const speller: RunModel = () => Promise.reject(new Error('Every word of a training prompt comes with its phones.'));
const lexicon = new Lexicon(buildLexicon());
const compile = (name: string): WebAssembly.Module =>
  new WebAssembly.Module(readFileSync(new URL(`../../functions/align/${name}/${name}.wasm`, import.meta.url)));
const kernels = new Kernels(compile('kernels'));
const encoder = new Encoder(compile('encoder'), readFileSync(process.argv[2]!));

for (;;) {
  const { samples, prompts } = receive<Request>();
  const hearing = atOnce(hear(samples, kernels, encoder));
  const alignments = [];
  for (const { text, pronunciations } of prompts) {
    const found = atOnce(findWords(hearing, await readPrompt(text, pronunciations, { lexicon, speller }), kernels));
    alignments.push({ words: found.words, evidence: gatherEvidence(found, hearing) });
  }
  send({ alignments });
}
