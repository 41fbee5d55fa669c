// The search: which words of the prompt were read, skipped, swapped or said again, and what was added.
// Nothing after it changes those decisions.

import type { PromptPart } from '../artifacts.ts';
import { advanceInSteps, type Kernels, type Path, type Viterbi } from '../kernels/kernels.ts';
import { atOnce, type Steps } from '../steps.ts';
import { type Emissions, emissionsOf, type SearchInput } from './emissions.ts';
import { type Finding, findingsOf } from './miscues.ts';
import { type PromptGraph, partGraph, promptGraph } from './prompt-graph.ts';
import type { Costs } from './settings.ts';
import { type Visit, visitsOf } from './visits.ts';

/** The beam is wide enough to jump over this many words. */
const LONGEST_JUMP_WORDS = 100;

export interface SearchOptions {
  acoustics: SearchInput;
  prompt: readonly PromptPart[];
  costs: Costs;
  kernels: Kernels;
  /** From a stream. It saves time, and changes nothing. */
  headStart?: HeadStart;
}

export interface SearchResult {
  findings: Finding[];
  /** The best path's log likelihood. */
  score: number;
  emissions: Emissions;
}

function hasGuesses(prompt: readonly PromptPart[]): boolean {
  return prompt.some((part) => part.readings.some((words) => words.some((word) => word.guessed)));
}

function beamOf(costs: Costs): number {
  return costs.jump + LONGEST_JUMP_WORDS * costs.wordPassed;
}

/** The search through a recording's first frames, while the rest is still to come. It keeps its `kernels` to itself. */
export class HeadStart {
  readonly graph: PromptGraph;
  readonly #options: Pick<SearchOptions, 'prompt' | 'costs' | 'kernels'>;
  #viterbi: Viterbi | undefined;
  #frames = 0;

  constructor(graph: PromptGraph, options: Pick<SearchOptions, 'prompt' | 'costs' | 'kernels'>) {
    this.graph = graph;
    this.#options = options;
    this.#viterbi = options.kernels.startViterbi(graph, beamOf(options.costs), 0);
  }

  get memoryBytes(): number {
    return this.#options.kernels.memoryBytes;
  }

  isFor(prompt: readonly PromptPart[], costs: Costs): boolean {
    return prompt === this.#options.prompt && costs === this.#options.costs;
  }

  advance(next: SearchInput): void {
    const { scores, width } = emissionsOf(next, this.#options.costs, hasGuesses(this.#options.prompt));
    this.#viterbi?.advance(scores, width);
    this.#frames += next.frames;
  }

  /** Given the whole recording's emissions, once. Null where the search must begin again to be sure of its path. */
  *finish({ scores, width }: Emissions): Steps<Path | null> {
    const viterbi = this.#viterbi;
    this.#viterbi = undefined;
    if (!viterbi) return null;
    yield* advanceInSteps(viterbi, scores.subarray(this.#frames * width), width);
    return viterbi.ranOutOfRecords() ? null : viterbi.finish();
  }
}

/** Aligns a swapped part to all that was said in its place, to be judged on that. It gets no words if they cannot fit. */
function alignSwap(visit: Visit, emissions: Emissions, { prompt, costs, kernels }: SearchOptions): Visit['words'] {
  const { scores, width } = emissions;
  const graph = partGraph(prompt[visit.part]!, visit.part, costs);
  const rows = scores.subarray(visit.startFrame * width, visit.endFrame * width);
  const path = atOnce(kernels.viterbi(rows, width, graph, Infinity));
  return path ? visitsOf({ states: path.states, firstFrame: visit.startFrame }, graph, emissions).visits[0]!.words : [];
}

/** Null if no path reaches the recording's end. */
export function* search(options: SearchOptions): Steps<SearchResult | null> {
  const { acoustics, prompt, costs, kernels } = options;
  const headStart = options.headStart?.isFor(prompt, costs) ? options.headStart : undefined;
  const emissions = emissionsOf(acoustics, costs, hasGuesses(prompt));
  yield;
  const graph = headStart?.graph ?? promptGraph(prompt, costs);
  const path =
    (headStart && (yield* headStart.finish(emissions))) ??
    (yield* kernels.viterbi(emissions.scores, emissions.width, graph, beamOf(costs)));
  if (!path) return null;
  yield;
  const passed = visitsOf({ states: path.states, firstFrame: 0 }, graph, emissions);
  const findings = findingsOf(passed, prompt, (visit) => alignSwap(visit, emissions, options));
  return { findings, score: path.score, emissions };
}
