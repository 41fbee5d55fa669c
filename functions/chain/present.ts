import type { Assessment, Judgement } from '../../shared/assessment.ts';
import type { Facts, State } from './state.ts';
import type { Store } from './store.ts';

export function billableSeconds({ audio }: Facts, judgement?: Judgement): number {
  return judgement?.status === 'scored' ? Math.ceil(audio.durationSeconds) : 0;
}

/** The stored assessment as the API gives it. One that has ended without a result has failed. */
export function present(
  id: string,
  { createdAt, expiresAt, facts, attempt, failure }: State,
  store: Store,
): Assessment {
  const judgement = attempt ? undefined : (store.read('result')?.artifact as Judgement | undefined);
  const { text, subject, reference, metadata, audio } = facts!;
  return {
    id,
    createdAt,
    expiresAt,
    status: judgement?.status ?? (attempt ? 'processing' : 'failed'),
    reason: judgement?.reason ?? failure,
    model: judgement?.model ?? null,
    text,
    subject,
    reference,
    metadata,
    audio: judgement ? { ...audio, quality: judgement.quality } : audio,
    usage: { billableSeconds: billableSeconds(facts!, judgement) },
    scores: judgement?.scores ?? null,
    delivery: judgement?.delivery ?? null,
    words: judgement?.words ?? [],
    practice: judgement?.practice,
  };
}
