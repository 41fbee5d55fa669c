// What is left to do once an assessment has ended: send its bill to the ledger and its tally to its subject, send its
// webhook, and delete what has expired. The object's one alarm serves whichever is due first.

import type { Accounts } from '../accounts/index.ts';
import { log } from '../log.ts';
import { subjectAt } from './objects.ts';
import { present } from './present.ts';
import { type Delivery, isListed, readableUntil, type State, tombstone } from './state.ts';
import { NO_ARTIFACTS, type Store } from './store.ts';
import { filedTallyOf } from './tally.ts';

/** Between tries. A webhook is given up after the last, about a day in all. */
const RETRY_SECONDS = [2, 10, 60, 300, 1800, 7200, 18_000, 28_800, 36_000];
/** The ledger is never given up: it stays at this index of RETRY_SECONDS. */
const LAST_LEDGER_RETRY = 3;
/** Express, among others, takes no larger body by default. */
const LARGE_WEBHOOK_BYTES = 100_000;
const FETCHABLE_MS = 86_400_000;

export type Recipient = Pick<Accounts, 'enter' | 'sendWebhook'>;

function retry({ tries }: Delivery, step = tries): Delivery | undefined {
  const seconds = RETRY_SECONDS[step];
  return seconds === undefined ? undefined : { tries: tries + 1, dueAt: Date.now() + 1000 * seconds };
}

/** When the personal data is deleted. Even with no retention, that waits for the webhook and for the caller. */
function deletionTime(state: State): number {
  return state.facts && !state.outbox.webhook ? Math.max(readableUntil(state), state.heldUntil ?? 0) : Infinity;
}

export function deletePersonalData(store: Store, state: State): void {
  store.long.remove('audio');
  store.save(tombstone(state, Date.now()), NO_ARTIFACTS);
}

export class Outbox {
  readonly #id: string;
  readonly #storage: DurableObjectStorage;
  readonly #store: Store;
  readonly #env: Cloudflare.Env;

  constructor({ id, storage }: DurableObjectState, env: Cloudflare.Env, store: Store) {
    this.#id = id.toString();
    this.#storage = storage;
    this.#env = env;
    this.#store = store;
  }

  /** Does all that is due. Then it sets the alarm for the earliest of the rest, or deletes everything if there is none. */
  async process(accounts: Recipient): Promise<void> {
    const store = this.#store;
    for (let state = store.state; state && !state.attempt; state = store.state) {
      const { outbox, audioUntil = Infinity, goneUntil = Infinity } = state;
      const ledgerAt = outbox.ledger?.dueAt ?? Infinity;
      const webhookAt = outbox.webhook?.dueAt ?? Infinity;
      const now = Date.now();
      if (deletionTime(state) <= now) {
        // A tombstone is written only if it has to stay.
        const left = tombstone(state, now);
        if (left.goneUntil! <= now && (await this.#report(accounts, left))) return store.deleteAll();
        if (store.state?.facts) deletePersonalData(store, store.state);
      } else if (audioUntil <= now) {
        store.long.remove('audio');
        store.save({ ...state, audioUntil: undefined });
      } else if (ledgerAt <= now) {
        const entered = await this.#report(accounts, state);
        if (entered && goneUntil <= now) return store.deleteAll();
        const step = Math.min(outbox.ledger!.tries, LAST_LEDGER_RETRY);
        this.#update(state, { ledger: entered ? undefined : retry(outbox.ledger!, step) });
      } else if (webhookAt <= now) {
        const sent = await this.#sendWebhook(accounts, state);
        this.#update(state, { webhook: sent ? undefined : retry(outbox.webhook!) });
      } else {
        const tombstoneEnd = outbox.ledger ? Infinity : goneUntil;
        const next = Math.min(deletionTime(state), audioUntil, ledgerAt, webhookAt, tombstoneEnd);
        return next <= now ? store.deleteAll() : this.#storage.setAlarm(next);
      }
    }
  }

  /** If the assessment was erased or replaced while a message was being sent, its new outbox is left as it is. */
  #update(before: State, outbox: State['outbox']): void {
    const state = this.#store.state;
    if (!state || !state.facts !== !before.facts || state.replacesCut !== before.replacesCut) return;
    const updated = { ...state.outbox, ...outbox };
    // A tombstone points to its subject no longer than it must.
    const subjectIndex = state.facts || updated.ledger ? state.subjectIndex : undefined;
    const isOnlyReported = 'ledger' in outbox && !outbox.ledger && subjectIndex === state.subjectIndex;
    // A report that is forgotten is only made again, the next time that the alarm rings.
    this.#store[isOnlyReported ? 'remember' : 'save']({ ...state, subjectIndex, outbox: updated });
  }

  /** To the ledger and the subject. Both are safe to repeat, so they share one message of the outbox. */
  async #report(accounts: Recipient, state: State): Promise<boolean> {
    return (await Promise.all([this.#enterInLedger(accounts, state), this.tellSubject(state)])).every(Boolean);
  }

  /** Files the tally of an assessment that has ended, or has one that is gone forgotten. */
  async tellSubject(state: State): Promise<boolean> {
    if (!state.subjectIndex) return true;
    try {
      const subject = subjectAt(this.#env, state.subjectIndex);
      if (!state.facts) await subject.forget(this.#id);
      else if (isListed(state)) await subject.file(this.#id, await filedTallyOf(present(this.#id, state, this.#store)));
      return true;
    } catch (error) {
      log('subject_failed', { assessment: this.#id, error: String(error) });
      return false;
    }
  }

  async #enterInLedger(accounts: Recipient, state: State): Promise<boolean> {
    const { tenant, tokenId, createdAt, expiresAt, billableSeconds, facts } = state;
    const labels = facts && isListed(state) ? { subject: facts.subject, reference: facts.reference } : null;
    try {
      await accounts.enter({ id: this.#id, tenant, tokenId, createdAt, expiresAt, billableSeconds, labels });
      return true;
    } catch (error) {
      log('ledger_failed', { assessment: this.#id, error: String(error) });
      return false;
    }
  }

  /**
   * A receiver that finds the body too large may answer 413, or another error, or drop the connection. Only 413 is
   * believed at the first try, so that a passing fault does not cost a receiver the words.
   */
  async #sendWebhook(accounts: Recipient, state: State): Promise<boolean> {
    try {
      const assessment = present(this.#id, state, this.#store);
      let { failure, status, bytes } = await accounts.sendWebhook(state.tenant, assessment, state.replacesCut);
      const isTooLarge = status === 413 || (bytes > LARGE_WEBHOOK_BYTES && state.outbox.webhook!.tries > 0);
      const current = this.#store.state;
      if (failure && isTooLarge && current?.facts) {
        // Stored first, because the receiver may fetch the result before it answers.
        this.#store.save({ ...current, fetchableUntil: Date.now() + FETCHABLE_MS });
        const { words, practice, ...rest } = assessment;
        ({ failure } = await accounts.sendWebhook(state.tenant, { ...rest, truncated: true }, state.replacesCut));
      }
      if (failure) throw new Error(failure);
      return true;
    } catch (error) {
      log('webhook_failed', { assessment: this.#id, error: String(error) });
      return false;
    }
  }
}
