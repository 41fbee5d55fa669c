// Refusals, and words that are swapped, skipped or added: made by editing the prompts of learners who read well.

import { isWellRead, textOf } from '../agreement.ts';
import { meanRow, section } from '../figures.ts';
import { type Context, type Findings, flaggedWords, judgeAll } from '../part.ts';
import { Random } from '../random.ts';
import { makeTrials, TRIAL_MAKERS } from '../trials.ts';

export async function miscues({ learners, judge, trials }: Context): Promise<Findings> {
  const readings = learners.filter(isWellRead).map((one) => ({ ...one, words: one.scores.words }));
  const made = TRIAL_MAKERS.flatMap((maker, seed) => makeTrials(maker, readings, trials, new Random(seed)));
  const [unedited, edited] = await Promise.all([
    judgeAll(
      judge,
      learners.map((one) => ({ ...one, text: textOf(one) })),
    ),
    Promise.all(made.map(async (trial) => ({ ...trial, found: trial.check(await judge(trial.path, trial.fields)) }))),
  ]);
  const shares = (titles: Record<string, string>) =>
    Object.fromEntries(
      Object.entries(titles).map(([name, title]) => [name, meanRow(title, edited, ({ found }) => found[name] ?? [])]),
    );
  return {
    figures: {
      ...section('Refusals', {
        trueReadingRefused: meanRow('a true reading refused', unedited, ({ outcome }) => !outcome?.scores),
        ...shares({ anotherSentenceRefused: 'another sentence refused' }),
      }),
      ...section('Miscues, in learners who read well', {
        ...shares({
          swappedWordFlagged: 'swapped word flagged',
          skippedWordOmitted: 'skipped word omitted',
          restOmitted: 'the rest after an early stop omitted',
          addedWordInserted: 'added word inserted',
          neighboursFlagged: 'words beside those faults flagged',
          droppedEndingOmitted: 'dropped plural ending omitted',
          addedEndingInserted: 'added plural ending inserted',
        }),
        unedited: meanRow('words flagged with no edit', unedited.filter(isWellRead), flaggedWords),
      }),
    },
    misses: [
      ...unedited
        .filter(({ outcome }) => !outcome?.scores)
        .map(({ path, text, outcome }) => ({ figure: 'trueReadingRefused', path, text, reason: outcome?.reason })),
      ...edited.flatMap(({ path, fields, words, found }) =>
        Object.keys(found)
          .filter((figure) => figure !== 'neighboursFlagged' && found[figure]!.includes(false))
          .map((figure) => ({ figure, path, text: fields.text, note: words.map(({ text }) => text).join(' ') })),
      ),
    ],
  };
}
