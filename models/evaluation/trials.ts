// Wrong readings, made by editing the prompts of recordings that were read well.

import type { JudgedFields } from '../../engine/index.ts';
import type { AssessedWord } from '../../shared/assessment.ts';
import { isFlagged } from '../../shared/verdicts.ts';
import { byPromptWord, pronunciationsOf } from './agreement.ts';
import type { Outcome } from './batches.ts';
import type { CorpusWord, Recording } from './corpus.ts';
import type { Random } from './random.ts';

export interface GoodReading extends Recording {
  words: CorpusWord[];
}

export interface Trial {
  fields: JudgedFields & { text: string };
  /** By the name of a figure: whether each thing that it counts came true. */
  check(outcome: Outcome): Record<string, boolean[]>;
}

/** Undefined where this reading has no place for the edit. */
export type TrialMaker = (reading: GoodReading, others: readonly GoodReading[], random: Random) => Trial | undefined;

const bare = (phone: string): string => phone.replace(/\d/, '');

function trial(
  words: readonly CorpusWord[],
  check: (assessed: (AssessedWord | undefined)[], outcome: Outcome) => Record<string, boolean[]>,
  given?: number,
): Trial {
  const texts = words.map((word) => word.text);
  return {
    fields: { text: texts.join(' '), pronunciations: given === undefined ? undefined : pronunciationsOf(words, given) },
    check: (outcome) =>
      check(
        byPromptWord(texts, outcome).map(([first]) => first),
        outcome,
      ),
  };
}

function neighbours(assessed: readonly (AssessedWord | undefined)[], ...places: number[]): boolean[] {
  return places.filter((at) => at in assessed).map((at) => !assessed[at] || isFlagged(assessed[at]));
}

function strangeWord(
  words: readonly CorpusWord[],
  others: readonly GoodReading[],
  random: Random,
): CorpusWord | undefined {
  const sounds = (word: CorpusWord): string => word.phones.map(bare).join(' ');
  const word = random.pick(random.pick(others).words);
  return words.some((own) => own.text === word.text || sounds(own) === sounds(word)) ? undefined : word;
}

const swappedWord: TrialMaker = ({ words }, others, random) => {
  const at = random.below(words.length);
  const other = strangeWord(words, others, random);
  return (
    other &&
    trial(words.with(at, other), (assessed) => ({
      swappedWordFlagged: [assessed[at] !== undefined && isFlagged(assessed[at])],
      neighboursFlagged: neighbours(assessed, at - 1, at + 1),
    }))
  );
};

const skippedWord: TrialMaker = ({ words }, others, random) => {
  const at = random.below(words.length);
  const other = strangeWord(words, others, random);
  return (
    other &&
    trial(words.toSpliced(at, 0, other), (assessed) => ({
      skippedWordOmitted: [assessed[at]?.verdict === 'omitted'],
      neighboursFlagged: neighbours(assessed, at - 1, at + 1),
    }))
  );
};

const earlyStop: TrialMaker = ({ words }, others, random) =>
  trial([...words, ...random.pick(others).words], (assessed) => ({
    restOmitted: assessed.slice(words.length).map((word) => word?.verdict === 'omitted'),
  }));

const addedWord: TrialMaker = ({ words }, _, random) => {
  const at = random.below(words.length);
  if (words.length < 4) return undefined;
  return trial(words.toSpliced(at, 1), (assessed, outcome) => ({
    addedWordInserted: [outcome?.words.some((word) => word.verdict === 'inserted') ?? false],
    neighboursFlagged: neighbours(assessed, at - 1, at),
  }));
};

/** The prompt asks for a plural where the singular was read. */
const droppedEnding: TrialMaker = ({ words }, _, random) => {
  const at = random.below(words.length);
  const { phones } = words[at]!;
  if (
    phones.length < 3 ||
    [phones.at(-1), words[at + 1]?.phones[0]].some((phone) => /^(S|Z|SH|ZH|CH|JH)$/.test(phone ?? ''))
  )
    return undefined;
  const edited = words.with(at, {
    ...words[at]!,
    phones: [...phones, /^(P|T|K|F|TH)$/.test(phones.at(-1)!) ? 'S' : 'Z'],
  });
  return trial(
    edited,
    (assessed) => ({ droppedEndingOmitted: [assessed[at]?.phones.at(-1)?.verdict === 'omitted'] }),
    at,
  );
};

/** The prompt asks for a singular where the plural was read. */
const addedEnding: TrialMaker = ({ words }, _, random) => {
  const at = random.below(words.length);
  const word = words[at]!;
  if (word.phones.length < 4 || !/^[SZ]$/.test(word.phones.at(-1)!) || word['phones-accuracy'].at(-1) !== 2)
    return undefined;
  return trial(
    words.with(at, { ...word, phones: word.phones.slice(0, -1) }),
    (assessed) => ({ addedEndingInserted: [Boolean(assessed[at]?.insertedPhones.length)] }),
    at,
  );
};

const anotherSentence: TrialMaker = ({ words }, others, random) => {
  const other = random.pick(others).words;
  const shared = other.filter(({ text }) => words.some((word) => word.text === text));
  return shared.length * 2 >= Math.min(other.length, words.length)
    ? undefined
    : trial(other, (_, outcome) => ({ anotherSentenceRefused: [outcome?.reason === 'off_prompt'] }));
};

export const TRIAL_MAKERS = [
  swappedWord,
  skippedWord,
  earlyStop,
  addedWord,
  droppedEnding,
  addedEnding,
  anotherSentence,
];

/** Up to `count` trials of one kind, going round the readings in random order. */
export function makeTrials(
  maker: TrialMaker,
  readings: readonly GoodReading[],
  count: number,
  random: Random,
): (Trial & GoodReading)[] {
  const trials: (Trial & GoodReading)[] = [];
  for (let round = 0; round < 20 && trials.length < count; round++) {
    for (const reading of random.shuffled(readings)) {
      const made = maker(reading, readings, random);
      if (made) trials.push({ ...reading, ...made });
    }
  }
  return trials.slice(0, count);
}
