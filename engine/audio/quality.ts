import type { Quality } from '../../shared/assessment.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import type { Acoustics } from '../acoustic/acoustics.ts';
import { mean, quantile, round } from '../numbers.ts';
import { bandCentreHertz } from './features.ts';

const NOISE_MARGIN_FRAMES = 15;
/** The bandwidth ends at the last band within 55 dB of the strongest. */
const AUDIBLE = 10 ** -5.5;

/** Speech against the quietest tenth of the frames in and around it, of those that were heard. */
function snrDb({ power }: Acoustics, speech: readonly number[]): number {
  if (speech.length === 0) return 0;
  const around = power.subarray(Math.max(speech[0]! - NOISE_MARGIN_FRAMES, 0), speech.at(-1)! + NOISE_MARGIN_FRAMES);
  const ratio = mean(speech.map((frame) => power[frame]!)) / quantile(around.filter(Boolean), 0.1) - 1;
  return 10 * Math.log10(Math.max(ratio, 0.01));
}

export function measureQuality(acoustics: Acoustics, speech: readonly number[]): Quality {
  const floor = AUDIBLE * Math.max(...acoustics.spectrum);
  const lastBand = acoustics.spectrum.findLastIndex((power) => power > floor);
  return {
    levelDb: round(10 * Math.log10(acoustics.speechLevel), 1),
    clippedShare: round(acoustics.clippedShare, 4),
    snrDb: round(snrDb(acoustics, speech), 1),
    bandwidthHz: Math.min(round(bandCentreHertz(lastBand + 1) / 100) * 100, SAMPLE_RATE / 2),
  };
}
