// From the search's findings to the artifact's words, with what the free decode says of each phone.

import { PHONE_ID, PHONES } from '../../shared/phones.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import type { AlignedPhone, AlignedWord, ExtraPhone, PromptPart } from '../artifacts.ts';
import { soundsOf } from '../prompt/accents.ts';
import type { Finding } from '../search/miscues.ts';
import type { SpokenWord } from '../search/visits.ts';
import { type Comparison, Listener } from './free-decode.ts';

/** Experts pass most of the small vowels and releases that learners add, but not an ending that changes the word. */
const ENDINGS = ['S', 'Z'];
const ENDING_WEIGHT = 2;

export interface Words {
  words: AlignedWord[];
  comparisons: Map<AlignedPhone, Comparison>;
}

function listen(
  spoken: SpokenWord,
  listener: Listener,
  comparisons: Words['comparisons'],
): { phones: AlignedPhone[]; extraPhones: ExtraPhone[] } {
  const extraPhones: ExtraPhone[] = [];
  let gainBefore = 0;
  const noteExtra = (before: number, frame: number): number => {
    const extra = listener.extraAt(frame);
    const weight = ENDINGS.includes(extra.phone) && before === spoken.phones.length ? ENDING_WEIGHT : 1;
    if (extra.gain > 0) extraPhones.push({ phone: extra.phone, gain: weight * extra.gain, before });
    return extra.gain;
  };

  const phones = spoken.phones.map(({ alignedAs, ...sound }, index): AlignedPhone => {
    const phone: AlignedPhone = sound;
    const { startFrame, endFrame } = phone;
    if (spoken.word.guessed) return phone;

    // A sound between two words that touch belongs to the first.
    if (index === 0)
      gainBefore = listener.followsPause(startFrame) ? noteExtra(0, startFrame) : listener.extraAt(startFrame).gain;
    const gainAfter = endFrame > startFrame ? noteExtra(index + 1, endFrame) : gainBefore;
    const { rival, ...comparison } = listener.compare(PHONE_ID[alignedAs], phone);
    if (comparison.substitutionGain > 0 && PHONES[rival] !== phone.phone) phone.heard = PHONES[rival];
    comparisons.set(phone, { ...comparison, gainBefore, gainAfter });
    gainBefore = gainAfter;
    return phone;
  });
  return { phones, extraPhones };
}

export function describeWords(
  findings: readonly Finding[],
  parts: readonly PromptPart[],
  { posteriors }: Acoustics,
): Words {
  const listener = new Listener(posteriors, findings);
  const comparisons: Words['comparisons'] = new Map();
  const words = findings.flatMap((finding): AlignedWord | AlignedWord[] => {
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
    return {
      kind: 'read',
      text,
      span,
      spoken,
      guessed,
      startFrame,
      endFrame,
      ...listen(finding, listener, comparisons),
    };
  });
  return { words, comparisons };
}
