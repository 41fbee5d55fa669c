// Decides which pass through each part is its reading. The rest was inserted, and a part with none was omitted.

import type { Frames, PromptPart } from '../artifacts.ts';
import { sum } from '../numbers.ts';
import type { Visit } from './decode.ts';
import { phoneCount } from './prompt-graph.ts';

/** Other speech takes the place of omitted words when it lasts this many frames for each of their phones. */
const SWAP_FRAMES_A_PHONE = { least: 2.5, most: 30 };
/** And when they are this few. More were skipped, or the reader gave up and said so. */
const MOST_SWAPPED_PARTS = 2;
/** In units of `Visit.fit`. A repeat that fits worse than this is other speech. */
const REPEAT_FIT = -0.8;
const LATER_READING_BONUS = 0.3;

export type Finding =
  { kind: 'read'; visit: Visit } | { kind: 'inserted'; visit: Visit } | { kind: 'omitted'; part: number };

/**
 * The longest run of visits in the prompt's order. Of two readings of a part the later counts, as a correction does,
 * unless it fits clearly worse: a closing "done" is no second reading of "dog". Nor does it count if the next part is
 * then skipped: it was more likely a poor reading of that one.
 */
function readInOrder(visits: readonly Visit[], parts: number): Set<Visit> {
  type Run = { visit: Visit; worth: number; previous?: Run };
  const runs: Run[] = [];
  const best = (before: number): Run | undefined =>
    runs.reduce<Run | undefined>(
      (top, run) => (run.visit.part! < before && run.worth > (top?.worth ?? 0) ? run : top),
      undefined,
    );
  const readings = new Map<number, number>();
  const inPrompt = visits.filter((visit) => visit.part !== null);
  inPrompt.forEach((visit, index) => {
    const [previous, earlier] = [best(visit.part!), readings.get(visit.part!) ?? 0];
    readings.set(visit.part!, earlier + 1);
    const skipsNext = (inPrompt[index + 1]?.part ?? parts) > visit.part! + 1;
    const bonus = LATER_READING_BONUS * earlier * (skipsNext ? -3 : 1);
    runs.push({ visit, previous, worth: (previous?.worth ?? 0) + 100 + visit.fit + bonus });
  });
  const chosen = new Set<Visit>();
  for (let run = best(Infinity); run; run = run.previous) chosen.add(run.visit);
  return chosen;
}

/**
 * A word swapped for another decodes as an omission beside other speech. `force` aligns the omitted parts to that
 * speech, so that they are judged on what was said in their place.
 */
export function resolveMiscues(
  visits: readonly Visit[],
  parts: readonly PromptPart[],
  force: (frames: Frames, first: number, end: number) => Visit[] | undefined,
): Finding[] {
  const chosen = readInOrder(visits, parts.length);
  const findings: Finding[] = [];
  let extra: Visit[] = [];
  let [next, readUntil] = [0, 0];

  const closeGap = (end: number): void => {
    const phones = sum(parts.slice(next, end).map(phoneCount));
    const pace = sum(extra.map((visit) => visit.endFrame - visit.startFrame)) / phones;
    const inPlace = extra.every((visit) => visit.startFrame >= readUntil);
    const swapped =
      inPlace &&
      end - next <= MOST_SWAPPED_PARTS &&
      pace >= SWAP_FRAMES_A_PHONE.least &&
      pace <= SWAP_FRAMES_A_PHONE.most
        ? force({ startFrame: extra[0]!.startFrame, endFrame: extra.at(-1)!.endFrame }, next, end)
        : undefined;
    if (swapped) {
      for (const visit of swapped) findings.push({ kind: 'read', visit });
    } else {
      for (const visit of extra) findings.push({ kind: 'inserted', visit });
      for (let part = next; part < end; part++) if (!parts[part]!.optional) findings.push({ kind: 'omitted', part });
    }
    extra = [];
    next = end + 1;
  };

  for (const visit of visits) {
    if (chosen.has(visit)) {
      closeGap(visit.part!);
      findings.push({ kind: 'read', visit });
      readUntil = visit.endFrame;
    } else {
      extra.push(visit.fit < REPEAT_FIT ? { ...visit, part: null, words: [] } : visit);
    }
  }
  closeGap(parts.length);
  return findings;
}
