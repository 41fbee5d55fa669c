// A prompt that is said several times fits as a whole much worse than it does once. So before such a recording is
// refused, it is searched again without the passes that are not judged.

import { CLASSES } from '../../shared/phones.ts';
import { SILENT } from '../acoustic/acoustics.ts';
import type { Steps } from '../steps.ts';
import { type MatchInput, matchFeatures, matchMargin } from './match.ts';
import { type SearchOptions, type SearchResult, search } from './search.ts';
import type { MatchModel } from './settings.ts';

/** A second search is a second chance for wrong speech too, so its margin counts for this much less. */
const SECOND_CHANCE_COST = 4;

interface MarginOptions extends Omit<SearchOptions, 'headStart'> {
  acoustics: MatchInput;
  match: MatchModel;
}

/** Not negative where the speech is the prompt, said once or more. */
export function* promptMargin(result: SearchResult, options: MarginOptions): Steps<number> {
  const { acoustics, prompt, costs, match } = options;
  const margin = matchMargin(matchFeatures(result, prompt, acoustics), match);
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
  const again = yield* search({ ...options, acoustics: once });
  return again ? matchMargin(matchFeatures(again, prompt, once), match) - SECOND_CHANCE_COST : margin;
}
