// Readings with one known miscue each, made by editing a good reading or its prompt. The costs are fitted on these.

import type { Frames, PromptPart } from '../../../../engine/artifacts.ts';
import type { MatchInput } from '../../../../engine/search/match.ts';
import type { Finding, ReadFinding } from '../../../../engine/search/miscues.ts';
import { formatSounds } from '../../../../shared/phones.ts';
import type { Random } from '../../../evaluation/random.ts';
import { cut, joined, nearWord, partOf, pause, sharedWords, withNearPhone } from './edits.ts';
import type { Heard } from './recordings.ts';

/** What each kind of mistake by the search counts for in the fit. */
export const MISTAKES = {
  'a word that was read is omitted': 1,
  'a word of a weak reader is omitted': 0.4,
  'a good reading has an inserted word': 0.7,
  'a word said well has an unsaid phone': 0.35,
  'a swapped word is not read': 1.5,
  'a swapped word does not cover what was said': 0.5,
  'a skipped word is not omitted': 1.5,
  'a skipped line is not omitted': 1.5,
  'the rest after a stop is not omitted': 1.5,
  'the rest after a stop is picked out of talk': 0.3,
  'an added word is not inserted': 0.7,
  'an added ending is an inserted word': 0.5,
  'a word beside a miscue is disturbed': 0.5,
  'a repeat is not found': 1,
  'talk moves a word': 1.5,
  'talk is taken for a repeat': 0.5,
  'an unsaid prefix has frames': 1.5,
  'an unsaid ending has frames': 0.7,
  'a near sound is not aligned to its phone': 1.5,
  'a word alone is not read': 1,
};

/** For each kind of mistake that the trial can show, whether it was made at each place. */
export type Mistakes = Partial<Record<keyof typeof MISTAKES, boolean[]>>;

export interface MiscueTrial extends Heard {
  judge(findings: readonly Finding[]): Mistakes;
}

/** A good reading, with one word for each part of its prompt. */
export interface Reference extends Heard {
  words: ReadFinding[];
}

type Edit = Partial<Heard> & Pick<MiscueTrial, 'judge'>;
/** `other` has another text. `at` is a random place in the reading. Undefined where the edit does not suit it. */
type Editor = (reading: Reference, choices: { other: Reference; at: number; random: Random }) => Edit | undefined;

/** A boundary that moves by more than this has moved. */
const SLACK_FRAMES = 4;
const PREFIXES = ['AH0 N', 'IH0 M', 'IH0 N', 'D IH0 S', 'R IY0', 'M IH0 S'];
const ENDINGS = ['S', 'Z', 'D', 'T', 'IH0 NG', 'L IY0', 'IH0 D', 'N AH0 S', 'ER0'];

const wordAt = (findings: readonly Finding[], part: number): ReadFinding | undefined =>
  findings.find((finding): finding is ReadFinding => finding.kind === 'read' && finding.part === part);
const hasInserted = (findings: readonly Finding[]): boolean => findings.some(({ kind }) => kind === 'inserted');
const hasRepeat = (findings: readonly Finding[]): boolean =>
  findings.some((one) => one.kind === 'inserted' && one.repeat);
const isUnsaid = (phone: ReadFinding['phones'][number]): boolean =>
  phone.startFrame === phone.endFrame && !phone.acceptedAs;
const phonesOf = (word: ReadFinding): string[] => formatSounds(word.phones).split(' ');
const omissions = (findings: readonly Finding[], prompt: readonly PromptPart[]): boolean[] =>
  prompt.flatMap((part, index) => (part.optional ? [] : [!wordAt(findings, index)]));
const anyRead = (findings: readonly Finding[], first: number, end = Infinity): boolean =>
  findings.some((finding) => finding.kind === 'read' && finding.part >= first && finding.part < end);

function hasMoved(found: Frames | undefined, { startFrame, endFrame }: Frames, shift = 0): boolean {
  if (!found) return true;
  return (
    Math.max(Math.abs(found.startFrame - shift - startFrame), Math.abs(found.endFrame - shift - endFrame)) >
    SLACK_FRAMES
  );
}

/** Each pair is a word's place in the reference, and its place in the edited prompt. */
function neighbours(findings: readonly Finding[], { words }: Reference, ...pairs: [number, number][]): Mistakes {
  const unsaid = (word: ReadFinding): number => word.phones.filter(isUnsaid).length;
  const disturbed = pairs.flatMap(([was, is]) => {
    const found = wordAt(findings, is);
    return words[was] ? [hasMoved(found, words[was]) || unsaid(found!) > unsaid(words[was])] : [];
  });
  return { 'a word beside a miscue is disturbed': disturbed };
}

