// The trials of near sounds. Each has a wrong reading, whose word has another phone than its prompt's, and a right one.

import { isWellRead, textOf } from '../agreement.ts';
import { cutOutWord } from '../audio-edits.ts';
import type { Source } from '../batches.ts';
import type { Context } from '../part.ts';
import { Random } from '../random.ts';
import { CONFUSIONS, type MinimalPair, spellingOf } from '../vocabulary.ts';
import { judgeWord, replaced, type SaidWord, saidWords, variedCases, type WordOutcome } from '../word-trials.ts';

/** A shorter word is too unlike one that is said alone. */
const SHORTEST_CUT_SECONDS = 0.25;

export interface PairTrial {
  speaker: string;
  path: string;
  /** The same for all trials that share a right reading of a word. */
  place: string;
  confusion: string;
  wrong: WordOutcome;
  right: WordOutcome;
}

type Case = SaidWord & MinimalPair;

/** Up to `each` cases of every confusion. */
async function chooseCases({ vocabulary }: Context, said: readonly SaidWord[], each: number): Promise<Case[]> {
  const candidates = said.flatMap((one) =>
    vocabulary.minimalPairs(one.words[one.at]!).map((pair): Case => ({ ...one, ...pair })),
  );
  const byConfusion = Map.groupBy(candidates, ({ confusion }) => confusion);
  const chosen = [...byConfusion.values()].map((own) =>
    variedCases(own, each, (one) => vocabulary.differ(one, one.asked)),
  );
  return (await Promise.all(chosen)).flat();
}

async function runCase({ judge }: Context, one: Case, source: Source = one.path): Promise<PairTrial> {
  const { speaker, path, confusion, at } = one;
  const [right, wrong] = await Promise.all([
    judgeWord(judge, source, one),
    judgeWord(judge, source, { words: replaced(one, one.asked), at }),
  ]);
  return { speaker, path, place: `${path} ${at} ${one.words[at]}`, confusion, right, wrong };
}

async function runCases(context: Context, said: readonly SaidWord[], each: number): Promise<PairTrial[]> {
  return Promise.all((await chooseCases(context, said, each)).map((one) => runCase(context, one)));
}

/** How many cases of each confusion make this many times `trials` in all. */
function share({ trials }: Context, times: number): number {
  return Math.ceil((times * trials) / CONFUSIONS.length);
}

/** Natives reduce the words that have weak forms, so their sounds are not known. */
function fullWords({ natives, vocabulary }: Context): SaidWord[] {
  return natives.flatMap(saidWords).filter(({ words, at }) => !vocabulary.hasWeakForm(words[at]!));
}

export function recordedAlone(context: Context): Promise<PairTrial[]> {
  return runCases(context, context.words.flatMap(saidWords), share(context, 4));
}

/** The development speakers say few different words alone, so words are also cut out of their sentences. */
export async function cutOut(context: Context): Promise<PairTrial[]> {
  const { split, judge, samplesOf, vocabulary } = context;
  const cases = await chooseCases(context, split === 'test' ? [] : fullWords(context), share(context, 2));
  const trials = cases.map(async (one, seed) => {
    const alone = { ...one, words: [spellingOf(one.words[one.at]!)], at: 0 };
    const { word } = await judgeWord(judge, one.path, one);
    const start = word?.start ?? 0;
    const end = word?.end ?? 0;
    if (end - start < SHORTEST_CUT_SECONDS || !(await vocabulary.differ(alone, one.asked))) return [];
    const audio = async (): Promise<Int16Array> =>
      cutOutWord(await samplesOf(one.path), { start, end }, new Random(seed));
    return [await runCase(context, alone, audio)];
  });
  return (await Promise.all(trials)).flat();
}

export function inRhymes(context: Context): Promise<PairTrial[]> {
  const lastWords = context.rhymes.map((recording) => saidWords(recording).at(-1)!);
  return runCases(context, lastWords, share(context, 1));
}

export function inNativesSentences(context: Context): Promise<PairTrial[]> {
  return runCases(context, fullWords(context), share(context, 2));
}

/** Words in which every expert passed every phone. */
export function inLearnersSentences(context: Context): Promise<PairTrial[]> {
  const passed = context.learners
    .filter(isWellRead)
    .flatMap((one) =>
      saidWords({ ...one, text: textOf(one) }).filter(({ at }) =>
        one.scores.words[at]?.['phones-accuracy'].every((rating) => rating === 2),
      ),
    );
  return runCases(context, passed, share(context, 1));
}

export async function plantedInAudio({ planted, judge, vocabulary, trials }: Context): Promise<PairTrial[]> {
  const made = (trials ? planted : []).map(async ({ speaker, path, rightPath, text, word, confusion }) => {
    const place = { words: text.split(' '), at: word };
    if (await vocabulary.accepts(place, confusion)) return [];
    const [right, wrong] = await Promise.all([judgeWord(judge, rightPath, place), judgeWord(judge, path, place)]);
    return [{ speaker, path, place: `${rightPath} ${word}`, confusion, right, wrong }];
  });
  return (await Promise.all(made)).flat();
}
