// The best path through the prompt's graph, as the words that it passes.

import type { Frames, PromptPart } from '../artifacts.ts';
import type { Kernels } from '../kernels/kernels.ts';
import type { Steps } from '../steps.ts';
import { ANY_SPEECH, type Emissions } from './emissions.ts';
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
  /** The mean emission of its phones' frames: 0 when each is the likeliest class. */
  fit: number;
}

export interface Decoding {
  score: number;
  visits: Visit[];
}

/** Reads `parts[first..end)` from the frames given. Null if they cannot hold it. */
export function* decode(
  kernels: Kernels,
  { scores, width }: Emissions,
  { startFrame, endFrame }: Frames,
  parts: readonly PromptPart[],
  only?: { first: number; end: number },
): Steps<Decoding | null> {
  const graph = promptGraph(parts, only?.first ?? 0, only?.end ?? parts.length, !only);
  const path = yield* kernels.viterbi(
    scores.subarray(startFrame * width, endFrame * width),
    width,
    graph,
    only ? Infinity : BEAM,
  );
  if (!path) return null;

  const visits: Visit[] = [];
  let visit: Visit | undefined;
  let [lastState, counted] = [0, 0];
  path.states.forEach((state, step) => {
    const frames = { startFrame: startFrame + step, endFrame: startFrame + step + 1 };
    const [slot, column, last] = [graph.slots[state], graph.columns[state]!, visits.at(-1)];
    if (column === ANY_SPEECH) {
      if (last?.part === null && last.endFrame === frames.startFrame) last.endFrame++;
      else visits.push({ part: null, words: [], fit: -Infinity, ...frames });
    }
    if (!slot) return;

    // Within one pass through a word, state numbers only rise.
    const newWord = slot.variant !== visit?.words.at(-1)?.variant || state < lastState;
    if (!visit || (newWord && slot.variant.position === 0)) {
      visit = { part: slot.variant.part, words: [], fit: 0, ...frames };
      visits.push(visit);
      counted = 0;
    }
    if (newWord) visit.words.push({ variant: slot.variant, segments: [], ...frames });
    const word = visit.words.at(-1)!;
    if (word.segments.at(-1)?.index !== slot.index) word.segments.push({ ...slot, ...frames });
    visit.endFrame = word.endFrame = word.segments.at(-1)!.endFrame = frames.endFrame;
    visit.fit += (scores[frames.startFrame * width + column]! - visit.fit) / ++counted;
    lastState = state;
  });
  return { score: path.score, visits };
}
