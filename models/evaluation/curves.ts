// What the report plots of the phones.

import { mean, sum } from '../../engine/numbers.ts';
import type { Pairs } from './agreement.ts';
import { calibrationBin, f1, measure, precision, recall } from './metrics.ts';

export interface Curves {
  precisionRecall: { threshold: number; precision: number; recall: number }[];
  calibration: { probability: number; observed: number; count: number }[];
  phones: { phone: string; count: number; errors: number; f1: number }[];
}

export function curvesOf({ probability, phoneVerdict }: Pairs): Curves {
  const precisionRecall = Array.from({ length: 49 }, (_, step) => {
    const threshold = (step + 1) / 50;
    const verdicts = probability.map((pair) => ({ ...pair, ours: Number(pair.ours >= threshold) }));
    return { threshold, precision: measure(precision, verdicts), recall: measure(recall, verdicts) };
  });
  const calibration = [...Map.groupBy(probability, (pair) => calibrationBin(pair.ours)).values()].map((bin) => ({
    probability: mean(bin.map((pair) => pair.ours)),
    observed: mean(bin.map((pair) => pair.truth)),
    count: bin.length,
  }));
  const phones = [...Map.groupBy(phoneVerdict, (pair) => pair.label)].map(([phone, pairs]) => ({
    phone,
    count: pairs.length,
    errors: sum(pairs.map((pair) => pair.truth)),
    f1: measure(f1, pairs),
  }));
  return {
    precisionRecall: precisionRecall.filter((point) => Number.isFinite(point.precision + point.recall)),
    calibration: calibration.sort((a, b) => a.probability - b.probability),
    phones: phones.filter(({ errors }) => errors > 0).sort((a, b) => b.f1 - a.f1),
  };
}
