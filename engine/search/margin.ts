// Asks the match model whether the speech is the prompt, and looks more closely only where that could change the answer.

import { CLASSES } from '../../shared/phones.ts';
import { SILENT } from '../acoustic/acoustics.ts';
import type { Steps } from '../steps.ts';
import { BEST_FORCED, forcedFeatures, WORST_FORCED } from './forced.ts';
import { type MatchInput, matchMargin, searchFeatures } from './match.ts';
import { type SearchOptions, type SearchResult, search } from './search.ts';
import type { MatchModel } from './settings.ts';

/** A second search is a second chance for wrong speech too, so its margin counts for this much less. */
const SECOND_CHANCE_COST = 4;

interface MarginOptions extends Omit<SearchOptions, 'headStart'> {
  acoustics: MatchInput;
  match: MatchModel;
}

/** The margin rises with the forced alignment's features, so most recordings are settled without making one. */
function* marginOf(result: SearchResult, options: MarginOptions, enough: number): Steps<number> {
  const { acoustics, prompt, match } = options;
  const features = searchFeatures(result, prompt, acoustics);
  if (!features) return -Infinity;
  const least = matchMargin({ ...features, ...WORST_FORCED }, match);
  if (least >= enough || matchMargin({ ...features, ...BEST_FORCED }, match) < 0) return least;
  return matchMargin({ ...features, ...(yield* forcedFeatures(result.emissions, options)) }, match);
}

/**
 * Not negative where the speech is the prompt, said once or more. It is exact from 0 up to `enough`.
 *
 * A prompt that is said several times fits as a whole much worse than it does once. So before such a recording is
 * refused, it is searched again without the passes that are not judged.
 */
export function* promptMargin(result: SearchResult, options: MarginOptions, enough = 0): Steps<number> {
  const { acoustics, prompt, costs } = options;
  const margin = yield* marginOf(result, options, enough);
  if (margin >= 0) return margin;
  // At the usual cost of going back, another take of one short word would pass for other speech.
  const cheaply = { ...costs, backFromEnd: costs.otherSpeech };
  const passes = prompt.length === 1 ? yield* search({ ...options, costs: cheaply }) : result;
  const repeats = passes?.findings.filter((one) => one.kind === 'inserted').filter((one) => one.repeat);
  if (!repeats?.length) return margin;

  const once = { ...acoustics, posteriors: acoustics.posteriors.slice(), pitchHertz: acoustics.pitchHertz.slice() };
  for (const { startFrame, endFrame } of repeats) {
    once.pitchHertz.fill(0, startFrame, endFrame);
    for (let frame = startFrame; frame < endFrame; frame++) once.posteriors.set(SILENT, frame * CLASSES);
  }
  const withoutRepeats = { ...options, acoustics: once };
  const again = yield* search(withoutRepeats);
  return again ? (yield* marginOf(again, withoutRepeats, enough + SECOND_CHANCE_COST)) - SECOND_CHANCE_COST : margin;
}
