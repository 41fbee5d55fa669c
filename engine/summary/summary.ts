// Many assessments of one person -> a summary. The service and the evaluation both make theirs here.

import type { Attempts } from '../../shared/requests.ts';
import type { SubjectSummary } from '../../shared/summary.ts';
import { ScoreTotals } from './scores.ts';
import { SoundTotals } from './sounds.ts';
import type { Tally } from './tally.ts';

/** Each is above zero where `a` is to be chosen over `b`. */
const PREFERENCES: Record<Exclude<Attempts, 'all'>, (a: Tally, b: Tally) => number> = {
  first: (a, b) => b.createdAt - a.createdAt,
  last: (a, b) => a.createdAt - b.createdAt,
  best: (a, b) => (a.scores?.overall ?? 0) - (b.scores?.overall ?? 0) || b.createdAt - a.createdAt,
};

/** A scored attempt is chosen over one that is not, so a dead microphone does not cost a candidate the text. */
function* chosenOf(tallies: Iterable<Tally>, attempts: keyof typeof PREFERENCES): Iterable<Tally> {
  const isPreferred = (a: Tally, b: Tally): boolean =>
    (Number(a.scores !== null) - Number(b.scores !== null) || PREFERENCES[attempts](a, b)) > 0;
  const byText = new Map<string, Tally>();
  for (const tally of tallies) {
    const rival = byText.get(tally.textKey);
    if (tally.status === 'processing') yield tally;
    else if (!rival || isPreferred(tally, rival)) byText.set(tally.textKey, tally);
  }
  yield* byText.values();
}

/** The tallies may come in any order, and are gone through once. */
export function summarise(tallies: Iterable<Tally>, attempts: Attempts = 'all'): SubjectSummary {
  const counts = { scored: 0, unscorable: 0, failed: 0, processing: 0 };
  const models = new Set<string>();
  const scores = new ScoreTotals();
  const sounds = new SoundTotals();
  for (const tally of attempts === 'all' ? tallies : chosenOf(tallies, attempts)) {
    counts[tally.status]++;
    if (!tally.scores) continue;
    models.add(tally.model!);
    scores.add(tally.textKey, tally.scores);
    sounds.add(tally.sounds);
  }
  const { scored, unscorable, failed, processing } = counts;
  return {
    assessments: scored + unscorable + failed,
    unscorable,
    failed,
    processing,
    texts: scores.texts,
    models: [...models].sort(),
    scores: scores.estimates(),
    phones: sounds.weakestFirst(),
  };
}
