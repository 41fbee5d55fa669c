// Takes a stored submission through the stages, from the last stored result.

import type { Alignment, Classification, Submission } from '../../engine/artifacts.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { billableSeconds } from '../../shared/billing.ts';
import { engine } from '../engine.ts';
import { Admission } from '../isolate/admission.ts';
import { workBudget } from '../isolate/memory.ts';
import { giveWay, scoringSlots } from '../isolate/turns.ts';
import { log } from '../log.ts';
import { endedState, type Stage, type State, settingsOf } from './state.ts';
import type { Result, Store } from './store.ts';
import { readStreamed } from './streamed.ts';

const MOST_RUNS_ALONE = 5;
/** The wait after a stage has thrown. It doubles each time, so that a passing fault does not use the runs up. */
const FIRST_PAUSE_MS = 500;

/** The Worker's named entrypoints. */
export interface Stages {
  Align: { run(submission: Submission): Promise<Alignment> };
  Classify: { run(alignment: Alignment): Promise<Classification> };
  Aggregate: { run(classification: Classification): Promise<Judgement> };
}

/** Milliseconds, for the stages that this run took. */
export type Timings = Partial<Record<Stage, number>>;

/**
 * Gives the function that releases the run's leases, or null if the run must wait. A run that was cut short is repeated
 * alone in its isolate: only then can a recording that kills the isolate be told from a restart or a neighbour's crash.
 */
export function takeLeases({ tenant, tokenId, attempt }: State): (() => void) | null {
  const memory = new Admission(workBudget, { tenant, tokenId });
  const slot = new Admission(scoringSlots, { tenant, tokenId });
  const release = (): void => {
    memory.release();
    slot.release();
  };
  const hasMemory = attempt!.started ? memory.tryToHoldWhole() : memory.tryToHold(attempt!.memoryBytes);
  if (hasMemory && slot.tryToHold(1)) return release;
  release();
  return null;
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

  /** Notes that a run has begun. After too many runs alone from one stage, it ends the assessment and gives false. */
  begin(state: State): boolean {
    const { started, runsAlone, stage } = state.attempt!;
    const next = started ? (this.#store.read('result')?.next ?? 'align') : stage;
    const runs = next === stage ? runsAlone : 0;
    if (runs >= MOST_RUNS_ALONE) this.#end(state);
    else
      this.#store.state = {
        ...state,
        attempt: { ...state.attempt!, started: true, runsAlone: runs + Number(started), stage: next },
      };
    return runs < MOST_RUNS_ALONE;
  }

  async run(stages: Stages): Promise<void> {
    let stage: Stage = 'align';
    try {
      const model = await engine.modelName();
      // Storing a passage and reading it back are a long step each.
      await giveWay(this.#store.state?.facts?.audio.durationSeconds ?? 0);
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
    const { facts, stream } = this.#store.state!;
    const submission = { ...this.#store.read('submission')!, ...settingsOf(facts!) };
    if (stream) submission.samples = await readStreamed(this.#store);
    return { next: 'classify', artifact: await Align.run(submission) };
  }

  /** Deletes the samples, and puts the bill in the outbox in the same write. */
  #end(state: State, judgement?: Judgement): void {
    this.#store.remove('submission');
    if (state.stream && !state.audioUntil) this.#store.remove('audio');
    if (!judgement) this.#store.remove('result');
    this.#store.state = endedState(state, billableSeconds(state.facts!, judgement), Date.now());
    // A request that is waiting logs these fields itself.
    if (!state.attempt?.awaited)
      log('assessment', {
        assessment: this.#id,
        tenant: state.tenant,
        outcome: judgement?.status ?? 'failed',
        stages: this.timings,
      });
  }
}
