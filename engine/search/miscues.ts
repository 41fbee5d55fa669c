// From the path's visits to the findings. Where the reader went back, one pass through each part counts as its reading.

import type { Frames, PromptPart } from '../artifacts.ts';
import { sum } from '../numbers.ts';
import type { SpokenWord, Visit } from './visits.ts';

export interface ReadFinding extends SpokenWord {
  kind: 'read';
  part: number;
  /** Something else was said in its place, and its phones are spread over all of that. */
  swapped: boolean;
}

export interface InsertedFinding extends Frames {
  kind: 'inserted';
  /** Where it is a word of the prompt, said again. */
  repeat?: SpokenWord & { part: number };
}

export type Finding = ReadFinding | InsertedFinding | { kind: 'omitted'; part: number };

/** Divides the visits wherever the reader went back or skipped. */
function unbrokenRuns(visits: readonly Visit[], parts: readonly PromptPart[]): Visit[][] {
  const runs: Visit[][] = [];
  visits.forEach((visit, index) => {
    const previous = visits[index - 1]?.part ?? Infinity;
    const follows = previous < visit.part && parts.slice(previous + 1, visit.part).every((part) => part.optional);
    if (follows) runs.at(-1)!.push(visit);
    else runs.push([visit]);
  });
  return runs;
}

/**
 * A run that goes back over earlier visits replaces them if it has more words. With as many, the later counts, as when
 * a pupil repeats after a teacher; but a word or two may be a remark that sounds alike, so they must fit as well.
 */
function readInOrder(visits: readonly Visit[], parts: readonly PromptPart[]): Visit[] {
  const fit = (some: readonly Visit[]): number => sum(some.map((visit) => visit.fit));
  const reading: Visit[] = [];
  for (const run of unbrokenRuns(visits, parts)) {
    const kept = reading.findLastIndex((visit) => visit.part < run[0]!.part) + 1;
    const earlier = reading.slice(kept);
    const isAsGood = run.length === earlier.length && (run.length > 2 || fit(run) >= fit(earlier));
    if (run.length > earlier.length || isAsGood) reading.splice(kept, earlier.length, ...run);
    else reading.push(...run.filter((visit) => visit.part > earlier.at(-1)!.part));
  }
  return reading;
}

/** In the order of speech, with each omitted part just before the next one that was read. */
export function findingsOf(
  { visits, otherSpeech }: { visits: readonly Visit[]; otherSpeech: readonly Frames[] },
  parts: readonly PromptPart[],
  alignSwap: (visit: Visit) => SpokenWord[],
): Finding[] {
  const reading = new Set(readInOrder(visits, parts));
  const inserted = ({ startFrame, endFrame }: Frames): InsertedFinding => ({ kind: 'inserted', startFrame, endFrame });
  const said = visits.flatMap((visit): (ReadFinding | InsertedFinding)[] => {
    const swapped = visit.words.length === 0;
    const words = swapped && reading.has(visit) ? alignSwap(visit) : visit.words;
    if (words.length === 0) return [inserted(visit)];
    return words.map((word) =>
      reading.has(visit)
        ? { kind: 'read', part: visit.part, swapped, ...word }
        : { ...inserted(word), repeat: { ...word, part: visit.part } },
    );
  });

  const findings: Finding[] = [];
  let next = 0;
  const omitUntil = (end: number): void => {
    for (; next < end; next++) if (!parts[next]!.optional) findings.push({ kind: 'omitted', part: next });
  };
  for (const finding of [...said, ...otherSpeech.map(inserted)].sort((a, b) => a.startFrame - b.startFrame)) {
    if (finding.kind === 'read') {
      omitUntil(finding.part);
      next = finding.part + 1;
    }
    findings.push(finding);
  }
  omitUntil(parts.length);
  return findings;
}
