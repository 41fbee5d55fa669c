import { percent } from '../../engine/numbers.ts';
import { measureReading } from '../../engine/verdict/reading.ts';
import type { Assessment, Judgement, Reading, Scores } from '../../shared/assessment.ts';
import { billableSeconds } from '../../shared/billing.ts';
import { judgedShare, judgedText } from '../../shared/verdicts.ts';
import { type State, settingsOf } from './state.ts';
import type { Store } from './store.ts';

/** Releases before 0.4.0 did not store `judged`. */
function scoresOf(judgement?: Judgement): Scores | null {
  if (!judgement?.scores) return null;
  return { ...judgement.scores, judged: judgement.scores.judged ?? percent(judgedShare(judgement.words)) };
}

/** Nor did they store `reading`. Their verdicts were lenient, as it asks. */
function readingOf(judgement?: Judgement): Reading | null {
  return judgement?.scores ? (judgement.reading ?? measureReading(judgement.words).reading) : null;
}

/** The stored assessment as the API gives it. One that has ended without a result has failed. */
export function present(
  id: string,
  { createdAt, expiresAt, tokenId, facts, attempt, failure, billableSeconds: billed }: State,
  store: Store,
): Assessment {
  const judgement = attempt ? undefined : store.judgement();
  const { choices, timedSeconds, subject, reference, metadata, audio } = facts!;
  return {
    id,
    createdAt,
    expiresAt,
    status: judgement?.status ?? (attempt ? 'processing' : 'failed'),
    reason: judgement?.reason ?? failure,
    model: judgement?.model ?? null,
    text: judgedText(facts!, judgement?.choice),
    ...settingsOf(facts!),
    choices,
    timedSeconds,
    subject,
    reference,
    metadata,
    tokenId,
    audio: judgement ? { ...audio, quality: judgement.quality } : audio,
    usage: { billableSeconds: Math.max(billed, billableSeconds(facts!, judgement)) },
    scores: scoresOf(judgement),
    reading: readingOf(judgement),
    choice: judgement?.choice,
    delivery: judgement?.delivery ?? null,
    words: judgement?.words ?? [],
    practice: judgement?.practice,
  };
}
