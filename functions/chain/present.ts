import { percent } from '../../engine/numbers.ts';
import type { Assessment, Judgement, Scores } from '../../shared/assessment.ts';
import { billableSeconds } from '../../shared/billing.ts';
import { judgedShare } from '../../shared/verdicts.ts';
import { type State, settingsOf } from './state.ts';
import type { Store } from './store.ts';

/** Releases before 0.4.0 did not store `judged`. */
function scoresOf(judgement?: Judgement): Scores | null {
  if (!judgement?.scores) return null;
  return { ...judgement.scores, judged: judgement.scores.judged ?? percent(judgedShare(judgement.words)) };
}

/** The stored assessment as the API gives it. One that has ended without a result has failed. */
export function present(
  id: string,
  { createdAt, expiresAt, tokenId, facts, attempt, failure }: State,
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
    ...settingsOf(facts!),
    subject,
    reference,
    metadata,
    tokenId,
    audio: judgement ? { ...audio, quality: judgement.quality } : audio,
    usage: { billableSeconds: billableSeconds(facts!, judgement) },
    scores: scoresOf(judgement),
    delivery: judgement?.delivery ?? null,
    words: judgement?.words ?? [],
    practice: judgement?.practice,
  };
}
