// What one assessment keeps in its object's SQLite storage. docs/architecture.md describes the format.

import type { Alignment, Classification, Submission } from '../../shared/artifacts.ts';
import type { Assessment, Judgement } from '../../shared/assessment.ts';
import { sum } from '../../shared/numbers.ts';
import { pack, unpack } from '../../shared/packing.ts';

export const FORMAT = 1;
/** A row holds 2 MB at most. */
const ROW_BYTES = 1_900_000;

export type Stage = 'align' | 'classify' | 'aggregate';

export interface Progress {
  stage: Stage;
  /** The model that made the stored artifact. */
  model: string | null;
  /** Set before a stage runs and cleared with its result, so finding it set means that the run was cut short. */
  started: boolean;
  /** Runs of this stage that had the isolate to themselves. */
  runsAlone: number;
}

export interface State extends Pick<Assessment, 'createdAt' | 'expiresAt' | 'text' | 'audio'> {
  format: typeof FORMAT;
  tenant: string;
  /** Null once the assessment has ended. */
  progress: Progress | null;
}

interface Artifacts {
  submission: Submission;
  alignment: Alignment;
  classification: Classification;
  /** An assessment that has ended without one has failed. */
  judgement: Judgement;
}

export class Store {
  readonly #kv: SyncKvStorage;

  constructor(storage: DurableObjectStorage) {
    this.#kv = storage.kv;
  }

  get state(): State | undefined {
    const state = this.#kv.get<State>('state');
    if (state && state.format !== FORMAT) throw new Error(`This release cannot open stored format ${state.format}.`);
    return state;
  }

  set state(state: State) {
    this.#kv.put('state', state);
  }

  /** An artifact's rows: `name/0`, `name/1` and so on. */
  #rows(name: keyof Artifacts): [string, Uint8Array][] {
    return [...this.#kv.list<Uint8Array>({ prefix: `${name}/` })];
  }

  read<Name extends keyof Artifacts>(name: Name): Artifacts[Name] | undefined {
    const rows = this.#rows(name);
    if (rows.length === 0) return undefined;
    const whole = new Uint8Array(sum(rows.map(([, bytes]) => bytes.length)));
    for (const [key, bytes] of rows) whole.set(bytes, Number(key.slice(name.length + 1)) * ROW_BYTES);
    return unpack(whole);
  }

  write<Name extends keyof Artifacts>(name: Name, artifact: Artifacts[Name]): void {
    this.remove(name);
    const whole = pack(artifact);
    for (let row = 0; row * ROW_BYTES < whole.length; row++) {
      this.#kv.put(`${name}/${row}`, whole.slice(row * ROW_BYTES, (row + 1) * ROW_BYTES));
    }
  }

  remove(...names: (keyof Artifacts)[]): void {
    for (const name of names) for (let row = 0; this.#kv.delete(`${name}/${row}`); row++);
  }
}
