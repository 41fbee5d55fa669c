// How many word verdicts stay those of the clean file when real speech is saved in other ways, or noise is added.
// Needs ffmpeg and sox with AMR. Usage: node scripts/formats.ts SPEECHOCEAN762 [test|dev]

import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { nodeHost } from '../engine/hosts/node.ts';
import { withPool } from '../engine/hosts/node-pool.ts';
import { createEngine } from '../engine/index.ts';
import { mean } from '../engine/numbers.ts';
import { byPromptWord } from '../models/evaluation/agreement.ts';
import { batchingJudge } from '../models/evaluation/batches.ts';
import { readCorpus, type Split } from '../models/evaluation/corpus.ts';
import { poolBackend } from '../models/evaluation/judge-batch.ts';
import { Random } from '../models/evaluation/random.ts';
import { table } from '../shared/node/terminal.ts';
import { wav } from '../shared/node/wav.ts';
import { isFlagged } from '../shared/verdicts.ts';

const RECORDINGS = 100;

type Save = (samples: Int16Array) => Uint8Array<ArrayBuffer>;

const through =
  (command: string): Save =>
  (samples) =>
    new Uint8Array(execSync(command, { input: wav(samples) }));
const ffmpeg = (options: string): Save => through(`ffmpeg -v error -i - ${options} -`);

/** White noise, that many decibels below the whole recording. */
const noisy =
  (decibels: number): Save =>
  (samples) => {
    const peak = Math.sqrt(3 * mean(Float64Array.from(samples, (value) => value ** 2))) * 10 ** (-decibels / 20);
    const random = new Random(1);
    return wav(samples.map((value) => (value + random.between(-peak, peak)) / 2));
  };

const WAYS: Record<string, Save> = {
  clean: wav,
  'WebM, Opus 24 kbit/s': ffmpeg('-c:a libopus -b:a 24k -f webm'),
  'AAC 48 kbit/s, 44.1 kHz': ffmpeg('-ar 44100 -c:a aac -b:a 48k -f adts'),
  'MP3 64 kbit/s': ffmpeg('-ar 44100 -b:a 64k -f mp3'),
  'IMA ADPCM': ffmpeg('-c:a adpcm_ima_wav -f wav'),
  '8-bit WAV': ffmpeg('-c:a pcm_u8 -f wav'),
  '30 dB too quiet': ffmpeg('-af volume=-30dB -f wav'),
  'a noise gate': ffmpeg('-af agate=range=0:threshold=0.005:ratio=9000:attack=1:release=60 -f wav'),
  'µ-law, 8 kHz': ffmpeg('-ar 8000 -c:a pcm_mulaw -f wav'),
  // Without -R, sox dithers differently each time.
  'AMR 12.2 kbit/s, 8 kHz': through('sox -R -V1 - -r 8000 -C 7 -t amr-nb -'),
  'noise 10 dB down': noisy(10),
  'noise as loud as the speech': noisy(0),
};

const [corpus, split = 'test'] = process.argv.slice(2);
const utterances = new Random(1).shuffled(await readCorpus(corpus!, split as Split)).slice(0, RECORDINGS);
const engine = createEngine(nodeHost());
const recordings = await Promise.all(
  utterances.map(async ({ path }) => (await engine.decode(readFileSync(path))).samples),
);
const prompts = utterances.map(({ scores }) => scores.words.map((word) => word.text));

await withPool({}, async (pool) => {
  const judge = batchingJudge(poolBackend(pool));
  const rows = [['', 'not scored', 'same word verdict, of those scored']];
  let clean: boolean[][] | undefined;
  for (const [name, save] of Object.entries(WAYS)) {
    const outcomes = await Promise.all(
      recordings.map((samples, i) => judge(async () => save(samples), { text: prompts[i]!.join(' ') })),
    );
    const flags = outcomes.map((outcome, i) =>
      outcome?.scores ? byPromptWord(prompts[i]!, outcome).map((words) => words.some(isFlagged)) : [],
    );
    clean ??= flags;
    const same = flags.flatMap((words, i) => words.map((flagged, at) => Number(flagged === clean![i]![at])));
    rows.push([name, String(flags.filter((words) => words.length === 0).length), mean(same).toFixed(3)]);
  }
  console.log(table(rows));
});
