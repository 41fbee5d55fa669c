// Serves the product's own prompt and align code to Python (bridge.py), so that the classifier and the thresholds are
// fitted on the evidence that the Worker will compute. Messages are packed, each behind its length, on stdin and stdout.
// Usage: node bridge.ts ACOUSTIC.bin

import { readFileSync, readSync, writeSync } from 'node:fs';
import { hear } from '../../engine/acoustic/acoustics.ts';
import { Encoder } from '../../engine/acoustic/encoder.ts';
import { gatherEvidence } from '../../engine/evidence/evidence.ts';
import { describeWords } from '../../engine/evidence/words.ts';
import type { RunModel } from '../../engine/inference.ts';
import { Kernels } from '../../engine/kernels/kernels.ts';
import { pack, unpack } from '../../engine/packing.ts';
import { Lexicon } from '../../engine/prompt/lexicon.ts';
import { readPrompt } from '../../engine/prompt/prompt.ts';
import { search } from '../../engine/search/search.ts';
import { atOnce } from '../../engine/steps.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import manifest from '../assets/manifest.json' with { type: 'json' };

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
const lexicon = new Lexicon(readFileSync(new URL(`../assets/${manifest.files.lexicon.name}`, import.meta.url)));
const compile = (name: string): WebAssembly.Module =>
  new WebAssembly.Module(readFileSync(new URL(`../../engine/kernels/${name}/${name}.wasm`, import.meta.url)));
const kernels = new Kernels(compile('signal'));
const encoder = new Encoder(compile('encoder'), readFileSync(process.argv[2]!));

for (;;) {
  const { samples, prompts } = receive<Request>();
  const acoustics = atOnce(hear(samples, kernels, encoder));
  const alignments = [];
  for (const { text, pronunciations } of prompts) {
    const prompt = await readPrompt(text, pronunciations, { lexicon, speller });
    const result = atOnce(search({ acoustics, prompt, costs: manifest.search.costs, kernels }));
    const found = describeWords(result?.findings ?? [], prompt, acoustics);
    alignments.push({ words: found.words, evidence: gatherEvidence(found, acoustics) });
  }
  send({ alignments });
}
