// Whether `choices` picks what was said, how honest its probabilities are, and whether it refuses other speech.

import type { Outcome } from '../batches.ts';
import { type ChoiceTrial, choiceTrials } from '../choice-trials.ts';
import { meanRow, row, section } from '../figures.ts';
import { calibrationError } from '../metrics.ts';
import type { Context, Findings } from '../part.ts';

/** By the name of the figure: its kind of trial, and its title. */
const FIGURES = {
  pairAloneChosen: ['pairAlone', 'picked: a minimal pair, said alone'],
  pairInSentenceChosen: ['pairInSentence', "picked: a minimal pair, in a native's sentence"],
  learnerPairChosen: ['learnerPair', "picked: a minimal pair, in a learner's sentence"],
  rhymeChosen: ['rhyme', 'picked: one of six rhymes'],
  answerChosen: ['answer', 'picked: one of four sentences, by a learner'],
  noneAloneRefused: ['noneAlone', 'refused: an unlike word, said alone'],
  noneInSentenceRefused: ['noneInSentence', 'refused: an unlike word, in the same sentence'],
  sentenceForWordRefused: ['sentenceForWord', 'refused: a sentence, where a word was asked for'],
  noAnswerRefused: ['noAnswer', 'refused: another sentence'],
  noRhymeRefused: ['noRhyme', 'refused: the sixth rhyme, where five were offered'],
} as const;

type Judged = ChoiceTrial & { figure: string; outcome: Outcome };

function isRight({ said, outcome }: Judged): boolean {
  return said === null ? outcome?.reason === 'off_prompt' : outcome?.choice?.index === said;
}

export async function choices(context: Context): Promise<Findings> {
  const trials = await choiceTrials(context);
  const judged: Judged[] = await Promise.all(
    Object.entries(FIGURES).flatMap(([figure, [kind]]) =>
      trials[kind].map(async (one) => ({
        ...one,
        figure,
        outcome: await context.judge(one.path, { choices: one.choices }),
      })),
    ),
  );
  const shares = Object.entries(FIGURES).map(([name, [, title]]) => {
    const own = judged.filter(({ figure }) => figure === name);
    return [name, meanRow(title, own, isRight)];
  });
  const offered = judged.filter(({ said }) => said !== null);
  const confidences = offered.flatMap((one) => {
    const choice = one.outcome?.choice;
    return choice
      ? [{ speaker: one.speaker, ours: choice.probabilities[choice.index]!, truth: Number(isRight(one)) }]
      : [];
  });
  return {
    figures: section('Choices', {
      ...Object.fromEntries(shares),
      choiceRefused: meanRow('one of them was said, and refused', offered, ({ outcome }) => !outcome?.choice),
      choiceCalibration: row("calibration error of the pick's probability", calibrationError, confidences),
    }),
    misses: judged
      .filter((one) => !isRight(one))
      .map(({ figure, path, choices, said, outcome }) => ({
        figure,
        path,
        text: choices.join(' | '),
        note: `said ${said}, picked ${outcome?.choice?.index ?? null}`,
        reason: outcome?.reason,
      })),
  };
}
