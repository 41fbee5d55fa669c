// How long a caller waits: for a new isolate, for a warm one, beside long work, and for long work.

import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../../clients/cli/root.ts';
import { Phonemark } from '../../clients/library/index.ts';
import { MAX_AUDIO_SECONDS } from '../../shared/limits.ts';
import { sleep } from '../../shared/sleep.ts';
import type * as probed from './probed-worker.ts';
import type { Recording } from './recordings.ts';
import type { Setting } from './setting.ts';
import { joined } from './sizes.ts';
import { atMost, type Table } from './tables.ts';
import { median, medianMs, requireScored, timeMs } from './timing.ts';

const SHORT_PASSAGE_SECONDS = 30;
const ROUNDS = 5;
const ISOLATES = 11;
const BETWEEN_SENTENCES_MS = 200;

/** Of a checkout's Worker, which has started but has had no request. */
async function firstRequestMs(checkout: string, { audio, text }: Recording): Promise<number> {
  const module = pathToFileURL(join(resolve(checkout), 'scripts/measure/probed-worker.ts'));
  const { KEY, startProbedWorker }: typeof probed = await import(module.href);
  const worker = await startProbedWorker();
  const client = new Phonemark({ url: (await worker.ready).href, key: KEY, retries: 0 });
  return timeMs(() => client.assess({ audio, text }).then(requireScored)).finally(() => worker.dispose());
}

/** The two checkouts take turns, so that a slow spell slows both. */
async function firstRequests(sentence: Recording, release?: string): Promise<Table> {
  const [ours, theirs]: [number[], number[]] = [[], []];
  while (ours.length < ISOLATES) {
    ours.push(await firstRequestMs(ROOT, sentence));
    if (release) theirs.push(await firstRequestMs(release, sentence));
  }
  const row = ['first request of a new isolate, a sentence', median(ours)];
  if (!release) return [row];
  const ratio = median(ours.map((ms, round) => ms / theirs[round]!));
  return [
    ['the first request of release 0.3.0', median(theirs)],
    [...row, ratio, atMost(0.67, ratio)],
  ];
}

async function besideLongWork({ sentence, score }: Setting, longest: Recording): Promise<number[]> {
  let scoring = true;
  const background = score(longest).finally(() => {
    scoring = false;
  });
  const waits = [];
  for (await sleep(BETWEEN_SENTENCES_MS); scoring; await sleep(BETWEEN_SENTENCES_MS))
    waits.push(await timeMs(() => score(sentence)));
  await background;
  return waits;
}

/** Of the longest recording, and of the same speech in short passages. They take turns, so that a slow spell slows both. */
async function msForEachSecond({ sentences, score }: Setting): Promise<Record<'short' | 'long', number>> {
  const passages: Recording[] = [];
  for (let first = 0; passages.length < MAX_AUDIO_SECONDS / SHORT_PASSAGE_SECONDS; ) {
    passages.push(joined(sentences, SHORT_PASSAGE_SECONDS, first));
    first += passages.at(-1)!.text.split('. ').length - 1;
  }
  const longest = joined(passages, MAX_AUDIO_SECONDS);
  const [shorts, longs]: [number[], number[]] = [[], []];
  while (longs.length < ROUNDS) {
    longs.push(await timeMs(() => score(longest)));
    shorts.push(
      await timeMs(async () => {
        for (const passage of passages) await score(passage);
      }),
    );
  }
  return { short: median(shorts) / MAX_AUDIO_SECONDS, long: median(longs) / MAX_AUDIO_SECONDS };
}

/** `release` is a built checkout of release 0.3.0. */
export async function measureWaits(setting: Setting, release?: string): Promise<Table> {
  const { sentences, sentence, score } = setting;
  const usual = await medianMs(31, () => score(sentence));
  const { short, long } = await msForEachSecond(setting);
  // Last, because the isolate then counts as busy for a while, and leaves gaps in long work.
  const beside = await besideLongWork(setting, joined(sentences, MAX_AUDIO_SECONDS));
  const [middle, worst] = [median(beside), Math.max(...beside)];
  return [
    ['', 'ms', 'ratio', 'goal'],
    ...(await firstRequests(sentence, release)),
    ['the same sentence, warm', usual, '', atMost(250, usual)],
    ['and while five minutes are being scored: median', middle, middle / usual],
    ['the longest of those waits', worst, worst / usual, atMost(3, worst / usual)],
    ['each second of 30 s passages', short],
    ['each second of the same speech as one of 300 s', long, long / short, atMost(1.1, long / short)],
  ];
}
