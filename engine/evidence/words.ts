// From the search's findings to the artifact's words, with what the free decode says of each phone.

import { classOf, PHONE_ID, type Phone } from '../../shared/phones.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import type { AlignedPhone, AlignedWord, Boundary, ExtraPhone, PromptPart, ReadWord } from '../artifacts.ts';
import { phonesIn, soundsOf } from '../prompt/accents.ts';
import type { Finding, ReadFinding } from '../search/miscues.ts';
import { mapInSteps, type Steps } from '../steps.ts';
import { type BestRival, bestRival, noteRival } from './best-rival.ts';
import { type Comparison, FreeDecode } from './free-decode.ts';
import { silentLetters } from './silent-letters.ts';

/** Experts pass most of the small vowels and releases that learners add, but not a silent letter. */
const SILENT_LETTER_WEIGHT = 2;

export interface HeardPhone extends Comparison {
  /** What it was aligned as: the phone itself, or the one that a rule accepted. */
  id: number;
  /** The gains of one more phone on each side. */
  gainBefore: number;
  gainAfter: number;
}

export interface HeardWord {
  finding: ReadFinding;
  phones: HeardPhone[];
}

export interface Words {
  words: AlignedWord[];
  /** For each word that is judged. */
  heard: Map<ReadWord, HeardWord>;
}

/** What the `listed` pronunciations have in place of `count` phones of `own`, where they have one phone or none. */
function listedAt(listed: readonly Phone[][], own: readonly Phone[], index: number, count: 0 | 1): (Phone | null)[] {
  return listed
    .filter((other) => {
      const instead = other.length - own.length + count;
      const isKept = (phone: Phone, at: number): boolean =>
        at < index ? phone === own[at] : at < index + instead || phone === own[at - instead + count];
      return (instead === 0 || instead === 1) && other.every(isKept);
    })
    .map((other) => (other.length + count > own.length ? other[index]! : null));
}

/** The silent letter's sound, if with its weight it is the likeliest to have been added at this frame. */
function silentLetterAt(
  frame: number,
  added: Phone | undefined,
  decode: FreeDecode,
): Omit<ExtraPhone, 'before'> | undefined {
  const own = added && decode.extraAt(frame, added);
  return own && SILENT_LETTER_WEIGHT * own.gain > decode.extraAt(frame).gain ? own : undefined;
}

function listen(finding: ReadFinding, decode: FreeDecode): { phones: HeardPhone[]; extraPhones: ExtraPhone[] } {
  const listed = finding.word.pronunciations.map(phonesIn);
  const own = finding.phones.map(({ phone }) => phone);
  const { first, later } = silentLetters(finding.word.spoken);
  const extraPhones: ExtraPhone[] = [];
  const noteExtra = (before: number, frame: number): number => {
    const letter = silentLetterAt(frame, before === 0 ? first : later, decode);
    if (before === 0 && !letter && !decode.followsPause(frame)) return 0;
    const { phone, gain } = letter ?? decode.extraAt(frame);
    if (gain === 0 || listedAt(listed, own, before, 0).includes(phone)) return 0;
    extraPhones.push({ phone, gain: letter ? SILENT_LETTER_WEIGHT * gain : gain, before });
    return gain;
  };

  let gainAfter = noteExtra(0, finding.startFrame);
  const phones = finding.phones.map((phone, index): HeardPhone => {
    const gainBefore = gainAfter;
    if (phone.endFrame > phone.startFrame) gainAfter = noteExtra(index + 1, phone.endFrame);
    const right = [phone.phone, phone.alignedAs, ...phone.allowed, ...listedAt(listed, own, index, 1)];
    const { gains, fits, fit } = decode.compare(phone, right.map(classOf));
    return { id: PHONE_ID[phone.alignedAs], gains, fits, fit, gainBefore, gainAfter };
  });
  return { phones, extraPhones };
}

/** A sound that was added between two words with no pause between them belongs to the one that gains more by it. */
function settleBetween(first: ReadWord, second: ReadWord): void {
  const gainAt = ({ extraPhones }: ReadWord, place: number): number =>
    extraPhones.find(({ before }) => before === place)?.gain ?? 0;
  const [loser, place] =
    gainAt(first, first.phones.length) > gainAt(second, 0) ? [second, 0] : [first, first.phones.length];
  loser.extraPhones = loser.extraPhones.filter(({ before }) => before !== place);
}

/** The strongest in the parts from this word's up to the next one that was read. */
function boundaryAfter(parts: readonly PromptPart[], word: ReadFinding, next?: ReadFinding): Boundary | undefined {
  const passed = parts.slice(word.part, next?.part ?? word.part).flatMap(({ boundary }) => boundary ?? []);
  return passed.includes('sentence') ? 'sentence' : passed[0];
}

/** Whether the finding is all of a part that must be read, and not all that was read. */
function maySkip(finding: ReadFinding, findings: readonly Finding[], parts: readonly PromptPart[]): boolean {
  const others = findings.filter((other) => other.kind === 'read').filter((other) => other !== finding);
  return !parts[finding.part]!.optional && others.length > 0 && others.every(({ part }) => part !== finding.part);
}

/** The search can find a short word in the sounds beside it. It was skipped if no word at all gains `skipGain` over it. */
export function* describeWords(
  searched: readonly Finding[],
  { parts, acoustics, skipGain }: { parts: readonly PromptPart[]; acoustics: Acoustics; skipGain: number },
): Steps<Words> {
  const decode = new FreeDecode(acoustics.sounds, searched);
  const rivals = new Map<Finding, BestRival | undefined>();
  const findings = yield* mapInSteps(searched, (finding): Finding => {
    if (finding.kind !== 'read' || finding.word.guessed) return finding;
    const rival = bestRival(finding, decode);
    rivals.set(finding, rival);
    const isSkipped = rival?.isSkip && rival.gain >= skipGain && maySkip(finding, searched, parts);
    return isSkipped ? { kind: 'omitted', part: finding.part } : finding;
  });
  let previous: ReadWord | undefined;
  const heard: Words['heard'] = new Map();
  const read = findings.filter((finding) => finding.kind === 'read');
  let readCount = 0;
  const words = yield* mapInSteps(findings, (finding): AlignedWord | AlignedWord[] => {
    if (finding.kind === 'omitted') {
      const { text, span, readings } = parts[finding.part]!;
      return readings[0]!.map((word) => ({
        kind: 'omitted',
        text,
        span,
        spoken: word.spoken,
        guessed: word.guessed,
        phones: soundsOf(word, word.pronunciations[0]!),
      }));
    }
    const { startFrame, endFrame } = finding;
    if (finding.kind === 'inserted')
      return { kind: 'inserted', spoken: finding.repeat?.word.spoken ?? '', startFrame, endFrame };
    const { text, span } = parts[finding.part]!;
    const { spoken, guessed } = finding.word;
    const phones = finding.phones.map(({ alignedAs, allowed, ...phone }): AlignedPhone => phone);
    const boundary = boundaryAfter(parts, finding, read[++readCount]);
    const word: ReadWord = {
      kind: 'read',
      text,
      span,
      spoken,
      guessed,
      startFrame,
      endFrame,
      phones,
      extraPhones: [],
      boundary,
    };
    if (guessed) return word;
    const listened = listen(finding, decode);
    word.extraPhones = listened.extraPhones;
    const rival = rivals.get(finding);
    if (rival) noteRival(word, rival);
    if (previous?.endFrame === startFrame) settleBetween(previous, word);
    previous = word;
    heard.set(word, { finding, phones: listened.phones });
    return word;
  });
  return { words: words.flat(), heard };
}
