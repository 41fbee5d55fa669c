// What a caller may still use: its tenant's monthly cap, and a token's share of work that is never billed.

import { sum } from '../../engine/numbers.ts';
import type { Caller } from '../../shared/accounts.ts';
import type { Assessment } from '../../shared/assessment.ts';
import { requireUnderCap } from './monthly-cap.ts';
import type { Work } from './recent-work.ts';
import { countForToken, requireUnbilledWorkLeft } from './unbilled-work.ts';

/** Work on a prompt, and on decoding, is counted as the seconds of audio that would take as long to score. */
const CHARACTERS_A_SECOND = 200;
const READINGS_A_SECOND = 50;
const SECONDS_A_DECODING_STEP = 1;

/** One request's work, counted as it is done, so that hanging up half-way does not make it free. */
export class Allowance {
  readonly #env: Cloudflare.Env;
  readonly #caller: Caller;
  readonly #work: Work = { audioSeconds: 0, otherSeconds: 0, beganAt: Date.now(), outcome: 'unbilled' };

  constructor(env: Cloudflare.Env, caller: Caller) {
    this.#env = env;
    this.#caller = caller;
  }

  /** Refuses a token that has had its share of unbilled work. */
  requireWorkLeft(): Promise<void> {
    return requireUnbilledWorkLeft(this.#env, this.#caller, this.#work);
  }

  /** Refuses a new assessment before any work is done on it. */
  async requireAssessmentLeft(): Promise<void> {
    await this.requireWorkLeft();
    await requireUnderCap(this.#env, this.#caller);
  }

  #count(seconds: number): void {
    this.#work.otherSeconds += seconds;
    if (seconds) countForToken(this.#caller, this.#work);
  }

  /** Before the prompt is read, since that may end in a refusal. A sentence counts for nothing. */
  countText(text: string): void {
    this.#count(Math.floor(text.length / CHARACTERS_A_SECOND));
  }

  /** After it is read: a short text of numbers can have very many readings. */
  countReadings(parts: readonly { readings: unknown[] }[]): void {
    this.#count(Math.floor(sum(parts.map(({ readings }) => readings.length)) / READINGS_A_SECOND));
  }

  /** For a recording that is heard before it is accepted, since it may be refused for what is in it. */
  countRefusable(audioSeconds: number): void {
    this.#count(audioSeconds);
  }

  countDecodingStep(): void {
    this.#count(SECONDS_A_DECODING_STEP);
  }

  /** Sets the recording's seconds aside until its bill is known, or refuses it. */
  async reserve(id: string, audioSeconds: number): Promise<void> {
    const work = this.#work;
    await requireUnbilledWorkLeft(this.#env, this.#caller, work, () => {
      Object.assign(work, { id, audioSeconds, outcome: 'handing_over' } satisfies Partial<Work>);
      countForToken(this.#caller, work);
    });
    await requireUnderCap(this.#env, this.#caller, work);
  }

  /** A stream's recording grows after it is reserved. */
  extend(audioSeconds: number): void {
    this.#work.audioSeconds = audioSeconds;
  }

  /** With the assessment as it now stands, or with none if the request was refused. */
  settle(assessment?: Pick<Assessment, 'status'>): void {
    const outcomes = { processing: 'scoring', scored: 'billed', unscorable: 'unbilled', failed: 'unbilled' } as const;
    this.#work.outcome = assessment ? outcomes[assessment.status] : 'unbilled';
  }
}
