// Each feature through each interface, at four sizes.

import { execFile } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../clients/cli/root.ts';
import { temporaryFolder } from '../../clients/cli/static-assets.ts';
import { Phonemark } from '../../clients/library/index.ts';
import { MAX_PAGE_ROWS } from '../../shared/limits.ts';
import type { Fields } from '../../shared/requests.ts';
import { byAzureRest, bySpeechSdk } from './azure.ts';
import { openInChromium } from './chromium.ts';
import type { Setting } from './setting.ts';
import { type Format, type Size, secondsOf, type Take, takesOf } from './sizes.ts';
import type { Table } from './tables.ts';
import { medianMs, medianOf, requireScored, timeMs } from './timing.ts';

const RUNS: Record<Size, number> = { 'a word': 7, 'a sentence': 7, 'a minute': 3, 'five minutes': 1 };
const SIZES = Object.keys(RUNS) as Size[];
const SHORT = SIZES.slice(0, 2);
const MANY_FILES = 1000;
const SUBJECT = 'pupil';

interface Way {
  name: string;
  /** One run's milliseconds. */
  time(take: Take): Promise<number>;
  /** By default all. */
  sizes?: Size[];
  mostRuns?: number;
}

function timed(name: string, work: (take: Take) => Promise<unknown>, more?: Partial<Way>): Way {
  return { name, time: (take) => timeMs(() => work(take)), ...more };
}

/** Compiled, as it is installed. */
function phonemark(...inputs: string[]): Promise<unknown> {
  const command = ['--no-experimental-strip-types', join(ROOT, 'clients/cli/phonemark.js'), ...inputs];
  return promisify(execFile)(process.execPath, command, { maxBuffer: Infinity });
}

async function serviceWays({ url, client, sentences }: Setting): Promise<Way[]> {
  const upload = async ({ files, text }: Take, format: Format, fields?: Fields, by = client): Promise<void> =>
    requireScored(await by.assess({ audio: files[format].audio, text, ...fields }));
  const choose = (take: Take): Promise<void> => {
    const others = sentences.map(({ text }) => (take.text.includes(' ') ? text : text.split(' ').at(-1)!));
    return upload(take, 'WAV', { text: undefined, choices: [...new Set([take.text, ...others])].slice(0, 4) });
  };
  const stream = async ({ samples, text }: Take): Promise<void> => {
    const onInterrupted = (): never => {
      throw new Error('A stream was refused or cut.');
    };
    const open = client.stream({ text, onInterrupted });
    open.write(samples);
    requireScored(await open.end());
  };
  const app = new Phonemark({ url, token: (await client.createToken({ subject: 'candidate' })).token, retries: 0 });
  return [
    ...(['WAV', 'WebM', 'AAC'] as const).map((format) => timed(`upload, ${format}`, (take) => upload(take, format))),
    timed("upload with an app's token", (take) => upload(take, 'WAV', {}, app), { sizes: SHORT }),
    timed('upload with practice', (take) => upload(take, 'WAV', { practice: { firstLanguage: 'zh' } }), {
      sizes: SHORT,
    }),
    timed('upload with four choices', choose, { sizes: SHORT }),
    timed('upload of a timed reading', (take) => upload(take, 'WAV', { timedSeconds: 50 }), { sizes: ['a minute'] }),
    timed('stream, all sent at once', stream),
    timed("Azure's REST", (take) => byAzureRest(url, take)),
    timed("Azure's WebSocket, all sent at once", (take) => bySpeechSdk(url, take)),
    timed('prompt check', ({ text }) => client.checkPrompt({ text })),
  ];
}

function localWays({ engine }: Setting): Way[] {
  const assess = async ({ files, text }: Take, format: Format): Promise<void> =>
    requireScored(await engine.assess({ audio: files[format].audio, text }));
  return [
    timed(
      '`phonemark score`, from a cold start',
      ({ files, text }) => phonemark('score', files.WAV.path, '--text', text),
      { mostRuns: 3 },
    ),
    ...(['WAV', 'WebM', 'AAC'] as const).map((format) =>
      timed(`engine in Node, ${format}`, (take) => assess(take, format)),
    ),
  ];
}

/** After one run to warm it up. */
async function rowsOf(ways: Way[], takes: Record<Size, Take>): Promise<Table> {
  const rows: Table = [];
  for (const { name, time, sizes = SIZES, mostRuns = Infinity } of ways) {
    await time(takes['a sentence']);
    const row: Table[number] = [name];
    for (const size of SIZES)
      row.push(sizes.includes(size) ? await medianOf(Math.min(RUNS[size], mostRuns), () => time(takes[size])) : '');
    rows.push(row);
  }
  return rows;
}

async function inChromium(takes: Record<Size, Take>, folder: string): Promise<Table> {
  const page = await openInChromium(folder);
  const ways = (['WAV', 'WebM'] as const).map(
    (format): Way => ({
      name: `engine in Chromium, ${format}`,
      time: ({ files, text }) => page.timeMs(files[format].path, text),
    }),
  );
  return rowsOf(ways, takes).finally(page.close);
}

/** A page of one subject's sentences is stored first. */
async function stored({ client, sentences }: Setting): Promise<Table> {
  for (let index = 0; index < MAX_PAGE_ROWS; index++) {
    const { audio, text } = sentences[index % sentences.length]!;
    await client.assess({ audio, text, subject: SUBJECT });
  }
  return [
    [
      `a list of ${MAX_PAGE_ROWS}`,
      '',
      await medianMs(7, () => client.list({ subject: SUBJECT, limit: MAX_PAGE_ROWS })),
    ],
    ['the same as CSV', '', await medianMs(7, () => client.listCsv({ subject: SUBJECT }))],
    [`a summary of ${MAX_PAGE_ROWS}`, '', await medianMs(7, () => client.summary(SUBJECT))],
  ];
}

async function manyFiles({ sentences }: Setting, folder: string): Promise<Table[number]> {
  await Promise.all(sentences.map(({ audio }, index) => writeFile(join(folder, `${index}.wav`), audio)));
  const lines = Array.from({ length: MANY_FILES }, (_, line) => line % sentences.length).map((index) =>
    JSON.stringify({ audio: `${index}.wav`, text: sentences[index]!.text }),
  );
  const manifest = join(folder, 'many.jsonl');
  await writeFile(manifest, lines.join('\n'));
  const ms = await timeMs(() => phonemark('score', '--manifest', manifest, '--out', join(folder, 'many.csv')));
  return [`\`phonemark score\` of ${MANY_FILES.toLocaleString('en-US')} files, on every core`, '', ms];
}

export async function measureWays(setting: Setting): Promise<Table> {
  const folder = temporaryFolder();
  const takes = await takesOf(setting.sentences, setting.engine, folder);
  return [
    ['ms', ...SIZES.map((size) => (SHORT.includes(size) ? `${size}, ${secondsOf(takes[size]).toFixed(1)} s` : size))],
    ...(await rowsOf(await serviceWays(setting), takes)),
    ...(await stored(setting)),
    await manyFiles(setting, folder),
    ...(await rowsOf(localWays(setting), takes)),
    ...(await inChromium(takes, folder)),
  ];
}
