// False alarms on native speakers, as they were recorded and in other rooms.

import { isFlagged } from '../../../shared/verdicts.ts';
import { meanRow, section } from '../figures.ts';
import { type Context, type Findings, flaggedWords, judgeAll, usualNatives } from '../part.ts';
import { Random } from '../random.ts';
import { inAnotherRoom } from '../rooms.ts';

/** Of the natives, the share who are also heard in another room. */
const SHARE_ELSEWHERE = 1 / 3;

export async function natives(context: Context): Promise<Findings> {
  const { judge, samplesOf } = context;
  const recordings = usualNatives(context);
  const [clean, elsewhere] = await Promise.all([
    judgeAll(judge, recordings),
    Promise.all(
      recordings.slice(0, Math.ceil(recordings.length * SHARE_ELSEWHERE)).map(async (one, seed) => ({
        ...one,
        outcome: await judge(async () => inAnotherRoom(await samplesOf(one.path), new Random(seed)), {
          text: one.text,
        }),
      })),
    ),
  ]);
  return {
    figures: section('Native speakers', {
      nativeWordsFlagged: meanRow('words flagged', clean, flaggedWords),
      nativeWordsFlaggedElsewhere: meanRow('words flagged in other rooms', elsewhere, flaggedWords),
    }),
    misses: clean.flatMap(({ path, text, outcome }) =>
      (outcome?.words ?? []).filter(isFlagged).map((word) => ({ figure: 'nativeWordsFlagged', path, text, word })),
    ),
  };
}
