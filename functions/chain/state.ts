// What an assessment's object knows of it, beside its artifacts. Numbers that are times are epoch milliseconds.

import type { Assessment } from '../../shared/assessment.ts';

export const FORMAT = 2;

export type Stage = 'align' | 'classify' | 'aggregate';

type Settings = Pick<Assessment, 'accent' | 'strictness'>;

/** Releases before 0.4.0 stored neither, and judged as these do. */
export function settingsOf({ accent = 'any', strictness = 'lenient' }: Facts): Settings {
  return { accent, strictness };
}

/** All that is personal, beside the audio and the result. */
export interface Facts
  extends Pick<Assessment, 'text' | 'audio' | 'subject' | 'reference' | 'metadata'>,
    Partial<Settings> {
  /** With an Idempotency-Key: a digest of the request. */
  fingerprint?: string;
}

export interface Attempt {
  /** Set before the stages run, so finding it set means that a run was cut short. */
  started: boolean;
  /** Runs that had the isolate to themselves, and the stage at which they began. */
  runsAlone: number;
  stage: Stage;
}

export interface Duty {
  tries: number;
  dueAt: number;
}

export interface State extends Pick<Assessment, 'createdAt' | 'expiresAt'> {
  format: typeof FORMAT;
  tenant: string;
  /** Null once it is erased or has expired. */
  facts: Facts | null;
  /** Null once it has ended. */
  attempt: Attempt | null;
  pinnedModel?: string;
  failure?: 'model_unavailable';
  billableSeconds: number;
  /** A caller is waiting, and may collect the result until then, however soon it expires. */
  heldUntil?: number;
  /** The recording as it was sent is kept until then. */
  audioUntil?: number;
  /** Once it is gone, the object remembers that until then, and takes no new assessment. */
  goneUntil?: number;
  duties: { ledger?: Duty; webhook?: Duty };
}

/** What upload decides for a new assessment. */
export interface Terms extends Pick<State, 'tenant' | 'pinnedModel'> {
  facts: Facts;
  retainSeconds: number;
  retainAudioSeconds: number;
  awaited: boolean;
  webhook: boolean;
}

/** A token reads only its own subject's assessments. */
export interface Reader {
  tenant: string;
  subject?: string;
}

/** Longer than any hand-over takes. */
export const HAND_OVER_MS = 600_000;
const IDEMPOTENCY_MS = 30 * 86_400_000;
const COLLECTION_MS = 60_000;

export function newState(terms: Terms, now: number): State {
  const { tenant, facts, pinnedModel, retainSeconds, retainAudioSeconds } = terms;
  return {
    format: FORMAT,
    tenant,
    createdAt: new Date(now).toISOString(),
    expiresAt: new Date(now + 1000 * retainSeconds).toISOString(),
    facts,
    attempt: { started: false, runsAlone: 0, stage: 'align' },
    pinnedModel,
    billableSeconds: 0,
    heldUntil: terms.awaited ? now : undefined,
    audioUntil: retainAudioSeconds ? now + 1000 * retainAudioSeconds : undefined,
    duties: terms.webhook ? { webhook: { tries: 0, dueAt: now } } : {},
  };
}

/** If scoring took over half of the time for which it is kept, that time begins again, so that it can still be read. */
export function endedState(state: State, billableSeconds: number, now: number): State {
  const [created, expiry] = [Date.parse(state.createdAt), Date.parse(state.expiresAt)];
  return {
    ...state,
    expiresAt: new Date(2 * now > created + expiry ? now + expiry - created : expiry).toISOString(),
    attempt: null,
    billableSeconds,
    heldUntil: state.heldUntil && now + COLLECTION_MS,
    duties: { ...state.duties, ledger: { tries: 0, dueAt: now } },
  };
}

/** The bill stays until the ledger has it, and an Idempotency-Key until its retries have surely stopped. */
export function goneState({ format, tenant, createdAt, expiresAt, billableSeconds, facts }: State, now: number): State {
  const goneUntil = facts?.fingerprint ? now + IDEMPOTENCY_MS : now;
  const duties = { ledger: { tries: 0, dueAt: now } };
  return { format, tenant, createdAt, expiresAt, billableSeconds, facts: null, attempt: null, goneUntil, duties };
}

/** For an assessment that was erased on its way here, so that it is turned away when it comes. */
export function barredState(tenant: string, now: number): State {
  const time = new Date(now).toISOString();
  const nothing = { facts: null, attempt: null, billableSeconds: 0, duties: {} };
  return { format: FORMAT, tenant, createdAt: time, expiresAt: time, goneUntil: now + HAND_OVER_MS, ...nothing };
}

export function isExpired(state: State): boolean {
  return !state.attempt && Date.parse(state.expiresAt) <= Date.now();
}

export function mayRead(state: State | undefined, { tenant, subject }: Reader): state is State & { facts: Facts } {
  if (state?.tenant !== tenant || !state.facts) return false;
  return subject === undefined || subject.normalize() === state.facts.subject?.normalize();
}
