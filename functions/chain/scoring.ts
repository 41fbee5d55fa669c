// Takes a stored submission through the stages, from the last stored result.

import type { Alignment, Classification, Submission } from '../../engine/artifacts.ts';
import type { Judgement } from '../../shared/assessment.ts';
import { billableSeconds } from '../../shared/billing.ts';
import { engine } from '../engine.ts';
import { Admission } from '../isolate/admission.ts';
import { workBudget } from '../isolate/memory.ts';
import { giveWay, scoringSlots } from '../isolate/turns.ts';
import { log } from '../log.ts';
import { endedState, type Stage, type State, settingsOf, startedState } from './state.ts';
import { type Changes, NO_ARTIFACTS, packJudgement, type Result, type Store } from './store.ts';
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

  /**
   * Notes that a run has begun, in one write with the `changes`. After too many runs alone from one stage, it ends the
   * assessment and gives false.
   */
  begin(state: State, changes?: Changes): boolean {
    const { started, runsAlone, stage } = state.attempt!;
    const next = started ? (this.#store.result()?.next ?? 'align') : stage;
    const runs = next === stage ? runsAlone : 0;
    if (runs >= MOST_RUNS_ALONE) this.#end(state);
    else this.#store.save(startedState(state, { runsAlone: runs + Number(started), stage: next }), changes);
    return runs < MOST_RUNS_ALONE;
  }

  async run(stages: Stages): Promise<void> {
    let stage: Stage = 'align';
    try {
      const model = await engine.modelName();
      // Storing a passage and reading it back are a long step each.
      await giveWay(this.#store.state?.facts?.audio.durationSeconds ?? 0);
      // After a deploy, what another model made is of no use.
      let result = this.#store.result();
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
        // The judgement is stored with the end.
        if (result.next && this.#store.state?.attempt) await this.#store.checkpoint(result);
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
    return { next: 'classify', artifact: await this.#submission().then((submission) => Align.run(submission)) };
  }

  /** The call takes a copy, so no variable may keep this one while the stage runs: five minutes of samples are 10 MB. */
  async #submission(): Promise<Submission> {
    const { facts, stream } = this.#store.state!;
    const submission = { ...this.#store.submission(), ...settingsOf(facts!) };
    if (stream) submission.samples = await readStreamed(this.#store);
    return submission;
  }

  /** One write deletes the samples, stores the judgement, and puts the bill in the outbox. */
  #end(state: State, judgement?: Judgement): void {
    if (state.stream && !state.audioUntil) this.#store.long.remove('audio');
    const ended = endedState(state, billableSeconds(state.facts!, judgement), Date.now());
    this.#store.save(ended, { ...NO_ARTIFACTS, judgement: judgement ? packJudgement(judgement) : null });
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
