import type { Assessment, Judgement } from '../../shared/assessment.ts';
import type { State } from './store.ts';

/** The stored assessment as the API gives it. */
export function present(
  id: string,
  { createdAt, expiresAt, text, audio, progress }: State,
  judgement?: Judgement,
): Assessment {
  return {
    id,
    createdAt,
    expiresAt,
    status: judgement?.status ?? (progress ? 'processing' : 'failed'),
    ...(judgement?.reason && { reason: judgement.reason }),
    model: judgement?.model ?? null,
    text,
    audio: judgement ? { ...audio, quality: judgement.quality } : audio,
    usage: { billableSeconds: judgement?.status === 'scored' ? Math.ceil(audio.durationSeconds) : 0 },
    scores: judgement?.scores ?? null,
    delivery: judgement?.delivery ?? null,
    words: judgement?.words ?? [],
  };
}
