// What an assessment's object knows of it, beside its artifacts. Numbers that are times are epoch milliseconds.

import type { Assessment } from '../../shared/assessment.ts';

export const FORMAT = 4;

export type Stage = 'align' | 'classify' | 'aggregate';

type Settings = Pick<Assessment, 'accent' | 'strictness'>;

/** Releases before 0.4.0 stored neither, and judged as these do. */
export function settingsOf({ accent = 'any', strictness = 'lenient' }: Facts): Settings {
  return { accent, strictness };
}

/** What the request said. With the audio and the result, this is all the personal data, and erasure removes it. */
export interface Facts
  extends Pick<Assessment, 'text' | 'choices' | 'timedSeconds' | 'audio' | 'subject' | 'reference' | 'metadata'>,
    Partial<Settings> {
  /** With an Idempotency-Key: a digest of the request. */
  fingerprint?: string;
  /** The library made that key up for one call, and no later call can have it. */
  isKeyOfOneCall?: boolean;
}

/** The progress of scoring. */
export interface Attempt {
  /** Set before the stages run, so finding it set means that a run was cut short. */
  started: boolean;
  /** How many runs have had the isolate to themselves, and the stage at which they began. */
  runsAlone: number;
  stage: Stage;
  /** What a run leases. */
  memoryBytes: number;
  /** Whether the request is waiting for the result. */
  awaited: boolean;
}

/** Of an assessment that came as a stream. */
export interface Streamed {
  sampleRate: number;
  /** A digest of its fields. */
  request: string;
  /** What is stored of its audio. */
  rows: number;
  bytes: number;
  /** Set while audio is still coming. If none has by then, its Worker has died, and it is scored as cut. */
  openUntil?: number;
  isCut?: boolean;
  /** Once a cut one has been scored: what an upload must begin with to replace it, at 16 kHz. */
  beginning?: { samples: number; sha256: string };
}

/** A message in the outbox: how often it has been tried, and when it is next due. */
export interface Delivery {
  tries: number;
  dueAt: number;
}

export interface State extends Pick<Assessment, 'createdAt' | 'expiresAt' | 'tokenId'> {
  format: typeof FORMAT;
  tenant: string;
  /** Null once it is erased or has expired. What is left is a tombstone. */
  facts: Facts | null;
  /** The id of its subject's object, which is sent its tally, and told when it is gone. Releases before 0.5.0 stored none. */
  subjectIndex?: string;
  /** Null once it has ended. */
  attempt: Attempt | null;
  stream?: Streamed;
  /** It took the place of a cut stream's result, which may have been billed and sent already. */
  replacesCut?: boolean;
  pinnedModel?: string;
  failure?: 'model_unavailable';
  billableSeconds: number;
  /** However soon the result expires, the request that made it, or a retry of that, can collect it until then. */
  heldUntil?: number;
  /** Its webhook went without the words, so it can be fetched by its id until then, however soon it expires. */
  fetchableUntil?: number;
  /** The recording as it was sent is kept until then. */
  audioUntil?: number;
  /** The tombstone stays until then, and the object takes no new assessment meanwhile. */
  goneUntil?: number;
  /** What is still to be sent. It is stored with the result, so a crash loses neither the bill nor the webhook. */
  outbox: { ledger?: Delivery; webhook?: Delivery };
}

/** What upload decides for a new assessment. */
export interface Terms
  extends Pick<State, 'tenant' | 'tokenId' | 'subjectIndex' | 'pinnedModel' | 'replacesCut'>,
    Pick<Attempt, 'memoryBytes' | 'awaited'> {
  facts: Facts;
  stream?: Pick<Streamed, 'sampleRate' | 'request'>;
  retainSeconds: number;
  retainAudioSeconds: number;
  webhook: boolean;
}

/** A token reads only its own subject's assessments. */
export interface Reader {
  tenant: string;
  subject?: string;
}

/** From an assessment's entry with its subject until its object has stored it. */
export const LONGEST_HAND_OVER_MS = 600_000;
/** For this long after an upload, its isolate may ask whether the assessment was billed. */
export const RECENT_MS = 15 * 60_000;
/** A stream's Worker writes to its object every ten seconds. */
export const ABANDONED_MS = 30_000;
const IDEMPOTENCY_MS = 30 * 86_400_000;
/** However many retries the library is given, one call is over by then. */
const LONGEST_CALL_MS = 86_400_000;
const HELD_FOR_REQUEST_MS = 60_000;
/** An answer can be lost unnoticed, and the library's retries may then take four timeouts of two minutes. */
const HELD_FOR_RETRIES_MS = 600_000;

