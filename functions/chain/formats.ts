// The states that earlier releases stored, and the step from each to the next format.

import { type Attempt, type Facts, FORMAT, type State } from './state.ts';

/** Release 0.1.0. */
export interface Format1 extends Pick<State, 'tenant' | 'createdAt' | 'expiresAt'>, Facts {
  format: 1;
  progress: object | null;
}

/** Releases 0.2.0 and 0.3.0. While scoring, `heldUntil` only said that the request was waiting. */
export interface Format2 extends Omit<State, 'format' | 'attempt' | 'outbox'> {
  format: 2;
  attempt: Omit<Attempt, 'memoryBytes' | 'awaited'> | null;
  duties: State['outbox'];
}

/** Each artifact had rows of its own, and the judgement was not compressed. */
export interface Format3 extends Omit<State, 'format'> {
  format: 3;
}

/** One that had not ended starts again from its submission. One that had is older than the ledger, and stays out of it. */
function fromFormat1({ tenant, createdAt, expiresAt, text, audio, progress }: Format1): Format2 {
  const attempt = progress && { started: false, runsAlone: 0, stage: 'align' as const };
  return { format: 2, tenant, createdAt, expiresAt, facts: { text, audio }, attempt, billableSeconds: 0, duties: {} };
}

/** The size of the prompt was not stored, so one that had not ended takes the largest lease. */
function fromFormat2({ duties, attempt, ...rest }: Format2): Format3 {
  const awaited = rest.heldUntil !== undefined;
  return { ...rest, format: 3, attempt: attempt && { ...attempt, memoryBytes: Infinity, awaited }, outbox: duties };
}

export function upgraded(state: State | Format3 | Format2 | Format1): State {
  if (state.format === 1) return upgraded(fromFormat1(state));
  if (state.format === 2) return upgraded(fromFormat2(state));
  if (state.format === 3) return { ...state, format: 4 };
  const format: number = state.format;
  if (format !== FORMAT) throw new Error(`This release cannot open stored format ${format}.`);
  return state;
}
