// Takes a stored submission through the stages, from the last stored result.

import type { Alignment, Classification, Submission } from '../../engine/artifacts.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { billableSeconds } from '../../shared/billing.ts';
import { engine } from '../engine.ts';
import { type Lease, workBudget, workBytes } from '../isolate/budget.ts';
import { turns } from '../isolate/turns.ts';
import { log } from '../log.ts';
import { endedState, type Stage, type State, settingsOf } from './state.ts';
import type { Result, Store } from './store.ts';

const MOST_RUNS_ALONE = 5;
/** After a stage has thrown, and twice as long each time, so that a passing fault does not use the runs up. */
const FIRST_PAUSE_MS = 500;

/** The Worker's named entrypoints. */
export interface Stages {
  Align: { run(submission: Submission): Promise<Alignment> };
  Classify: { run(alignment: Alignment): Promise<Classification> };
  Aggregate: { run(classification: Classification): Promise<Judgement> };
}

/** Milliseconds, for the stages that this run took. */
export type Timings = Partial<Record<Stage, number>>;

export interface Room {
  work: Lease;
  turn: Lease;
}

/**
 * Null if it must wait. A recording that kills the isolate looks just like a restart or a neighbour's crash, so a run
 * that was cut short next runs alone, and only such runs count against it.
 */
export function takeRoom({ facts, attempt }: State): Room | null {
  const seconds = facts!.audio.durationSeconds;
  const milliseconds = 30_000 + 300 * seconds;
  const work = workBudget.take(attempt!.started ? workBudget.capacity : workBytes(seconds, facts!.text), milliseconds);
  const turn = work && turns.take(1, milliseconds);
  if (work && !turn) workBudget.release(work);
  return work && turn && { work, turn };
}

export class Scoring {
  readonly timings: Timings = {};
  pausedUntil = 0;
  readonly #id: string;
  readonly #store: Store;

  constructor(id: string, store: Store) {
    this.#id = id;
    this.#store = store;
  }

  /** Stores the attempt, and gives false if there have been too many. */
  begin(state: State): boolean {
    const { started, runsAlone, stage } = state.attempt!;
    const next = started ? (this.#store.read('result')?.next ?? 'align') : stage;
    const runs = next === stage ? runsAlone : 0;
    if (runs >= MOST_RUNS_ALONE) this.#end(state);
    else this.#store.state = { ...state, attempt: { started: true, runsAlone: runs + Number(started), stage: next } };
    return runs < MOST_RUNS_ALONE;
  }

  async run(stages: Stages): Promise<void> {
    let stage: Stage = 'align';
    try {
      const model = await engine.modelName();
      // After a deploy, what another model made is of no use.
      let result = this.#store.read('result');
      if (result?.artifact.model !== model) result = undefined;
      // The state is read again after every await: the assessment may have been erased meanwhile.
      for (let state = this.#store.state; state?.attempt; state = this.#store.state) {
        if ((state.pinnedModel ?? model) !== model) return this.#end({ ...state, failure: 'model_unavailable' });
        if (result?.next === null) return this.#end(state, result.artifact);
        const started = Date.now();
        stage = result?.next ?? 'align';
        result = await this.#call(stages, result);
        this.timings[stage] = Date.now() - started;
        if (result.artifact.model !== model) throw new Error('The stage has another model.');
        if (this.#store.state?.attempt) this.#store.write('result', result);
      }
    } catch (error) {
      const runs = this.#store.state?.attempt?.runsAlone ?? 0;
      if (runs < MOST_RUNS_ALONE) this.pausedUntil = Date.now() + FIRST_PAUSE_MS * 2 ** runs;
      log('stage_failed', { assessment: this.#id, stage, error: String(error) });
    }
  }

  async #call({ Align, Classify, Aggregate }: Stages, before?: Result): Promise<Result> {
    if (before?.next === 'classify') return { next: 'aggregate', artifact: await Classify.run(before.artifact) };
    if (before?.next === 'aggregate') return { next: null, artifact: await Aggregate.run(before.artifact) };
    return {
      next: 'classify',
      artifact: await Align.run({ ...this.#store.read('submission')!, ...settingsOf(this.#store.state!.facts!) }),
    };
  }

  /** Drops the samples. The result and the duties that it brings are stored together. */
  #end(state: State, judgement?: Judgement): void {
    this.#store.remove('submission');
    if (!judgement) this.#store.remove('result');
    this.#store.state = endedState(state, billableSeconds(state.facts!, judgement), Date.now());
    // A waiting caller's request logs the same.
    if (!state.heldUntil)
      log('assessment', {
        assessment: this.#id,
        tenant: state.tenant,
        outcome: judgement?.status ?? 'failed',
        stages: this.timings,
      });
  }
}
