// Whether a learner's sentence is judged the same inside a passage, and after silence.

import { mean } from '../../../engine/numbers.ts';
import { textOf } from '../agreement.ts';
import { digitalSilence, joined, roomNoise } from '../audio-edits.ts';
import type { Outcome } from '../batches.ts';
import { meanRow, type Row, section } from '../figures.ts';
import { type Context, type Findings, judgeAll, verdictsOf } from '../part.ts';
import { Random } from '../random.ts';

const PASSAGE_SENTENCES = 12;
const SILENCE_SECONDS = { least: 0.5, most: 5 };

interface Reading {
  text: string;
  outcome: Outcome;
}

/** Sentences that were each scored alone, and the one recording that was made of them. */
interface Comparison {
  speaker: string;
  alone: Reading[];
  together: Reading;
}

function comparisonRows(name: string, title: string, comparisons: readonly Comparison[]): Record<string, Row> {
  const overall = ({ outcome }: Reading): number => outcome?.scores?.overall ?? 0;
  return {
    [`${name}VerdictsKept`]: meanRow(`${title}: word verdicts kept`, comparisons, ({ alone, together }) => {
      const verdicts = verdictsOf(together);
      return alone.flatMap(verdictsOf).map((verdict, at) => verdict === verdicts[at]);
    }),
    [`${name}OverallBefore`]: meanRow('  mean overall before', comparisons, ({ alone }) => mean(alone.map(overall))),
    [`${name}OverallAfter`]: meanRow('  mean overall after', comparisons, ({ together }) => overall(together)),
  };
}

async function inPassages({ learners, judge, samplesOf, trials }: Context): Promise<Comparison[]> {
  const speakers = [...Map.groupBy(learners, ({ speaker }) => speaker)].slice(0, Math.ceil(trials / 12));
  const comparisons = speakers.map(async ([speaker, own]) => {
    const sentences = own.slice(0, PASSAGE_SENTENCES).map((one) => ({ ...one, text: textOf(one) }));
    const alone = (await judgeAll(judge, sentences)).filter(({ outcome }) => outcome?.scores);
    if (alone.length < 2) return [];
    const text = alone.map((one) => `${one.text}.`).join(' ');
    const source = async (): Promise<Int16Array> => joined(await Promise.all(alone.map(({ path }) => samplesOf(path))));
    return [{ speaker, alone, together: { text, outcome: await judge(source, { text }) } }];
  });
  return (await Promise.all(comparisons)).flat();
}

async function afterSilence({ learners, judge, samplesOf, trials }: Context, noisy: boolean): Promise<Comparison[]> {
  const sentences = learners.slice(0, Math.ceil(trials / 2)).map((one) => ({ ...one, text: textOf(one) }));
  const scored = (await judgeAll(judge, sentences)).filter(({ outcome }) => outcome?.scores);
  return Promise.all(
    scored.map(async (one, seed) => {
      const source = async (): Promise<Int16Array> => {
        const samples = await samplesOf(one.path);
        const random = new Random(seed);
        const seconds = random.between(SILENCE_SECONDS.least, SILENCE_SECONDS.most);
        return joined([noisy ? roomNoise(samples, seconds, random) : digitalSilence(seconds), samples]);
      };
      const { speaker, text } = one;
      return { speaker, alone: [one], together: { text, outcome: await judge(source, { text }) } };
    }),
  );
}

export async function passages(context: Context): Promise<Findings> {
  const [passage, silence, noise] = await Promise.all([
    inPassages(context),
    afterSilence(context, false),
    afterSilence(context, true),
  ]);
  return {
    figures: section("Learners' sentences in longer recordings", {
      ...comparisonRows('passage', 'joined into a passage', passage),
      ...comparisonRows('silence', 'after digital silence', silence),
      ...comparisonRows('roomNoise', 'after room noise', noise),
    }),
  };
}
