// When a reading is over. Silence alone never ends one, however long: the reader may be thinking.

import { FRAME_SECONDS } from '../artifacts.ts';
import { type Follower, isClear, type ReadPart } from './follower.ts';
import type { Preview } from './preview.ts';

/** Of quiet after the last word, in which the reader can still mend it. */
const CLEAR_END_SECONDS = 0.8;
/** The same where other voices go on, and no word of the prompt follows. */
const NOISY_END_SECONDS = 4;
/** The same where what was taken for the last word may be only a first try at it. */
const UNCLEAR_END_SECONDS = 10;
/** After a timed reading's time is up, for the word that was under way. */
const OVERTIME_SECONDS = 3;
/** A reader who stops this long before the last word may be stuck on it, and an "um" can pass for a short word. */
const HESITATION_SECONDS = 0.25;
/**
 * The share of the last word's phones that must be heard: where it runs on from the word before; after a hesitation;
 * and for a word alone, which is there to be practised.
 */
const LEAST_HEARD = { runningOn: 0.5, afterHesitation: 0.7, alone: 0.6 };

type Place = 'within' | 'unclear end' | 'clear end';

/** Whether the prompt's last two words also stand among those that seem skipped, where the reader may really be. */
function mayBeRefrain(prompt: Follower['prompt'], read: readonly ReadPart[]): boolean {
  const parts = new Set(read.map(({ part }) => part));
  const pairAt = (part: number): string => `${prompt[part - 1]?.text} ${prompt[part]!.text}`.toLowerCase();
  const ending = pairAt(read.at(-1)!.part);
  return prompt.some((_, part) => !parts.has(part) && pairAt(part) === ending);
}

export function placeOf({ prompt, read }: Follower): Place {
  const required = prompt.flatMap(({ optional }, part) => (optional ? [] : [part]));
  const recent = read.filter(({ part }) => !prompt[part]!.optional);
  const last = recent.at(-1);
  const before = recent.at(-2);
  if (!last || last.part !== required.at(-1)) return 'within';
  // A misread word in the middle can sound like the last one.
  if (required.length > 1 && (!before || before.part < (required.at(-3) ?? 0))) return 'within';
  const hesitated = !before || (last.startFrame - before.endFrame) * FRAME_SECONDS >= HESITATION_SECONDS;
  const least = before ? LEAST_HEARD[hesitated ? 'afterHesitation' : 'runningOn'] : LEAST_HEARD.alone;
  if (last.isWhole && last.heard >= least && !mayBeRefrain(prompt, recent)) return 'clear end';
  return isClear(last) || !hesitated ? 'unclear end' : 'within';
}

/** `followers` has one for the prompt, or one for each choice. */
export function isOver(followers: readonly Follower[], { frames, speechEnd }: Preview, timedSeconds?: number): boolean {
  const secondsSince = (frame: number): number => (frames - frame) * FRAME_SECONDS;
  return followers.some((follower) => {
    const { read } = follower;
    const first = read.toSorted((a, b) => a.part - b.part)[0];
    if (first && timedSeconds && secondsSince(first.startFrame) >= timedSeconds + OVERTIME_SECONDS) return true;
    const place = placeOf(follower);
    if (place === 'within') return false;
    // One choice may be the beginning of another.
    const mayGoOn = followers.some(
      (other) => placeOf(other) === 'within' && other.read.filter(isClear).length >= read.length,
    );
    if (place === 'unclear end' || mayGoOn) return secondsSince(speechEnd) >= UNCLEAR_END_SECONDS;
    return secondsSince(speechEnd) >= CLEAR_END_SECONDS || secondsSince(read.at(-1)!.endFrame) >= NOISY_END_SECONDS;
  });
}
