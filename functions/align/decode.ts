// The best path through the prompt's graph, as the words that it passes.

import type { Frames, PromptPart } from '../../shared/artifacts.ts';
import { ANY_SPEECH, type Emissions } from './emissions.ts';
import type { Kernels } from './kernels.ts';
import { promptGraph, type Slot, type Variant } from './prompt-graph.ts';

/** Wide enough to skip a hundred words. */
const BEAM = 130;

export interface SpokenWord extends Frames {
  variant: Variant;
  /** A phone that a rule let go unsaid has none. */
  segments: (Slot & Frames)[];
}

/** One pass through a part of the prompt, or speech that is not in it: then `part` is null and there are no words. */
export interface Visit extends Frames {
  part: number | null;
  words: SpokenWord[];
}

export interface Decoding {
  score: number;
  visits: Visit[];
}

/** Reads `parts[first..end)` from the frames given. Null if they cannot hold it. */
export function decode(
  kernels: Kernels,
  { scores, width }: Emissions,
  { startFrame, endFrame }: Frames,
  parts: readonly PromptPart[],
  only?: { first: number; end: number },
): Decoding | null {
  const graph = promptGraph(parts, only?.first ?? 0, only?.end ?? parts.length, !only);
  const path = kernels.viterbi(
    scores.subarray(startFrame * width, endFrame * width),
    width,
    graph,
    only ? Infinity : BEAM,
  );
  if (!path) return null;

  const visits: Visit[] = [];
  path.states.forEach((state, step) => {
    const frames = { startFrame: startFrame + step, endFrame: startFrame + step + 1 };
    const slot = graph.slots[state];
    const last = visits.at(-1);
    if (graph.columns[state] === ANY_SPEECH) {
      if (last?.part === null && last.endFrame === frames.startFrame) last.endFrame++;
      else visits.push({ part: null, words: [], ...frames });
    }
    if (!slot) return;

    // Within one pass through a part, state numbers only rise.
    const again = last?.part !== slot.variant.part || state < path.states[last.endFrame - 1 - startFrame]!;
    const previous = last?.words.at(-1)?.variant;
    const another = slot.variant !== previous && slot.variant.position === 0;
    if (again || another) visits.push({ part: slot.variant.part, words: [], ...frames });
    const visit = visits.at(-1)!;
    if (visit.words.at(-1)?.variant !== slot.variant)
      visit.words.push({ variant: slot.variant, segments: [], ...frames });
    const word = visit.words.at(-1)!;
    if (word.segments.at(-1)?.index !== slot.index) word.segments.push({ ...slot, ...frames });
    visit.endFrame = word.endFrame = word.segments.at(-1)!.endFrame = frames.endFrame;
  });
  return { score: path.score, visits };
}
