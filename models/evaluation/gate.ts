// Whether candidate models may replace others, by their figures on development speakers.

import { describeTarget, GOALS, type Goal, isMet, shortfall } from './goals.ts';

/** Each figure's value by its name, as `measureModels` gives them. */
export type Values = Record<string, number | null>;

export interface GateResult {
  passed: boolean;
  /** A table, whose first row is the heading. */
  rows: string[][];
}

/** Undefined where there is none. */
function objection(goal: Goal, candidate: number | null, shipped: number | null): string | undefined {
  const { slack, fault } = goal;
  if (slack === undefined) return undefined;
  if (candidate === null) return fault === undefined && shipped === null ? undefined : 'not measured';
  if (fault !== undefined && shortfall(goal, candidate, fault) > 0) return `worse than ${fault}, which is a fault`;
  const isWorse = shipped !== null && shortfall(goal, candidate, shipped) > slack;
  return isWorse && !isMet(goal, candidate) ? `worse than shipped by over ${slack}` : undefined;
}

/** A figure fails if it is a fault, or if it misses its goal and is worse than the shipped one by more than chance. */
export function gate(candidate: Values, shipped: Values): GateResult {
  const figures = Object.entries(GOALS).map(([name, goal]) => {
    const ours = candidate[name] ?? null;
    const theirs = shipped[name] ?? null;
    return { goal, ours, theirs, failure: objection(goal, ours, theirs) };
  });
  const rows = figures
    .filter(({ ours, failure }) => ours !== null || failure)
    .map(({ goal, ours, theirs, failure }) => [
      goal.title,
      ...[theirs, ours].map((value) => value?.toFixed(3) ?? '-'),
      describeTarget(goal),
      failure ? `FAILS: ${failure}` : isMet(goal, ours) ? 'met' : 'missed',
    ]);
  return {
    passed: figures.every(({ failure }) => !failure),
    rows: [['', 'shipped', 'candidate', 'goal', ''], ...rows],
  };
}
