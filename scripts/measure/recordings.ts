import { readFileSync } from 'node:fs';
import { ROOT } from '../../clients/cli/root.ts';
import { nodeHost } from '../../engine/hosts/node.ts';
import { createEngine } from '../../engine/index.ts';
import { readCorpus } from '../../models/evaluation/corpus.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import { wav } from '../../shared/node/wav.ts';

const BOAT = 'i think the little boat will sail across the water before dark';
const engine = createEngine(nodeHost());

export interface Recording {
  samples: Int16Array;
  audio: Uint8Array<ArrayBuffer>;
  /** In lower case, with no punctuation, as the peers need it. */
  text: string;
}

async function recording(path: string, text: string): Promise<Recording> {
  const { samples } = await engine.decode(readFileSync(path));
  return { samples, audio: wav(samples), text };
}

export const SAMPLES = [
  await recording(`${ROOT}/docs/samples/right.wav`, BOAT),
  await recording(`${ROOT}/docs/samples/rittle.wav`, BOAT),
  await recording(`${ROOT}/test/fixtures/goat.flac`, 'my sister keeps a white goat in her garden'),
  await recording(`${ROOT}/test/fixtures/non-rhotic.flac`, 'the car was parked by the farm'),
];

/** One of each test speaker's. Nothing was tuned to them. */
export async function corpusRecordings(corpus: string): Promise<Recording[]> {
  const speakers = [...Map.groupBy(await readCorpus(corpus, 'test'), ({ speaker }) => speaker).values()];
  return Promise.all(
    speakers.map(([one]) => recording(one!.path, one!.scores.words.map((word) => word.text.toLowerCase()).join(' '))),
  );
}

/** The first sample, read once every five seconds. */
export function passage(seconds: number): Omit<Recording, 'samples'> {
  const samples = new Int16Array(seconds * SAMPLE_RATE);
  for (let at = 0; at < samples.length; at += 5 * SAMPLE_RATE) samples.set(SAMPLES[0]!.samples, at);
  return { audio: wav(samples), text: `${BOAT}. `.repeat(seconds / 5) };
}
