// From the decode's findings to the artifact's words, with what the free decode says of each phone.

import { CLASSES, isVowel, PHONE_ID, PHONES, SILENCE } from '../../shared/phones.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import type { AlignedPhone, AlignedWord, ExtraPhone, PromptPart } from '../artifacts.ts';
import { argmax } from '../numbers.ts';
import { soundsOf } from '../prompt/accents.ts';
import type { SpokenWord } from '../search/decode.ts';
import type { Finding } from '../search/miscues.ts';
import { type Comparison, Listener, PHONE_FRAMES } from './free-decode.ts';

const LONGEST_ADDED_SOUND_FRAMES = 20;
/** Experts pass most of the small vowels and releases that learners add, but not an ending that changes the word. */
const ENDINGS = ['S', 'Z'];
const ENDING_WEIGHT = 2;

export interface Words {
  words: AlignedWord[];
  comparisons: Map<AlignedPhone, Comparison>;
}

function listen(
  { variant, segments, startFrame }: SpokenWord,
  listener: Listener,
  comparisons: Words['comparisons'],
): { phones: AlignedPhone[]; extraPhones: ExtraPhone[] } {
  const extraPhones: ExtraPhone[] = [];
  let frame = startFrame;
  let gainBefore = 0;
  const noteExtra = (before: number): number => {
    const extra = listener.extraAt(frame);
    const weight = ENDINGS.includes(extra.phone) && before === variant.sounds.length ? ENDING_WEIGHT : 1;
    if (extra.gain > 0) extraPhones.push({ phone: extra.phone, gain: weight * extra.gain, before });
    return extra.gain;
  };

  const phones = variant.sounds.map((sound, index): AlignedPhone => {
    const segment = segments.find((one) => one.index === index);
    const phone: AlignedPhone = {
      ...sound,
      startFrame: segment?.startFrame ?? frame,
      endFrame: segment?.endFrame ?? frame,
    };
    const rule = segment ? segment.rule : variant.allowed[index]!.find(({ as }) => as === null)?.rule;
    if (rule) phone.acceptedAs = rule;
    if (variant.word.guessed) return phone;

    // A sound between two words that touch belongs to the first.
    if (index === 0) gainBefore = listener.followsPause(frame) ? noteExtra(0) : listener.extraAt(frame).gain;
    frame = phone.endFrame;
    const gainAfter = segment ? noteExtra(index + 1) : gainBefore;
    const { rival, ...comparison } = listener.compare(PHONE_ID[segment?.phone ?? sound.phone], phone);
    if (comparison.substitutionGain > 0 && PHONES[rival] !== sound.phone) phone.heard = PHONES[rival];
    comparisons.set(phone, { ...comparison, gainBefore, gainAfter });
    gainBefore = gainAfter;
    return phone;
  });
  return { phones, extraPhones };
}

/** Brief other speech that runs on from a word and has no vowel is no word, but a sound added to that one. */
function isAddedSound(finding: Finding, previous: Finding | undefined, posteriors: Float32Array): boolean {
  if (finding.kind !== 'inserted' || finding.visit.part !== null || previous?.kind !== 'read') return false;
  const { startFrame, endFrame } = finding.visit;
  if (startFrame !== previous.visit.endFrame || endFrame - startFrame > LONGEST_ADDED_SOUND_FRAMES) return false;
  const rows = Array.from({ length: endFrame - startFrame }, (_, frame) => (startFrame + frame) * CLASSES);
  const likeliest = rows.map((row) => argmax(posteriors, row, row + SILENCE));
  return likeliest.filter((id) => isVowel(PHONES[id]!)).length < PHONE_FRAMES;
}

export function describeWords(
  found: readonly Finding[],
  parts: readonly PromptPart[],
  { posteriors }: Acoustics,
): Words {
  const findings = found.filter((finding, index) => !isAddedSound(finding, found[index - 1], posteriors));
  const listener = new Listener(posteriors, findings);
  const comparisons: Words['comparisons'] = new Map();
  const words = findings.flatMap((finding): AlignedWord[] => {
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
    const { part, startFrame, endFrame } = finding.visit;
    if (part === null) return [{ kind: 'inserted', spoken: '', startFrame, endFrame }];
    return finding.visit.words.map((word) => {
      const { spoken, guessed } = word.variant.word;
      const timed = { spoken, startFrame: word.startFrame, endFrame: word.endFrame };
      if (finding.kind === 'inserted') return { kind: 'inserted', ...timed };
      const { text, span } = parts[part]!;
      return { kind: 'read', text, span, guessed, ...timed, ...listen(word, listener, comparisons) };
    });
  });
  // Other speech inside a part of several words was listed after them all.
  words.forEach((word, index) => {
    const isLater = (other?: AlignedWord): boolean =>
      other?.kind === 'read' && word.kind === 'inserted' && other.startFrame > word.startFrame;
    for (let at = index; isLater(words[at - 1]); at--) words.splice(at - 1, 2, word, words[at - 1]!);
  });
  return { words, comparisons };
}
