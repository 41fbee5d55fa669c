import { DurableObject } from 'cloudflare:workers';
import type { Submission } from '../../shared/artifacts.ts';
import type { Assessment } from '../../shared/assessment.ts';
import { workBudget, workBytes } from '../../shared/budget.ts';
import { RETAIN_SECONDS } from '../../shared/limits.ts';
import { loadManifest, modelName } from '../../shared/models.ts';
import { present } from './present.ts';
import { runStage, type Stages } from './stages.ts';
import { FORMAT, type Progress, type State, Store } from './store.ts';

/** How soon the alarm takes up a run that has died. If the run is still going, the alarm only waits for it. */
const WATCHDOG_MS = 3000;
const WAIT_MS = 250;
const MOST_RUNS_ALONE = 5;

/**
 * Takes one assessment through the stages, storing each result, and keeps it until it expires.
 * The constructor writes nothing, so asking for an unknown id leaves nothing behind.
 */
export class AssessmentChain extends DurableObject<Cloudflare.Env> {
  readonly #store = new Store(this.ctx.storage);
  #running: Promise<void> | undefined;
  // RPC's types widen tuples to arrays.
  stages = this.ctx.exports as unknown as Stages;

  async submit(tenant: string, facts: Pick<State, 'text' | 'audio'>, submission: Submission): Promise<Assessment> {
    const now = Date.now();
    const state: State = {
      format: FORMAT,
      tenant,
      createdAt: new Date(now).toISOString(),
      expiresAt: new Date(now + RETAIN_SECONDS * 1000).toISOString(),
      ...facts,
      progress: { stage: 'align', model: null, started: false, runsAlone: 0 },
    };
    this.#store.write('submission', submission);
    this.#store.state = state;
    await this.ctx.storage.setAlarm(now + WAIT_MS);
    return present(this.ctx.id.toString(), state);
  }

  /** Null for another tenant's assessment, as for one that is gone. */
  read(tenant: string): Assessment | null {
    const state = this.#store.state;
    if (state?.tenant !== tenant || Date.parse(state.expiresAt) <= Date.now()) return null;
    return present(this.ctx.id.toString(), state, this.#store.read('judgement'));
  }

  /** Runs the stages now, or joins the run. The answer is still "processing" if the isolate had no room. */
  async advance(tenant: string): Promise<Assessment | null> {
    await this.#run();
    return this.read(tenant);
  }

  async erase(tenant: string): Promise<boolean> {
    if (!this.read(tenant)) return false;
    await this.ctx.storage.deleteAll();
    return true;
  }

  override async alarm(): Promise<void> {
    await this.#run();
    const state = this.#store.state;
    if (!state) return;
    const expiry = Date.parse(state.expiresAt);
    if (expiry <= Date.now()) await this.ctx.storage.deleteAll();
    else await this.ctx.storage.setAlarm(state.progress ? Date.now() + WAIT_MS : expiry);
  }

  #run(): Promise<void> {
    this.#running ??= this.#runStages().finally(() => {
      this.#running = undefined;
    });
    return this.#running;
  }

  async #runStages(): Promise<void> {
    // The state is read again after every await: the assessment may have been erased meanwhile.
    for (let state = this.#store.state; state?.progress; state = this.#store.state) {
      if (state.progress.runsAlone >= MOST_RUNS_ALONE) await this.#end(state);
      else if (!(await this.#attempt(state, state.progress))) return;
    }
  }

  /**
   * False if the stage must wait or has thrown. A recording that kills the isolate looks just like a restart or a
   * neighbour's crash, so a stage that was cut short next runs alone, and only such runs count against it.
   */
  async #attempt(state: State, { stage, model, started, runsAlone }: Progress): Promise<boolean> {
    const seconds = state.audio.durationSeconds;
    const lease = workBudget.take(
      started ? workBudget.capacity : workBytes(seconds, state.text),
      30_000 + 300 * seconds,
    );
    if (!lease) return false;
    try {
      this.#store.state = {
        ...state,
        progress: { stage, model, started: true, runsAlone: runsAlone + Number(started) },
      };
      await this.ctx.storage.setAlarm(Date.now() + WATCHDOG_MS);
      // After a deploy, what another model made is of no use.
      const stale = model !== modelName(await loadManifest(this.env.ASSETS));
      if (!this.#store.state) return false;
      const result = await runStage(stale ? 'align' : stage, this.stages, this.#store);
      if (!this.#store.state) return false;
      this.#store.write(result.name, result.artifact);
      if (result.next)
        this.#store.state = {
          ...state,
          progress: { stage: result.next, model: result.artifact.model, started: false, runsAlone: 0 },
        };
      else await this.#end(state);
      return true;
    } catch (error) {
      console.error({ event: 'stage_failed', id: this.ctx.id.toString(), stage, error: String(error) });
      return false;
    } finally {
      workBudget.release(lease);
    }
  }

  /** Drops the audio and all that was made on the way. */
  async #end(state: State): Promise<void> {
    this.#store.remove('submission', 'alignment', 'classification');
    this.#store.state = { ...state, progress: null };
    await this.ctx.storage.setAlarm(Date.parse(state.expiresAt));
  }
}