export function newState(terms: Terms, now: number): State {
  const { tenant, tokenId, facts, pinnedModel, retainSeconds, retainAudioSeconds, memoryBytes, awaited } = terms;
  return {
    format: FORMAT,
    tenant,
    tokenId,
    subjectIndex: terms.subjectIndex,
    createdAt: new Date(now).toISOString(),
    expiresAt: new Date(now + 1000 * retainSeconds).toISOString(),
    facts,
    attempt: { started: false, runsAlone: 0, stage: 'align', memoryBytes, awaited },
    ...(terms.stream && { stream: { ...terms.stream, rows: 1, bytes: 0, openUntil: now + ABANDONED_MS } }),
    pinnedModel,
    billableSeconds: 0,
    audioUntil: retainAudioSeconds ? now + 1000 * retainAudioSeconds : undefined,
    outbox: terms.webhook ? { webhook: { tries: 0, dueAt: now } } : {},
  };
}

/** It stays the cut stream's assessment: of the same time and token, and billed for no less. */
export function replacingState(terms: Terms, { createdAt, tokenId, billableSeconds }: State): State {
  return { ...newState(terms, Date.parse(createdAt)), tokenId, billableSeconds, replacesCut: true };
}

export function isStreaming(state?: State): state is State & { facts: Facts; attempt: Attempt; stream: Streamed } {
  return state?.stream?.openUntil !== undefined;
}

/** A run is noted before its stages are called. */
export function startedState(state: State, progress?: Pick<Attempt, 'runsAlone' | 'stage'>): State {
  return { ...state, attempt: { ...state.attempt!, ...progress, started: true } };
}

/** If scoring took over half of the retention, the retention begins again, so that the result can still be read. */
export function endedState(state: State, billableSeconds: number, now: number): State {
  const created = Date.parse(state.createdAt);
  const retainMs = Date.parse(state.expiresAt) - created;
  const keptFrom = now - created > retainMs / 2 ? now : created;
  const heldMs = state.facts?.fingerprint ? HELD_FOR_RETRIES_MS : state.attempt?.awaited && HELD_FOR_REQUEST_MS;
  return {
    ...state,
    expiresAt: new Date(keptFrom + retainMs).toISOString(),
    attempt: null,
    billableSeconds: Math.max(billableSeconds, state.billableSeconds),
    heldUntil: heldMs ? now + heldMs : undefined,
    outbox: { ...state.outbox, ledger: { tries: 0, dueAt: now } },
  };
}

function keyRememberedUntil({ facts, createdAt }: State, now: number): number {
  if (!facts?.fingerprint) return now;
  return facts.isKeyOfOneCall ? Date.parse(createdAt) + LONGEST_CALL_MS : now + IDEMPOTENCY_MS;
}

/**
 * What is left after erasure or expiry. It stays until the ledger and the subject know, while an Idempotency-Key
 * may be retried, and while a token's unbilled work may be asked after.
 */
export function tombstone(state: State, now: number): State {
  const { format, tenant, tokenId, subjectIndex, createdAt, expiresAt, billableSeconds, replacesCut } = state;
  const goneUntil = Math.max(
    keyRememberedUntil(state, now),
    tokenId && !billableSeconds ? Date.parse(createdAt) + RECENT_MS : now,
  );
  const outbox = { ledger: { tries: 0, dueAt: now } };
  const kept = {
    format,
    tenant,
    tokenId,
    subjectIndex,
    createdAt,
    expiresAt,
    billableSeconds,
    ...(replacesCut && { replacesCut }),
  };
  return { ...kept, facts: null, attempt: null, goneUntil, outbox };
}

/** For an assessment that was erased on its way to its object, so that it is refused when it arrives. */
export function earlyTombstone(tenant: string, now: number): State {
  const time = new Date(now).toISOString();
  const empty = { facts: null, attempt: null, billableSeconds: 0, outbox: {} };
  return { format: FORMAT, tenant, createdAt: time, expiresAt: time, goneUntil: now + LONGEST_HAND_OVER_MS, ...empty };
}

/** Until then it can be read by its id. */
export function readableUntil({ attempt, expiresAt, fetchableUntil = 0 }: State): number {
  return attempt ? Infinity : Math.max(Date.parse(expiresAt), fetchableUntil);
}

export function isExpired(state: State): boolean {
  return readableUntil(state) <= Date.now();
}

/** Whether lists and summaries have it. They do not while it is only kept for someone to collect. */
export function isListed({ facts, expiresAt }: State): boolean {
  return facts !== null && Date.parse(expiresAt) > Date.now();
}

export function mayRead(state: State | undefined, { tenant, subject }: Reader): state is State & { facts: Facts } {
  if (state?.tenant !== tenant || !state.facts) return false;
  return subject === undefined || subject.normalize() === state.facts.subject?.normalize();
}
