// A forced alignment, in which no word is skipped or swapped and no phone can fit very badly. The search takes much of a
// weak reading for other talk. This alignment cannot, so it still shows whether the reading follows the prompt.

import { CLASSES, classOf, SILENCE } from '../../shared/phones.ts';
import { speechFrames } from '../acoustic/acoustics.ts';
import type { PromptPart } from '../artifacts.ts';
import type { Graph } from '../kernels/kernels.ts';
import { sum } from '../numbers.ts';
import { phonesIn } from '../prompt/accents.ts';
import type { Steps } from '../steps.ts';
import type { Emissions } from './emissions.ts';
import { GraphBuilder } from './graph-builder.ts';
import type { SearchOptions } from './search.ts';
import type { Costs } from './settings.ts';
import { PHONE_FRAMES } from './word-graph.ts';

/** The beam is wide enough to leave this many phones unsaid. */
const BEAM_PHONES = 40;
/** Other speech costs this much more than in the search, so that the prompt's phones take what they can. */
const OTHER_SPEECH_WEIGHT = 1.5;
/** Added to the frames of speech, so that a few of them cannot make a great gain for each. */
const EXTRA_FRAMES = 20;

export interface ForcedFeatures {
  /** By how much the prompt beats other speech, for each frame. */
  forcedGain: number;
  /** By how much it beats its own phones in reverse, which an unclear voice or a noise fits just as well. */
  overReversed: number;
}

/** Less would say no more. The higher these are, the more recordings are accepted without a forced alignment. */
export const WORST_FORCED: ForcedFeatures = { forcedGain: 0, overReversed: -0.3 };
export const BEST_FORCED: ForcedFeatures = { forcedGain: 1, overReversed: 1 };

/** The phones of each word that must be read, as the lexicon first has them. */
function wordsOf(prompt: readonly PromptPart[]): number[][] {
  return prompt
    .filter(({ optional }) => !optional)
    .flatMap(({ readings }) => readings[0]!)
    .map(({ pronunciations }) => phonesIn(pronunciations[0]!).map(classOf));
}

/** [frames][CLASSES]. The column of silence, which lies between the words, takes other speech too. */
function forgiving({ scores, width }: Emissions, costs: Costs): Float32Array {
  const floored = new Float32Array((scores.length / width) * CLASSES);
  for (let row = 0, out = 0; row < scores.length; row += width, out += CLASSES) {
    for (let id = 0; id < SILENCE; id++) floored[out + id] = Math.max(scores[row + id]!, -costs.sameKindFrame);
    floored[out + SILENCE] = Math.max(scores[row + SILENCE]!, -OTHER_SPEECH_WEIGHT * costs.otherSpeechFrame);
  }
  return floored;
}

/** Any phone may go unsaid, and the reader may stop, at the search's costs. */
function forcedGraph(words: readonly number[][], { unsaid, stop }: Costs): Graph {
  const graph = new GraphBuilder();
  let left = sum(words.map((phones) => phones.length));
  let at = graph.junction();
  const mayPass = ({ first, last }: { first: number; last: number }, cost: number): void => {
    const next = graph.junction();
    graph.arc(at, first);
    graph.arc(last, next);
    graph.arc(at, next, cost);
    graph.final(last, Math.min(left * unsaid, stop));
    at = next;
  };
  mayPass(graph.chain(SILENCE, 1), 0);
  for (const phones of words) {
    for (const id of phones) {
      left--;
      mayPass(graph.chain(id, PHONE_FRAMES), unsaid);
    }
    mayPass(graph.chain(SILENCE, 1), 0);
  }
  return graph.build();
}

export function* forcedFeatures(
  emissions: Emissions,
  { acoustics, prompt, costs, kernels }: SearchOptions,
): Steps<ForcedFeatures> {
  const scores = forgiving(emissions, costs);
  const words = wordsOf(prompt);
  const align = (order: number[][]) =>
    kernels.viterbi(scores, CLASSES, forcedGraph(order, costs), BEAM_PHONES * costs.unsaid);
  const forwards = yield* align(words);
  const reversed = yield* align(words.map((phones) => phones.toReversed()).reverse());
  if (!forwards || !reversed) return WORST_FORCED;
  let asOtherSpeech = 0;
  for (let at = SILENCE; at < scores.length; at += CLASSES) asOtherSpeech += scores[at]!;
  const frames = speechFrames(acoustics).length + EXTRA_FRAMES;
  const gain = (forwards.score - asOtherSpeech) / frames;
  // What chance alone gives grows with the root of the length.
  const lead = (forwards.score - reversed.score) / Math.sqrt(frames);
  return {
    forcedGain: Math.max(Math.tanh(gain / 2), WORST_FORCED.forcedGain),
    overReversed: Math.max(Math.tanh(lead / 20), WORST_FORCED.overReversed),
  };
}
