// Adults of many accents: whether natives score above the others, how far the others spread, and natives' false alarms.

import { mean, quantile } from '../../../engine/numbers.ts';
import { textOf } from '../agreement.ts';
import { meanRow, type Row, section } from '../figures.ts';
import { areaUnderCurve } from '../metrics.ts';
import { type Context, type Findings, flaggedWords, judgeAll, usualNatives } from '../part.ts';
import type { AccentedRecording } from '../sets.ts';

const ADULT_YEARS = 18;
/** The experts' score, of 10, from which a sentence stands in for an advanced adult's. */
const ADVANCED = 7;

/** Without the archive's paragraph: natives' sentences, and the better sentences of the adult learners. */
function standIns(context: Context): AccentedRecording[] {
  const adults = context.learners.filter(({ age = 0, scores }) => age >= ADULT_YEARS && scores.total >= ADVANCED);
  return [
    ...usualNatives(context).map((one) => ({ ...one, group: 'other native' as const })),
    ...adults.map((one) => ({ ...one, text: textOf(one), group: 'learner' as const })),
  ];
}

export async function accents(context: Context): Promise<Findings> {
  const hasOwn = context.accents.some(({ group }) => group === 'learner');
  const readings = await judgeAll(context.judge, [...context.accents, ...(hasOwn ? [] : standIns(context))]);
  const speakers = [...Map.groupBy(readings, ({ group, speaker }) => `${group} ${speaker}`).values()].map((own) => ({
    ...own[0]!,
    overall: mean(own.map(({ outcome }) => outcome?.scores?.overall ?? 0)),
  }));
  const natives = speakers.filter(({ group }) => group !== 'learner');
  const others = speakers.filter(({ group }) => group === 'learner');
  const scores = others.map(({ overall }) => overall);
  const ofOthers = (title: string, value: number): Row => ({ title, value, interval: null, count: scores.length });
  const flagged = (title: string, wanted: AccentedRecording['group']): Row =>
    meanRow(
      title,
      readings.filter(({ group }) => group === wanted),
      flaggedWords,
    );
  const centre = mean(scores);
  return {
    figures: section(hasOwn ? 'Adults of many accents' : 'Natives and advanced adult learners, on different texts', {
      nativesAboveAdults: meanRow('natives above other adults (AUC)', scores.length ? natives : [], ({ overall }) =>
        areaUnderCurve([overall], scores),
      ),
      nativeOverall: meanRow("natives' overall: mean", natives, ({ overall }) => overall),
      adultOverall: meanRow("other adults' overall: mean", others, ({ overall }) => overall),
      adultSpread: ofOthers('standard deviation', Math.sqrt(mean(scores.map((score) => (score - centre) ** 2)))),
      adultLowTenth: ofOthers('tenth percentile', quantile(scores, 0.1)),
      adultHighTenth: ofOthers('ninetieth percentile', quantile(scores, 0.9)),
      americanWordsFlagged: flagged("Americans' words flagged", 'american'),
      britishWordsFlagged: flagged("Britons' words flagged", 'british'),
    }),
  };
}
