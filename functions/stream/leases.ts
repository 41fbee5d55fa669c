// What one stream holds of its isolate. What it needs does not grow with its length. Its early work does, and is given
// up whenever memory is short: the result is then the same, and only comes later.

import { sum } from '../../engine/numbers.ts';
import { Problem } from '../../shared/problem.ts';
import { Admission, noMemory } from '../isolate/admission.ts';
import type { Owner } from '../isolate/budget.ts';
import { bodyBudget, earlyWorkBudget, workBudget } from '../isolate/memory.ts';
import { streamSlots } from '../isolate/turns.ts';

export class StreamLeases {
  readonly #slot: Admission;
  readonly #body: Admission;
  readonly #earlyWork: Admission;
  #ownBytes = 0;

  /** Refuses at once if the isolate has all the streams that it can follow. */
  constructor(owner: Owner) {
    this.#slot = new Admission(streamSlots, owner);
    this.#body = new Admission(bodyBudget, owner);
    this.#earlyWork = new Admission(earlyWorkBudget, owner);
    if (!this.#slot.tryToHold(1))
      throw new Problem('busy', 'The service is following too many streams. Upload the recording, or try again.');
  }

  /** For all but its backlog and its early work. Like a slow upload, it can be evicted if its owner holds too much. */
  holdOwn(bytes: number): void {
    this.#ownBytes = bytes;
    if (!this.tryToHoldAudio(0)) throw noMemory();
    this.#body.lease.upload = 'slow';
  }

  get wasEvicted(): boolean {
    return this.#body.lease.upload === 'evicted';
  }

  tryToHoldAudio(bytes: number): boolean {
    return this.#body.tryToHold(this.#ownBytes + bytes);
  }

  /** Early work has only what bodies and the stages are leaving free, of this share of its budget. */
  tryToHoldEarlyWork(bytes: number, share = 1): boolean {
    const leases = [bodyBudget, workBudget, earlyWorkBudget].flatMap((budget) => budget.leases());
    const others = sum(leases.map(({ size }) => size)) - this.#earlyWork.lease.size;
    if (others + bytes <= share * earlyWorkBudget.limits.capacity && this.#earlyWork.tryToHold(bytes)) return true;
    this.#earlyWork.release();
    return false;
  }

  release(): void {
    for (const admission of [this.#slot, this.#body, this.#earlyWork]) admission.release();
  }
}
