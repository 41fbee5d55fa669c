// Errors with known answers, made by asking for something that a native speaker did not say.

import type { PromptPart, ReadWord } from '../../../../engine/artifacts.ts';
import { ACCENTS } from '../../../../engine/prompt/accents.ts';
import { hasLexicalStress, syllabify } from '../../../../engine/prompt/syllables.ts';
import { promptWord } from '../../../../engine/prompt/word.ts';
import type { Substitute } from '../../../../shared/confusions.ts';
import {
  areNear,
  formatSounds,
  isVowel,
  NOTHING,
  PHONES,
  type Phone,
  parseSounds,
  type Sound,
} from '../../../../shared/phones.ts';
import type { Random } from '../../../evaluation/random.ts';

/** Of the words of a prompt. They are few, so that most have right neighbours. */
const SHARES = { replaced: 0.34, unsaid: 0.1, otherWord: 0.02, stressMoved: 0.3 };
/** Of the phones that are replaced: by a near one, and by any vowel for a vowel or consonant for a consonant. */
const NEAR_SHARE = 0.75;
const SAME_KIND_SHARE = 0.22;

const PREFIXES = ['AH0 N', 'IH0 N', 'IH0 M', 'R IY0', 'D IH0 S', 'M IH0 S', 'B IH0', 'K AH0 N'];
const SUFFIXES = ['IH0 D', 'IH0 Z', 'IH0 NG', 'L IY0', 'AH0 S T', 'N AH0 S'];

export interface Edit {
  sounds: Sound[];
  /** Where the edit asks for phones that were not said: their indexes, and what was said there. */
  wrong?: { indexes: number[]; said: Substitute };
  otherWord?: true;
  stressMoved?: true;
}

function sound(phone: Phone, like?: Sound): Sound {
  return { phone, stress: isVowel(phone) ? (like?.stress ?? 0) : null };
}

function replaced({ phones }: ReadWord, random: Random): Edit | undefined {
  const index = random.below(phones.length);
  const said = phones[index]!;
  if (said.acceptedAs || said.startFrame === said.endFrame) return undefined;
  const kind = random.between(0, 1);
  const isChoice = (phone: Phone): boolean =>
    kind < NEAR_SHARE
      ? areNear(phone, said.phone)
      : kind > NEAR_SHARE + SAME_KIND_SHARE || isVowel(phone) === isVowel(said.phone);
  const beside = phones.slice(Math.max(index - 1, 0), index + 2).map(({ phone }) => phone);
  const asked = random.pick(PHONES.filter((phone) => isChoice(phone) && !beside.includes(phone)));
  return (
    asked && {
      sounds: (phones as Sound[]).with(index, sound(asked, said)),
      wrong: { indexes: [index], said: said.phone },
    }
  );
}

function unsaidAffix(phones: readonly Sound[], random: Random): Edit {
  const isPrefix = random.between(0, 1) < 0.6;
  const affix = parseSounds(random.pick(isPrefix ? PREFIXES : SUFFIXES));
  const first = isPrefix ? 0 : phones.length;
  return {
    sounds: phones.toSpliced(first, 0, ...affix),
    wrong: { indexes: affix.map((_, at) => first + at), said: NOTHING },
  };
}

/** Learners mostly drop a word's last consonant, or a weak syllable. */
function unsaid({ phones }: ReadWord, random: Random): Edit | undefined {
  if (phones.length > 3 && random.between(0, 1) < 0.5) return unsaidAffix(phones, random);
  const index = random.between(0, 1) < 0.5 ? phones.length : random.below(phones.length);
  const asked = random.pick(
    random.between(0, 1) < 0.6 ? (['T', 'D', 'S', 'Z', 'L', 'R', 'N', 'K', 'V', 'AH', 'IH'] as const) : PHONES,
  );
  if (phones[index]?.phone === asked || phones[index - 1]?.phone === asked) return undefined;
  return { sounds: (phones as Sound[]).toSpliced(index, 0, sound(asked)), wrong: { indexes: [index], said: NOTHING } };
}

/** Another word of the same reading, which has none of this one's phones. */
function otherWord({ phones }: ReadWord, read: readonly ReadWord[], random: Random): Edit | undefined {
  const isOther = (word: ReadWord): boolean =>
    word.phones.length > 1 && !word.phones.some((sound) => phones.some(({ phone }) => phone === sound.phone));
  const other = random.pick(read.filter(isOther));
  return other && { sounds: other.phones, otherWord: true };
}

function stressMoved({ phones }: ReadWord, random: Random): Edit | undefined {
  const syllables = syllabify(phones);
  const other = hasLexicalStress(syllables) && random.pick(syllables.filter(({ stress }) => stress !== 1));
  if (!other) return undefined;
  const sounds = phones.map(
    ({ phone, stress }, index): Sound => ({ phone, stress: index === other.nucleus ? 1 : stress && 0 }),
  );
  return { sounds, stressMoved: true };
}

function editWord(
  word: ReadWord,
  part: PromptPart,
  read: readonly ReadWord[],
  isAlone: boolean,
  random: Random,
): Edit | undefined {
  // A word said alone is always edited.
  const chance = random.between(0, isAlone ? SHARES.replaced + SHARES.unsaid : 1);
  const kinds: [share: number, edit: () => Edit | undefined][] = [
    [SHARES.replaced, () => replaced(word, random)],
    [SHARES.unsaid, () => unsaid(word, random)],
    [SHARES.otherWord, () => otherWord(word, read, random)],
  ];
  let reached = 0;
  for (const [share, edit] of kinds) {
    reached += share;
    if (chance < reached) return edit();
  }
  const movesStress = chance > 1 - SHARES.stressMoved && part.readings.flat().every(({ stressable }) => !stressable);
  return movesStress ? stressMoved(word, random) : undefined;
}

/** `read` has the words as they were read from `prompt`. The edits are by where their word starts in the text. */
export function editPrompt(
  prompt: readonly PromptPart[],
  read: readonly ReadWord[],
  random: Random,
): { prompt: PromptPart[]; edits: Map<number, Edit> } {
  const edits = new Map<number, Edit>();
  const edited = prompt.map((part): PromptPart => {
    const [word, ...more] = read.filter(({ span }) => span[0] === part.span[0]);
    if (!word || more.length) return part;
    const edit = editWord(word, part, read, prompt.length === 1, random);
    if (!edit) return part;
    edits.set(part.span[0], edit);
    return { ...part, readings: [[promptWord(word.spoken, ACCENTS, () => [formatSounds(edit.sounds)])]] };
  });
  return { prompt: edited, edits };
}
