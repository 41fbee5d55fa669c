// Where the reader is in the prompt. It searches the last few seconds through the prompt's own graph, so it follows
// the same skips, repeats and restarts as the final search. Its paths may end in any state, and begin in any gap
// once it has lost the reader.

import { speechFrames } from '../acoustic/acoustics.ts';
import type { Frames, PromptPart } from '../artifacts.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { concatenate } from '../numbers.ts';
import { type Emissions, emissionsOf } from '../search/emissions.ts';
import { fitFeatures } from '../search/match.ts';
import { type PromptGraph, promptGraph } from '../search/prompt-graph.ts';
import type { Costs } from '../search/settings.ts';
import { type Visit, visitsOf } from '../search/visits.ts';
import { atOnce } from '../steps.ts';
import { type Preview, REMEMBERED_FRAMES, UNSURE_FRAMES } from './preview.ts';

/** A word is no longer revised this long after its end. */
const REVISED_FRAMES = 40;
/** After this much speech with no clear word, the reader may be anywhere. */
const LOST_FRAMES = 40;
/** A word has ended when the path has been out of it for this long. */
const ENDED_FRAMES = 3;
/** As multiples of a jump's cost: the beam, and beginning anywhere but where the reader was. */
const BEAM_JUMPS = 1.8;
const ELSEWHERE_JUMPS = 1.4;
/** In nats. Of two places with the same words, this prefers the nearer. */
const DISTANCE_COST = 0.01;
const CLEAR = 0.5;
const LEAST_FRAMES_A_PHONE = 3;

export interface ReadPart extends Frames {
  part: number;
  /** The share of its phones that are the likeliest in some frame of theirs. 0 where other speech took its place. */
  heard: number;
  /** It is neither squeezed in nor without its last phone, as a word is when the reader stops half-way to think. */
  isWhole: boolean;
}

/** Much other speech can be taken for some word of the prompt. This is enough to show it. */
export function isClear({ heard }: ReadPart): boolean {
  return heard >= CLEAR;
}

export class Follower {
  readonly prompt: readonly PromptPart[];
  /** As the final search has it. */
  readonly graph: PromptGraph;
  /** The same with an arc from the start to each gap, before its other arcs. */
  readonly #openGraph: PromptGraph;
  readonly #costs: Costs;
  /** By part, in the order of speech. */
  readonly #settled = new Map<number, ReadPart>();
  #recent: ReadPart[] = [];
  /** Where the next search begins. */
  #frame = 0;
  #gap = 0;
  /** What was taken for the word before that gap was unclear, and may have been an "um". */
  #mayRetry = false;
  #isLost = false;
  /** The frames that the last search had. */
  #searched = 0;

  constructor(prompt: readonly PromptPart[], costs: Costs) {
    const graph = promptGraph(prompt, costs);
    const { gaps, firstArcs, targets, weights, finals } = graph;
    this.prompt = prompt;
    this.graph = graph;
    this.#costs = costs;
    // The first arc led from the start to the first gap.
    this.#openGraph = {
      ...graph,
      firstArcs: firstArcs.map((arc, state) => (state ? arc + gaps.length - 1 : 0)),
      targets: concatenate([Int32Array.from(gaps), targets.subarray(1)]),
      weights: concatenate([new Float32Array(gaps.length), weights.subarray(1)]),
      finals: new Float32Array(finals.length),
    };
  }

  /** Each part that has been read, at its latest reading, in the order of speech. */
  get read(): ReadPart[] {
    const read = new Map(this.#settled);
    for (const one of this.#recent) moveToEnd(read, one);
    return [...read.values()];
  }

  advance(preview: Preview, kernels: Kernels): void {
    this.#frame = Math.max(this.#frame, preview.frames - REMEMBERED_FRAMES);
    // A pause changes nothing.
    if (preview.speechEnd > Math.max(this.#frame, this.#searched - UNSURE_FRAMES - ENDED_FRAMES)) {
      this.#recent = this.#search(preview, kernels);
      this.#searched = preview.frames;
    }
    const isSettled = (one: ReadPart): boolean =>
      one.endFrame <= preview.frames - (isClear(one) ? REVISED_FRAMES : REMEMBERED_FRAMES / 2);
    for (const one of this.#recent.splice(0, this.#recent.findLastIndex(isSettled) + 1)) {
      moveToEnd(this.#settled, one);
      this.#frame = one.endFrame;
      this.#gap = one.part + 1;
      this.#mayRetry = !isClear(one);
      this.#isLost &&= !isClear(one);
    }
    const since = Math.max(this.#recent.findLast(isClear)?.endFrame ?? 0, this.#frame);
    this.#isLost ||= speechFrames(preview.since(since)).length > LOST_FRAMES;
  }

  /** The graph's own ways back lead from a word's end, which lies before this search. Its skips and jumps lead on. */
  #costOfBeginning(gap: number): number {
    const { back, wordPassed, jump } = this.#costs;
    const behind = this.#gap - gap;
    if (behind === 0 || (behind === 1 && this.#mayRetry)) return 0;
    const elsewhere = this.#isLost ? ELSEWHERE_JUMPS * jump + DISTANCE_COST * Math.abs(behind) : Infinity;
    return behind > 0 ? Math.min(back + wordPassed * behind, elsewhere) : elsewhere;
  }

  #search(preview: Preview, kernels: Kernels): ReadPart[] {
    const costs = this.#costs;
    const graph = this.#openGraph;
    for (const gap of graph.gaps.keys()) graph.weights[gap] = -this.#costOfBeginning(gap);
    const emissions = emissionsOf(preview.since(this.#frame), costs, true);
    const path = atOnce(kernels.viterbi(emissions.scores, emissions.width, graph, BEAM_JUMPS * costs.jump));
    if (!path) return [];
    const { visits } = visitsOf({ states: path.states, firstFrame: 0 }, graph, emissions);
    return visits
      .filter(({ endFrame }) => endFrame <= path.states.length - ENDED_FRAMES)
      .map((visit) => this.#describe(visit, emissions));
  }

  #describe({ part, words, startFrame, endFrame }: Visit, emissions: Emissions): ReadPart {
    const place = { part, startFrame: this.#frame + startFrame, endFrame: this.#frame + endFrame };
    const phones = words.flatMap((word) => word.phones);
    const last = phones.at(-1);
    if (!last) return { ...place, heard: 0, isWhole: false };
    // A guessed pronunciation may be wrong, so it is not held against the reader.
    const least = words.some(({ word }) => word.guessed) ? CLEAR : 0;
    const hasEnd = last.endFrame > last.startFrame || last.acceptedAs !== undefined;
    return {
      ...place,
      heard: Math.max(fitFeatures(words, emissions).phonesHeard, least),
      isWhole: hasEnd && endFrame - startFrame >= LEAST_FRAMES_A_PHONE * phones.length,
    };
  }
}

function moveToEnd(read: Map<number, ReadPart>, one: ReadPart): void {
  read.delete(one.part);
  read.set(one.part, one);
}
