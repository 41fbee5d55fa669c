// Wrong readings, made by editing the prompts of recordings that were read well.

import type { Fields } from '../../clients/cli/service.ts';
import type { AssessedWord } from '../../shared/assessment.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import { isFlagged } from '../../shared/verdicts.ts';
import { byPromptWord, type Outcome } from './agreement.ts';
import type { Recording } from './corpus.ts';
import type { Random } from './random.ts';

interface KnownWord {
  text: string;
  phones: string[];
  /** For each phone: it is known to have been said rightly. */
  sure: boolean[];
}

export interface GoodReading extends Recording {
  words: KnownWord[];
}

export interface Trial {
  fields: Fields;
  /** By the name of a figure: whether each thing that it counts came true. */
  judge(outcome: Outcome): Record<string, boolean[]>;
}

/** Undefined where this reading has no place for the edit. */
export type TrialMaker = (reading: GoodReading, others: readonly GoodReading[], random: Random) => Trial | undefined;

/** Yoon's (2010) pairs: what the speaker rightly said, and what the edited prompt asks for. */
const NEAR_PHONES = Object.entries({ EH: 'AE', IY: 'IH', R: 'L', S: 'TH', B: 'V', D: 'DH' });
/** Other confusions of learners, for which the classifier has no lower threshold. */
const OTHER_NEAR_PHONES = Object.entries({ P: 'F', W: 'R', N: 'NG', L: 'N', S: 'SH', T: 'D', IH: 'IY', UW: 'UH' });

const bare = (phone: string): string => phone.replace(/\d/, '');

export function pronunciationsOf(words: readonly Pick<KnownWord, 'text' | 'phones'>[], only?: number): Pronunciations {
  const keys = words.map(({ text }) => text.toLowerCase());
  return words
    .map(({ text, phones }, at) => ({
      word: text,
      occurrence: keys.slice(0, at + 1).filter((key) => key === keys[at]).length,
      accept: [phones.join(' ')],
    }))
    .filter((_, at) => only === undefined || at === only);
}

function trial(
  words: readonly KnownWord[],
  judge: (assessed: (AssessedWord | undefined)[], outcome: Outcome) => Record<string, boolean[]>,
  given?: number,
): Trial {
  const texts = words.map((word) => word.text);
  return {
    fields: { text: texts.join(' '), pronunciations: given === undefined ? undefined : pronunciationsOf(words, given) },
    judge: (outcome) =>
      judge(
        byPromptWord(texts, outcome).map(([first]) => first),
        outcome,
      ),
  };
}

function neighbours(assessed: readonly (AssessedWord | undefined)[], ...places: number[]): boolean[] {
  return places.filter((at) => at in assessed).map((at) => !assessed[at] || isFlagged(assessed[at]));
}

function strangeWord(
  words: readonly KnownWord[],
  others: readonly GoodReading[],
  random: Random,
): KnownWord | undefined {
  const sounds = (word: KnownWord): string => word.phones.map(bare).join(' ');
  const word = random.pick(random.pick(others).words);
  return words.some((own) => own.text === word.text || sounds(own) === sounds(word)) ? undefined : word;
}

function nearPhoneOf(pairs: readonly [said: string, asked: string][], name: string): TrialMaker {
  return ({ words }, _, random) => {
    const [said, asked] = random.pick(pairs);
    const places = words.flatMap((word, at) =>
      word.phones.flatMap((phone, index) => (bare(phone) === said && word.sure[index] ? [[at, index] as const] : [])),
    );
    if (places.length === 0) return undefined;
    const [at, index] = random.pick(places);
    const word = words[at]!;
    const phones = word.phones.with(index, word.phones[index]!.replace(said, asked));
    return trial(
      words.with(at, { ...word, phones }),
      (assessed) => {
        const phone = assessed[at]?.phones[index];
        const caught = phone !== undefined && isFlagged(phone);
        return { [`${name}Caught`]: [caught], [`${name}Named`]: caught ? [phone.heard?.phone === said] : [] };
      },
      at,
    );
  };
}

export const NEAR_PHONE_TRIALS = [
  nearPhoneOf(NEAR_PHONES, 'nearPhone'),
  nearPhoneOf(OTHER_NEAR_PHONES, 'otherNearPhone'),
];

const swappedWord: TrialMaker = ({ words }, others, random) => {
  const [at, other] = [random.below(words.length), strangeWord(words, others, random)];
  return (
    other &&
    trial(words.with(at, other), (assessed) => ({
      swappedWordFlagged: [assessed[at] !== undefined && isFlagged(assessed[at])],
      neighboursFlagged: neighbours(assessed, at - 1, at + 1),
    }))
  );
};

const skippedWord: TrialMaker = ({ words }, others, random) => {
  const [at, other] = [random.below(words.length), strangeWord(words, others, random)];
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

/** And the other way round. */
const addedEnding: TrialMaker = ({ words }, _, random) => {
  const at = random.below(words.length);
  const word = words[at]!;
  if (word.phones.length < 4 || !/^[SZ]$/.test(word.phones.at(-1)!) || !word.sure.at(-1)) return undefined;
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

export const LEARNER_TRIALS = [
  NEAR_PHONE_TRIALS[0]!,
  swappedWord,
  skippedWord,
  earlyStop,
  addedWord,
  droppedEnding,
  addedEnding,
  anotherSentence,
  NEAR_PHONE_TRIALS[1]!,
];

/** Up to `count` trials of one kind, going round the readings in random order. */
export function makeTrials(
  maker: TrialMaker,
  readings: readonly GoodReading[],
  count: number,
  random: Random,
): (Trial & Recording)[] {
  const trials: (Trial & Recording)[] = [];
  for (let round = 0; round < 20 && trials.length < count; round++) {
    for (const reading of random.shuffled(readings)) {
      const made = maker(reading, readings, random);
      if (made) trials.push({ ...reading, ...made });
    }
  }
  return trials.slice(0, count);
}
