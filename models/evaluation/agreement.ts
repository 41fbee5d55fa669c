// Pairs of our judgements and the experts', and of each expert's and the others'.

import { mean, sum } from '../../engine/numbers.ts';
import type { AssessedWord } from '../../shared/assessment.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import { isFlagged } from '../../shared/verdicts.ts';
import type { Outcome } from './batches.ts';
import type { CorpusWord, Utterance } from './corpus.ts';
import type { Pair } from './metrics.ts';

/** A phone is mispronounced when the experts' mean is below this, and plainly wrong below the next. */
export const MISPRONOUNCED = 1.5;
const PLAINLY_WRONG = 0.5;
/** Our score below which a phone counts as plainly wrong, chosen on development speakers. */
const PLAINLY_WRONG_SCORE = 40;
const WELL_READ_ACCURACY = 8;

/** Our name for each of a sentence's scores, and the corpus's. */
export const PASSAGE = {
  sentenceScore: ['overall', 'total'],
  accuracy: ['accuracy', 'accuracy'],
  fluency: ['fluency', 'fluency'],
  prosody: ['prosody', 'prosodic'],
} as const;
const KINDS = [
  'phoneScore',
  'phoneVerdict',
  'plainlyWrong',
  'probability',
  'wordScore',
  'wordVerdict',
  'stressScore',
  'stressVerdict',
  ...(Object.keys(PASSAGE) as (keyof typeof PASSAGE)[]),
] as const;

export type Pairs = Record<(typeof KINDS)[number], (Pair & { label: string })[]>;

function noPairs(): Pairs {
  return Object.fromEntries(KINDS.map((kind) => [kind, []])) as unknown as Pairs;
}

export function isMispronounced(word: CorpusWord): boolean {
  return word['phones-accuracy'].some((rating) => rating < MISPRONOUNCED);
}

export function isWellRead({ scores }: Utterance): boolean {
  return scores.accuracy >= WELL_READ_ACCURACY && !scores.words.some(isMispronounced);
}

export function textOf({ scores }: Utterance): string {
  return scores.words.map((word) => word.text).join(' ');
}

/** The request's field that gives these words their phones: all of them, or the one at `only`. */
export function pronunciationsOf(words: readonly Pick<CorpusWord, 'text' | 'phones'>[], only?: number): Pronunciations {
  const keys = words.map(({ text }) => text.toLowerCase());
  return words
    .map(({ text, phones }, at) => ({
      word: text,
      occurrence: keys.slice(0, at + 1).filter((key) => key === keys[at]).length,
      accept: [phones.join(' ')],
    }))
    .filter((_, at) => only === undefined || at === only);
}

/** For each word of a prompt made by joining words with spaces, the assessed words that it was read as. */
export function byPromptWord<Word extends Pick<AssessedWord, 'span'>>(
  texts: readonly string[],
  outcome?: { words: Word[] },
): Word[][] {
  let start = 0;
  return texts.map((text) => {
    const from = start;
    const to = start + text.length;
    start = to + 1;
    return outcome?.words.filter(({ span }) => span && span[0] < to && span[1] > from) ?? [];
  });
}

/**
 * A recording that was not scored counts against us: each of its verdicts is taken as the wrong one, and each of its
 * scores as our mean, which says nothing. The phone pairs mean something only if the corpus's phones were given.
 */
export function ourPairs(utterances: readonly Utterance[], outcomes: readonly Outcome[]): Pairs {
  const pairs = noPairs();
  utterances.forEach(({ speaker, scores }, index) => {
    const outcome = outcomes[index];
    const score = (kind: keyof Pairs, ours: number | null | undefined, truth: number, label = ''): void => {
      pairs[kind].push({ speaker, ours: ours ?? Number.NaN, truth, label });
    };
    const verdict = (kind: keyof Pairs, ours: boolean | undefined, truth: boolean, label = ''): void =>
      score(kind, Number(ours ?? !truth), Number(truth), label);

    for (const [kind, [ours, theirs]] of Object.entries(PASSAGE))
      score(kind as keyof Pairs, outcome?.scores?.[ours], scores[theirs]);
    byPromptWord(
      scores.words.map((word) => word.text),
      outcome,
    ).forEach((assessed, position) => {
      const word = scores.words[position]!;
      const [first] = assessed;
      score('wordScore', first && mean(assessed.map((one) => one.score ?? Number.NaN)), word.accuracy);
      verdict('wordVerdict', first && assessed.some(isFlagged), isMispronounced(word));
      if (first?.stressScore !== undefined) score('stressScore', first.stressScore, word.stress);
      if (first?.stressVerdict) verdict('stressVerdict', first.stressVerdict === 'wrong', word.stress <= 5);
      word['phones-accuracy'].forEach((rating, at) => {
        const phone = first?.phones[at];
        const label = word.phones[at]!.replace(/\d/, '');
        score('phoneScore', phone?.score, rating, label);
        score('probability', phone?.errorProbability, Number(rating < MISPRONOUNCED));
        verdict('phoneVerdict', phone && isFlagged(phone), rating < MISPRONOUNCED, label);
        verdict('plainlyWrong', phone && (phone.score ?? 100) < PLAINLY_WRONG_SCORE, rating < PLAINLY_WRONG);
      });
    });
  });
  for (const list of Object.values(pairs)) {
    const usual = mean(list.map((pair) => pair.ours).filter(Number.isFinite));
    for (const pair of list) if (Number.isNaN(pair.ours)) pair.ours = usual;
  }
  return pairs;
}

/** One expert's marks for a word's phones: {X} is 1, (X) is 0, and [X] was added. */
export function phoneMarks(written: string): number[] {
  return written
    .trim()
    .split(/\s+/)
    .filter((phone) => !phone.startsWith('['))
    .map((phone) => (phone.startsWith('(') ? 0 : phone.startsWith('{') ? 1 : 2));
}

/** Each expert in turn stands where we do, against the mean of the others. */
export function expertPairs(utterances: readonly Utterance[]): Pairs {
  const pairs = noPairs();
  for (const { speaker, detail } of utterances) {
    if (!detail) continue;
    const add = (kind: keyof Pairs, ours: number | boolean, truth: number | boolean): void => {
      pairs[kind].push({ speaker, ours: Number(ours), truth: Number(truth), label: '' });
    };
    const others = (marks: number[], own: number): number => (sum(marks) - own) / (marks.length - 1);
    const each = (kind: keyof Pairs, marks: number[]): void => {
      for (const own of marks.length > 1 ? marks : []) add(kind, own, others(marks, own));
    };

    for (const [kind, [, theirs]] of Object.entries(PASSAGE)) each(kind as keyof Pairs, detail[theirs]);
    for (const word of detail.words) {
      each('wordScore', word.accuracy);
      const experts = word.phones.map(phoneMarks);
      if (experts.length < 2 || experts.some((marks) => marks.length !== experts[0]!.length)) continue;
      for (const marks of experts) {
        const rest = marks.map((own, at) =>
          others(
            experts.map((expert) => expert[at]!),
            own,
          ),
        );
        add('wordVerdict', Math.min(...marks) < MISPRONOUNCED, Math.min(...rest) < MISPRONOUNCED);
        marks.forEach((own, at) => {
          add('phoneScore', own, rest[at]!);
          add('phoneVerdict', own < MISPRONOUNCED, rest[at]! < MISPRONOUNCED);
          add('plainlyWrong', own < PLAINLY_WRONG, rest[at]! < PLAINLY_WRONG);
        });
      }
    }
  }
  return pairs;
}