function strangePart({ prompt }: Reference, other: Reference, random: Random): PromptPart | undefined {
  const part = random.pick(other.prompt);
  return sharedWords([part], prompt) ? undefined : part;
}

/** The words from `first` to `last`, with a short pause on each side. */
function stretch({ acoustics, words }: Reference, first = 0, last = words.length - 1): MatchInput {
  return joined(pause(8), cut(acoustics, words[first]!.startFrame, words[last]!.endFrame), pause(8));
}

/** The same words, with a pause after each. */
export function halting(reading: Reference, random: Random): Heard {
  const said = reading.words.map(({ startFrame, endFrame }) => cut(reading.acoustics, startFrame, endFrame));
  return { ...reading, acoustics: joined(...said.flatMap((word) => [word, pause(10 + random.below(60))])) };
}

/** A halting reading, for a prompt in which each word has one sound changed or, a third of the time, is another word. */
export function misread(reading: Reference, other: Reference, random: Random): Heard {
  const prompt = reading.prompt.map((part) => (random.below(3) ? nearWord(part, random) : random.pick(other.prompt)));
  return { ...halting(reading, random), prompt };
}

/** The search must not give up on such a reader, and take it all for talk. */
const everyWordWrong: Editor = (reading, { other, random }) => trueTrial(misread(reading, other, random), 'weak');

const swappedWord: Editor = (reading, { other, at, random }) => {
  const part = strangePart(reading, other, random);
  return (
    part && {
      prompt: reading.prompt.with(at, part),
      judge: (findings) => ({
        'a swapped word is not read': [!wordAt(findings, at)],
        'a swapped word does not cover what was said': [hasMoved(wordAt(findings, at), reading.words[at]!)],
        ...neighbours(findings, reading, [at - 1, at - 1], [at + 1, at + 1]),
      }),
    }
  );
};

const skippedWord: Editor = (reading, { other, at, random }) => {
  const part = strangePart(reading, other, random);
  return (
    part && {
      prompt: reading.prompt.toSpliced(at, 0, part),
      judge: (findings) => ({
        'a skipped word is not omitted': [anyRead(findings, at, at + 1)],
        ...neighbours(findings, reading, [at - 1, at - 1], [at, at + 1]),
      }),
    }
  );
};

const skippedLine: Editor = (reading, { other, at }) => {
  const end = at + other.prompt.length;
  if (sharedWords(reading.prompt, other.prompt)) return undefined;
  return {
    prompt: reading.prompt.toSpliced(at, 0, ...other.prompt),
    judge: (findings) => ({
      'a skipped line is not omitted': [anyRead(findings, at, end)],
      ...neighbours(findings, reading, [at - 1, at - 1], [at, end]),
    }),
  };
};

const earlyStop: Editor = (reading, { other, at, random }) => {
  if (at === 0 || at > reading.words.length - 3) return undefined;
  const talks = random.below(2) === 0;
  const mistake = talks ? 'the rest after a stop is picked out of talk' : 'the rest after a stop is not omitted';
  return {
    acoustics: joined(stretch(reading, 0, at), talks ? stretch(other) : pause(10)),
    judge: (findings) => ({
      [mistake]: [anyRead(findings, at + 1)],
      'a word that was read is omitted': omissions(findings, reading.prompt.slice(0, at + 1)),
    }),
  };
};

const addedWord: Editor = (reading, { at }) => ({
  prompt: reading.prompt.toSpliced(at, 1),
  judge: (findings) => ({
    'an added word is not inserted': [!hasInserted(findings)],
    ...neighbours(findings, reading, [at - 1, at - 1], [at + 1, at]),
  }),
});

const addedEnding: Editor = ({ prompt, words }) => {
  const at = words.findIndex((word) => word.phones.length > 3 && /^[SZ]$/.test(word.phones.at(-1)!.phone));
  if (at < 0) return undefined;
  return {
    prompt: prompt.with(at, partOf(phonesOf(words[at]!).slice(0, -1))),
    judge: (findings) => ({ 'an added ending is an inserted word': [hasInserted(findings)] }),
  };
};

/** One word said again, or a fresh start. */
const repeat: Editor = (reading, { at, random }) => {
  const from = random.pick([0, at]);
  if (reading.words[at]!.phones.length < 3) return undefined;
  return {
    acoustics: joined(stretch(reading, 0, at), stretch(reading, from)),
    judge: (findings) => ({
      'a repeat is not found': [!hasRepeat(findings)],
      'a word that was read is omitted': omissions(findings, reading.prompt),
    }),
  };
};

