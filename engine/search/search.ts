// The search: which words of the prompt were read, skipped, swapped or said again, and what was added.
// Nothing after it changes those decisions.

import type { PromptPart } from '../artifacts.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { atOnce, type Steps } from '../steps.ts';
import { type Emissions, emissionsOf, type SearchInput } from './emissions.ts';
import { type Finding, findingsOf } from './miscues.ts';
import { partGraph, promptGraph } from './prompt-graph.ts';
import type { Costs } from './settings.ts';
import { type Visit, visitsOf } from './visits.ts';

/** The beam is wide enough to jump over this many words. */
const LONGEST_JUMP_WORDS = 100;

export interface SearchOptions {
  acoustics: SearchInput;
  prompt: readonly PromptPart[];
  costs: Costs;
  kernels: Kernels;
}

export interface SearchResult {
  findings: Finding[];
  /** The best path's log likelihood. */
  score: number;
  emissions: Emissions;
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
  const withGuesses = prompt.some((part) => part.readings.some((words) => words.some((word) => word.guessed)));
  const emissions = emissionsOf(acoustics, costs, withGuesses);
  yield;
  const graph = promptGraph(prompt, costs);
  const beam = costs.jump + LONGEST_JUMP_WORDS * costs.wordPassed;
  const path = yield* kernels.viterbi(emissions.scores, emissions.width, graph, beam);
  if (!path) return null;
  yield;
  const passed = visitsOf({ states: path.states, firstFrame: 0 }, graph, emissions);
  const findings = findingsOf(passed, prompt, (visit) => alignSwap(visit, emissions, options));
  return { findings, score: path.score, emissions };
}
