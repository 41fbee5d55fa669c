import { quantile, sum } from '../../engine/numbers.ts';
import { startPocketSphinx, startSoundSwallower, type Timer } from './peers.ts';
import type { Setting } from './setting.ts';
import { secondsOf } from './sizes.ts';
import { atLeast, type Table } from './tables.ts';
import { median, timeMs } from './timing.ts';

const RECORDINGS = 25;
const ROUNDS = 3;
/** Enough for a peer's compiler to finish. We are first given every recording. */
const PEERS_WARM_UP = 5;

const COMPARISONS = [
  ['the whole request', 'SoundSwallower', 3.5],
  ['the whole request', 'PocketSphinx', 2.7],
  ['the engine in Node', 'SoundSwallower', 4],
] as const;

type Runner = (typeof COMPARISONS)[number][0 | 1];

function timerOf(assess: (request: { audio: Uint8Array; text: string }) => Promise<{ status: string }>): Timer {
  return async ({ audio, text }) => {
    let status = '';
    const ms = await timeMs(async () => {
      status = (await assess({ audio, text })).status;
    });
    return status === 'scored' ? ms : Number.NaN;
  };
}

/** Each recording goes to all in turn. One that any of them fails on counts for none. */
export async function againstPeers({ sentences, client, engine }: Setting): Promise<Table> {
  const ours = {
    'the whole request': timerOf((request) => client.assess(request)),
    'the engine in Node': timerOf(engine.assess),
  };
  const peers = { SoundSwallower: await startSoundSwallower(), PocketSphinx: await startPocketSphinx() };
  for (const timer of Object.values(ours)) for (const one of sentences) await timer(one);
  for (const timer of Object.values(peers)) for (const one of sentences.slice(-PEERS_WARM_UP)) await timer(one);

  const step = Math.ceil(sentences.length / RECORDINGS);
  const recordings = sentences.filter((_, index) => index % step === 0);
  const rounds: Record<string, number>[][] = [];
  while (rounds.length < ROUNDS) {
    const rows = [];
    for (const recording of recordings) {
      const row: Record<string, number> = { seconds: secondsOf(recording) };
      for (const [name, timer] of Object.entries({ ...ours, ...peers })) row[name] = await timer(recording);
      if (Object.values(row).every(Number.isFinite)) rows.push(row);
    }
    rounds.push(rows);
  }
  const ratios = (above: Runner, below: Runner | 'seconds'): number[] =>
    rounds.map((rows) => sum(rows.map((row) => row[above]!)) / sum(rows.map((row) => row[below]!)));
  return [
    ['', 'our ms for each second of audio', 'theirs', 'times ours', 'least to most', 'goal'],
    ...COMPARISONS.map(([us, peer, goal]) => {
      const times = ratios(peer, us);
      const range = [0, 1].map((share) => quantile(times, share).toFixed(2)).join(' to ');
      const rates = [us, peer].map((runner) => median(ratios(runner, 'seconds')));
      return [`${us}, against ${peer}`, ...rates, median(times), range, atLeast(goal, median(times))];
    }),
  ];
}