const talkAround: Editor = (reading, { other, random }) => {
  const before = random.below(2) === 0;
  const talk = stretch(other, random.pick([0, other.words.length - 2]));
  return {
    acoustics: before ? joined(talk, reading.acoustics) : joined(reading.acoustics, talk),
    judge: (findings) => ({
      'talk is taken for a repeat': [hasRepeat(findings)],
      'talk moves a word': [
        reading.words.some((word, at) => hasMoved(wordAt(findings, at), word, before ? talk.frames : 0)),
      ],
    }),
  };
};

function unsaidAffix(side: 'prefix' | 'ending'): Editor {
  return ({ prompt, words }, { at, random }) => {
    const stem = phonesOf(words[at]!);
    const affix = random.pick(side === 'prefix' ? PREFIXES : ENDINGS).split(' ');
    const first = side === 'prefix' ? 0 : stem.length;
    const next = words[at + 1]?.phones[0]?.phone;
    // A lone consonant beside its like is not heard even where it is said.
    const isHidden =
      affix.length === 1 && [stem.at(-1), next].some((phone) => /^(S|Z|SH|T|D|CH|JH|TH|DH)$/.test(phone ?? ''));
    if (stem.length < affix.length + 2 || isHidden) return undefined;
    return {
      prompt: prompt.with(at, partOf(stem.toSpliced(first, 0, ...affix))),
      judge: (findings) => ({
        [`an unsaid ${side} has frames`]: [
          !wordAt(findings, at)
            ?.phones.slice(first, first + affix.length)
            .some((phone) => phone.startFrame === phone.endFrame),
        ],
      }),
    };
  };
}

const nearSound: Editor = ({ prompt, words }, { at, random }) => {
  const index = random.below(words[at]!.phones.length);
  const said = words[at]!.phones[index]!;
  if (said.acceptedAs || isUnsaid(said) || words[at]!.phones.length < 3) return undefined;
  return {
    prompt: prompt.with(at, withNearPhone(words[at]!.phones, index, random)),
    judge(findings) {
      const found = wordAt(findings, at)?.phones[index];
      const overlaps = found && Math.min(found.endFrame, said.endFrame) > Math.max(found.startFrame, said.startFrame);
      return { 'a near sound is not aligned to its phone': [!overlaps] };
    },
  };
};

const EDITORS = [
  everyWordWrong,
  swappedWord,
  skippedWord,
  skippedLine,
  earlyStop,
  addedWord,
  addedEnding,
  repeat,
  talkAround,
  unsaidAffix('prefix'),
  unsaidAffix('ending'),
  nearSound,
];

/** `count` trials of each kind, or as many as these readings allow. */
export function editedTrials(references: readonly Reference[], count: number, random: Random): MiscueTrial[] {
  if (references.length === 0) return [];
  return EDITORS.flatMap((editor) => {
    const trials: MiscueTrial[] = [];
    for (let attempt = 0; attempt < 20 * count && trials.length < count; attempt++) {
      const reading = random.pick(references);
      const other = random.pick(references);
      if (2 * sharedWords(other.prompt, reading.prompt) >= other.prompt.length) continue;
      const edit = editor(reading, { other, at: random.below(reading.words.length), random });
      if (edit) trials.push({ ...reading, ...edit });
    }
    return trials;
  });
}

export function goodTrial(heard: Heard): MiscueTrial {
  return {
    ...heard,
    judge: (findings) => ({
      'a word that was read is omitted': omissions(findings, heard.prompt),
      'a good reading has an inserted word': [hasInserted(findings)],
      'a word said well has an unsaid phone': findings.flatMap((one) =>
        one.kind === 'read' ? [one.phones.some(isUnsaid)] : [],
      ),
    }),
  };
}

export function trueTrial(heard: Heard, reader: 'fair' | 'weak'): MiscueTrial {
  const mistake = reader === 'weak' ? 'a word of a weak reader is omitted' : 'a word that was read is omitted';
  return { ...heard, judge: (findings) => ({ [mistake]: omissions(findings, heard.prompt) }) };
}

/** A word said alone, for the prompt of another. */
export function wordTrial(heard: Heard, { prompt }: Heard): MiscueTrial {
  return { ...heard, prompt, judge: (findings) => ({ 'a word alone is not read': [!wordAt(findings, 0)] }) };
}
