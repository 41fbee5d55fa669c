import type { Quality } from '../../shared/assessment.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import type { Hearing } from '../acoustic/hearing.ts';
import { mean, quantile, round } from '../numbers.ts';
import { bandCentreHertz } from './features.ts';

const NOISE_MARGIN_FRAMES = 15;
/** The bandwidth ends at the last band within 55 dB of the strongest. */
const AUDIBLE = 10 ** -5.5;

/** Speech against the quietest tenth of the frames in and around it. */
function snrDb({ power }: Hearing, speech: readonly number[]): number {
  if (speech.length === 0) return 0;
  const around = power.subarray(Math.max(speech[0]! - NOISE_MARGIN_FRAMES, 0), speech.at(-1)! + NOISE_MARGIN_FRAMES);
  const ratio = mean(speech.map((frame) => power[frame]!)) / quantile(around, 0.1) - 1;
  return 10 * Math.log10(Math.max(ratio, 0.01));
}

export function measureQuality(hearing: Hearing, speech: readonly number[]): Quality {
  const floor = AUDIBLE * Math.max(...hearing.spectrum);
  const lastBand = hearing.spectrum.findLastIndex((power) => power > floor);
  return {
    levelDb: round(10 * Math.log10(hearing.speechLevel), 1),
    clippedShare: round(hearing.clippedShare, 4),
    snrDb: round(snrDb(hearing, speech), 1),
    bandwidthHz: Math.min(round(bandCentreHertz(lastBand + 1) / 100) * 100, SAMPLE_RATE / 2),
  };
}
