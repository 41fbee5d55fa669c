// The prompt as a graph of everything that a reader may do with it. Before each part there is a gap:
//
//                                 ┌─► the part's readings ─┐──► back ──► its own gap, or an earlier one
//   ──► gap's start ──► gap's end ┼─► swap: other speech ──┼──► next gap
//        │     ▲            ▲     └─► skip ────────────────┘
//        ├─────┼── pause ───┘
//        ├─────┴── other speech, talk, or an added consonant
//        └──► jump ──► a later gap
//
// A word that is linked to the next goes straight to the gap's end. A path may stop in any gap.

import { type Phone, parseSounds } from '../../shared/phones.ts';
import type { PromptPart } from '../artifacts.ts';
import type { Graph } from '../kernels/kernels.ts';
import { sum } from '../numbers.ts';
import { ANY_CONSONANT, SWAPPED, TALK } from './emissions.ts';
import type { Costs } from './settings.ts';
import { type Exit, firstPhones, LONG_WORD_PHONES, type Slot, skipCost, WordGraph } from './word-graph.ts';

const ADDED_SOUND_FRAMES = 3;
/** Starting again from the top costs no more than going back over this many words. */
const RESTART_WORDS = 75;
/** Shorter sentences, such as the lines of a list, are gone back over together. */
const SENTENCE_WORDS = 4;

export interface PromptGraph extends Graph {
  slots: (Slot | undefined)[];
  /** For each state of other speech that stands in the place of a part, that part. */
  swaps: Map<number, number>;
  /** The start of the gap before each part, and of the one after the last. */
  gaps: number[];
}

/** How many phones must be read. */
export function phoneCount(part: PromptPart): number {
  if (part.optional) return 0;
  return sum(part.readings[0]!.map((word) => word.pronunciations[0]!.split(' ').length));
}

/** For each part, the phones that the next word to be read can begin with. */
function followingPhones(parts: readonly PromptPart[]): Phone[][] {
  const following: Phone[][] = parts.map(() => []);
  for (let index = parts.length - 1; index > 0; index--) {
    const { readings, optional } = parts[index]!;
    const own = firstPhones(readings.map(([word]) => word!));
    following[index - 1] = optional ? [...new Set([...own, ...following[index]!])] : own;
  }
  return following;
}

/** Those that run on into the next part. */
function lastPhones(part?: PromptPart): Phone[] {
  if (!part || part.boundary) return [];
  return part.readings.flatMap((words) => words.at(-1)!.pronunciations.map((one) => parseSounds(one).at(-1)!.phone));
}

export function promptGraph(parts: readonly PromptPart[], costs: Costs): PromptGraph {
  const graph = new WordGraph(costs);
  const swaps = new Map<number, number>();
  const gaps: number[] = [];
  const following = followingPhones(parts);
  const firstRequired = parts.findIndex((part) => !part.optional);
  const lastRequired = parts.findLastIndex((part) => !part.optional);
  // Whatever is said for a prompt of one word is a try at that word.
  const mayOmit = firstRequired < lastRequired;
  let exits: Exit[] = [{ state: graph.junction(), cost: 0 }];
  let jumps: Exit[] = [];
  let sentenceStart = 0;
  // Arcs between junctions must lead to later ones, so those that lead back are made first, and in reverse.
  const backs = parts.map(() => graph.junction()).reverse();
  const closingTalk = graph.state(TALK);
  graph.final(closingTalk);

  for (let index = 0; index <= parts.length; index++) {
    const landing = graph.junction();
    const gap = graph.gap(exits);
    gaps.push(gap.start);
    for (const { state, cost } of jumps) graph.arc(state, landing, cost);
    graph.arc(landing, gap.start);
    const added = graph.chain(ANY_CONSONANT, ADDED_SOUND_FRAMES);
    for (const from of [gap.start, gap.pause]) graph.arc(from, added.first, costs.addedSound);
    graph.arc(added.last, gap.start);
    // Talk is set off by pauses, or it would take the edges of the words beside it.
    const talk = graph.state(TALK);
    graph.arc(gap.pause, talk, index <= firstRequired || index > lastRequired ? costs.talkAround : costs.talkWithin);
    graph.arc(talk, gap.pause);
    if (index > lastRequired || mayOmit) {
      const stop = index > lastRequired ? 0 : costs.stop;
      for (const state of [gap.start, gap.pause]) graph.final(state, stop);
      graph.arc(gap.pause, closingTalk, stop + costs.talkAround);
    }
    const part = parts[index];
    if (!part) break;

    // An optional part costs what an added word does, so that it is found only where it was said.
    const entry = { state: gap.end, cost: part.optional ? costs.otherSpeech : 0 };
    const beside = { previous: lastPhones(parts[index - 1]), next: following[index]! };
    const ends = graph.readings(part, { index, entry, beside });
    const passed = part.optional ? 0 : costs.wordPassed;
    const back = index < lastRequired ? costs.back : costs.backFromEnd;
    for (const { state, cost, linked, unsaid } of ends)
      if (!linked && !unsaid) graph.arc(state, backs[index]!, cost + back);
    graph.arc(backs[index]!, gap.start);
    // Readers go back a sentence or two, or to the top. A cost for each sentence keeps the rest out of the beam.
    const startsSentence = parts[index - 1]?.boundary === 'sentence' && index - sentenceStart >= SENTENCE_WORDS;
    if (startsSentence) sentenceStart = index;
    if (index > 0) graph.arc(backs[index]!, backs[index - 1]!, passed + (startsSentence ? costs.back : 0));
    if (startsSentence) graph.arc(backs[index]!, backs[0]!, RESTART_WORDS * costs.wordPassed);
    jumps = mayOmit
      ? [
          { state: gap.end, cost: costs.jump },
          { state: landing, cost: passed },
        ]
      : [];
    if (part.optional) {
      exits = [...ends, { state: gap.start, cost: 0 }, { state: gap.end, cost: 0, linked: true }];
      continue;
    }

    const phones = Math.min(phoneCount(part), LONG_WORD_PHONES);
    const swap = graph.chain(SWAPPED, 2 * phones + 1);
    for (let state = swap.first; state <= swap.last; state++) swaps.set(state, index);
    graph.arc(gap.end, swap.first, costs.swap);
    exits = [...ends, { state: swap.last, cost: 0 }];
    if (mayOmit) exits.push({ state: gap.end, cost: skipCost(phones, costs) });
  }
  return { ...graph.build(), slots: graph.slots, swaps, gaps };
}

/** One part, which must be read once and fill all of the frames. */
export function partGraph(part: PromptPart, index: number, costs: Costs): PromptGraph {
  const graph = new WordGraph(costs);
  const ends = graph.readings(part, { index, entry: { state: graph.junction(), cost: 0 }, beside: { next: [] } });
  const end = graph.junction();
  for (const { state, cost } of ends) graph.arc(state, end, cost);
  graph.final(end);
  return { ...graph.build(), slots: graph.slots, swaps: new Map(), gaps: [] };
}
