// Decides which pass through each part is its reading. The rest was inserted, and a part with none was omitted.

import type { Frames, PromptPart } from '../../shared/artifacts.ts';
import { sum } from '../../shared/numbers.ts';
import type { Visit } from './decode.ts';
import { phoneCount } from './prompt-graph.ts';

/** Other speech takes the place of omitted words when it lasts this many frames for each of their phones. */
const SWAP_FRAMES_A_PHONE = { least: 2.5, most: 30 };

export type Step =
  { kind: 'read'; visit: Visit } | { kind: 'inserted'; visit: Visit } | { kind: 'omitted'; part: number };

/** The longest run of visits in the prompt's order. Of two readings the later counts, as a correction does. */
function readInOrder(visits: readonly Visit[]): Set<Visit> {
  const tails: Visit[] = [];
  const previous = new Map<Visit, Visit | undefined>();
  for (const visit of visits) {
    if (visit.part === null) continue;
    let length = tails.length;
    while (length && tails[length - 1]!.part! >= visit.part) length--;
    previous.set(visit, tails[length - 1]);
    tails[length] = visit;
  }
  const chosen = new Set<Visit>();
  for (let visit = tails.at(-1); visit; visit = previous.get(visit)) chosen.add(visit);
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
): Step[] {
  const chosen = readInOrder(visits);
  const steps: Step[] = [];
  let extra: Visit[] = [];
  let next = 0;

  const closeGap = (end: number): void => {
    const phones = sum(parts.slice(next, end).map(phoneCount));
    const pace = sum(extra.map((visit) => visit.endFrame - visit.startFrame)) / phones;
    const swapped =
      pace >= SWAP_FRAMES_A_PHONE.least && pace <= SWAP_FRAMES_A_PHONE.most
        ? force({ startFrame: extra[0]!.startFrame, endFrame: extra.at(-1)!.endFrame }, next, end)
        : undefined;
    if (swapped) {
      for (const visit of swapped) steps.push({ kind: 'read', visit });
    } else {
      for (const visit of extra) steps.push({ kind: 'inserted', visit });
      for (let part = next; part < end; part++) steps.push({ kind: 'omitted', part });
    }
    extra = [];
    next = end + 1;
  };

  for (const visit of visits) {
    if (chosen.has(visit)) {
      closeGap(visit.part!);
      steps.push({ kind: 'read', visit });
    } else {
      extra.push(visit);
    }
  }
  closeGap(parts.length);
  return steps;
}
