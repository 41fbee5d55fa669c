// What was said for a word before the reading of it that counts. From these, a self-correction is told from a repeat.

import { CLASSES, SILENCE } from '../../shared/phones.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import type { Frames, OtherWord, PromptPart, ReadWord, Tries } from '../artifacts.ts';
import { gatherEvidence } from '../evidence/evidence.ts';
import { describeWords } from '../evidence/words.ts';
import { argmax } from '../numbers.ts';
import type { Steps } from '../steps.ts';
import { FILLER } from './emissions.ts';
import type { Finding } from './miscues.ts';

/** One word lasts from 0.2 to 1.2 s. */
const WORD_FRAMES = { least: 10, most: 60 };
/** A reader breaks off for 0.15 s or more to mend a word. A word that is simply added runs into the next. */
const BREAK_FRAMES = 8;

/** The findings with each earlier pass through a word as its reading, and the reading itself as a repeat. */
function withEarlierPasses(findings: readonly Finding[]): Finding[] {
  const readAt = new Map(findings.flatMap((one) => (one.kind === 'read' ? [[one.part, one.startFrame]] : [])));
  return findings.flatMap((finding): Finding[] => {
    if (finding.kind === 'omitted') return [];
    const { startFrame, endFrame } = finding;
    if (finding.kind === 'read') return [{ kind: 'inserted', startFrame, endFrame, repeat: finding }];
    const { repeat } = finding;
    const isEarlier = repeat && startFrame < (readAt.get(repeat.part) ?? 0);
    return [isEarlier ? { kind: 'read', swapped: false, ...repeat } : finding];
  });
}

function isFiller({ startFrame, endFrame }: Frames, { posteriors }: Acoustics): boolean {
  let frames = 0;
  for (let row = startFrame * CLASSES; row < endFrame * CLASSES; row += CLASSES)
    frames += Number(FILLER.includes(argmax(posteriors, row, row + SILENCE)));
  return 3 * frames >= 2 * (endFrame - startFrame);
}

/** A word that is not the prompt's, within a sentence, after which the reader broke off and read the next one. */
function otherWords(findings: readonly Finding[], prompt: readonly PromptPart[], acoustics: Acoustics): OtherWord[] {
  return findings.flatMap((finding, index) => {
    const before = findings[index - 1];
    const next = findings[index + 1];
    if (finding.kind !== 'inserted' || finding.repeat || before?.kind !== 'read' || next?.kind !== 'read') return [];
    const { startFrame, endFrame } = finding;
    const isWord = endFrame - startFrame >= WORD_FRAMES.least && endFrame - startFrame <= WORD_FRAMES.most;
    const isMended = next.startFrame - endFrame >= BREAK_FRAMES && prompt[before.part]!.boundary !== 'sentence';
    return isWord && isMended && !isFiller(finding, acoustics)
      ? [{ span: prompt[next.part]!.span, startFrame, endFrame }]
      : [];
  });
}

/** Undefined where every word was tried once. */
export function* findTries(
  findings: readonly Finding[],
  prompt: readonly PromptPart[],
  acoustics: Acoustics,
): Steps<Tries | undefined> {
  const passes = withEarlierPasses(findings);
  const others = otherWords(findings, prompt, acoustics);
  if (others.length === 0 && !passes.some(({ kind }) => kind === 'read')) return undefined;
  const found = yield* describeWords(passes, { parts: prompt, acoustics, skipGain: Infinity });
  const words = found.words.filter((word): word is ReadWord => word.kind === 'read');
  return { words, evidence: yield* gatherEvidence(found, acoustics), otherWords: others };
}
