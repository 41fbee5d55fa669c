// What the text, the table and the class report all say of a reading.

import type { Assessment } from '../../../shared/assessment.ts';

/** A recording is often stopped with the clock, and begun a moment before it. */
const SLACK_SECONDS = 2;

/** The words that count as errors, as the prompt has them. */
export function wrongWords({ words }: Assessment): string[] {
  const wrong = words.filter(({ miscue }) => miscue && miscue !== 'selfCorrected');
  return [...new Map(wrong.map(({ span, text }) => [span![0], text])).values()];
}

/** A warning, where the recording ends while the clock was still running. The rate is then too low, or the pupil gave up. */
export function endedEarly({ reading, timedSeconds, words, audio }: Assessment): string | undefined {
  if (!reading || reading.seconds !== timedSeconds) return undefined;
  const started = words.find(({ spoken, start }) => spoken && start !== null)!.start!;
  const missing = started + timedSeconds - audio.durationSeconds;
  return missing > SLACK_SECONDS ? `The recording ends ${Math.round(missing)} s before the clock does.` : undefined;
}
