// How an isolate's 128 MB are divided, after the code and the models. A request takes its leases in the order of this
// file and never the other way, so no two can wait for each other.

import type { PromptPart } from '../../engine/artifacts.ts';
import { sum } from '../../engine/numbers.ts';
import { MIB, SAMPLE_RATE } from '../../shared/limits.ts';
import { Budget } from './budget.ts';

/** Request bodies and streams, from their first byte until the hand-over. */
export const bodyBudget = new Budget({
  capacity: 35 * MIB,
  keptForOtherTenants: 2 * MIB,
  keptForOtherCallers: MIB,
  largestLease: 31 * MIB,
});

/** Decoders, decoded samples, and the stages. The largest lease leaves its own caller enough for a sentence. */
export const workBudget = new Budget({
  capacity: 33 * MIB,
  keptForOtherTenants: 3 * MIB,
  keptForOtherCallers: 1.5 * MIB,
  largestLease: 25.5 * MIB,
  claimMs: 5000,
});

/** What streams have worked out ahead of their ends. The two budgets above count against it, and never wait for it. */
export const earlyWorkBudget = new Budget({ capacity: 50 * MIB });

/** Objects that are storing a long recording. Each holds one row of 2 MB while it does. */
export const handOverSlots = new Budget({ capacity: 3, keptForOtherTenants: 1 });

/** The samples twice over, or once with what is measured in their frames. */
const BYTES_A_SECOND = 5 * SAMPLE_RATE;
/** The search's graph has states for each phone of each reading, and arcs for the miscues around each part. */
const BYTES_A_PHONE = 900;
const BYTES_A_PART = 5000;

/** The peak of decoding a recording or, given its prompt, of scoring it. */
export function workBytes(seconds: number, prompt: readonly PromptPart[] = []): number {
  const pronunciations = prompt.flatMap((part) => part.readings.flat()).flatMap((word) => word.pronunciations);
  const phones = sum(pronunciations.map((pronunciation) => pronunciation.split(' ').length));
  return MIB + seconds * BYTES_A_SECOND + phones * BYTES_A_PHONE + prompt.length * BYTES_A_PART;
}

/** A stream's latest samples, and those that wait to be stored. */
const STREAM_BYTES = 0.75 * MIB;
/** Of what a search takes for its prompt, the graph that is left once it is built. */
const KEPT_GRAPH_SHARE = 0.5;

/** What a stream needs all along. */
export function streamBytes(prompt: readonly PromptPart[]): number {
  return STREAM_BYTES + KEPT_GRAPH_SHARE * (workBytes(0, prompt) - workBytes(0));
}
