// What is left to do once an assessment has ended: the ledger, the webhook, and forgetting. One alarm serves them all.

import type { Accounts } from '../accounts/index.ts';
import { log } from '../log.ts';
import { present } from './present.ts';
import { type Duty, goneState, type State } from './state.ts';
import type { Store } from './store.ts';

/** Between tries. A webhook is given up after the last, about a day in all; the ledger never is. */
const RETRY_SECONDS = [2, 10, 60, 300, 1800, 7200, 18_000, 28_800, 36_000];
const LONGEST_LEDGER_RETRY = 3;

export type Bookkeeper = Pick<Accounts, 'enter' | 'sendWebhook'>;

function again({ tries }: Duty, step = tries): Duty | undefined {
  const seconds = RETRY_SECONDS[step];
  return seconds === undefined ? undefined : { tries: tries + 1, dueAt: Date.now() + 1000 * seconds };
}

/** A result that is to be kept for no time at all is still delivered first. */
function dropAt({ facts, expiresAt, heldUntil = 0, duties }: State): number {
  return facts && !duties.webhook ? Math.max(Date.parse(expiresAt), heldUntil) : Infinity;
}

export function drop(store: Store, state: State): void {
  store.remove('submission', 'result', 'audio');
  store.state = goneState(state, Date.now());
}

async function succeeds(event: string, id: string, work: Promise<void>): Promise<boolean> {
  return work.then(
    () => true,
    (error: unknown) => {
      log(event, { assessment: id, error: String(error) });
      return false;
    },
  );
}

/** Does all that is due, then arms the alarm for the earliest of the rest, or deletes everything if there is none. */
export async function settle(
  id: string,
  storage: DurableObjectStorage,
  store: Store,
  accounts: Bookkeeper,
): Promise<void> {
  // The state is read again after every await, and if it was erased meanwhile, its new duties stand.
  const done = (before: State, duties: State['duties']): void => {
    const state = store.state;
    if (state && !state.facts === !before.facts) store.state = { ...state, duties: { ...state.duties, ...duties } };
  };
  for (let state = store.state; state && !state.attempt; state = store.state) {
    const { tenant, createdAt, billableSeconds, facts, duties, audioUntil = Infinity, goneUntil = Infinity } = state;
    const [ledgerAt, webhookAt, now] = [
      duties.ledger?.dueAt ?? Infinity,
      duties.webhook?.dueAt ?? Infinity,
      Date.now(),
    ];
    if (dropAt(state) <= now) {
      drop(store, state);
    } else if (audioUntil <= now) {
      store.remove('audio');
      store.state = { ...state, audioUntil: undefined };
    } else if (ledgerAt <= now) {
      const kept = facts && Date.parse(state.expiresAt) > now;
      const labels = kept ? { subject: facts.subject, reference: facts.reference } : null;
      const entered = await succeeds(
        'ledger_failed',
        id,
        accounts.enter({ id, tenant, createdAt, billableSeconds, labels }),
      );
      if (entered && goneUntil <= now) return storage.deleteAll();
      done(state, {
        ledger: entered ? undefined : again(duties.ledger!, Math.min(duties.ledger!.tries, LONGEST_LEDGER_RETRY)),
      });
    } else if (webhookAt <= now) {
      const sent = await succeeds('webhook_failed', id, accounts.sendWebhook(tenant, present(id, state, store)));
      done(state, { webhook: sent ? undefined : again(duties.webhook!) });
    } else {
      const next = Math.min(dropAt(state), audioUntil, ledgerAt, webhookAt, duties.ledger ? Infinity : goneUntil);
      return next <= now ? storage.deleteAll() : storage.setAlarm(next);
    }
  }
}
