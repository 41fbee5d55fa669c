// An upload under a stream's idempotency key. If that stream was cut, the whole recording takes its place. This is the
// only way in which an ended assessment is ever replaced.

import type { Context } from 'hono';
import type { Alignment, Submission } from '../../engine/artifacts.ts';
import { timed } from '../../engine/verdict/phones.ts';
import type { AssessedWord, Assessment } from '../../shared/assessment.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import { bytesOf } from '../../shared/pcm.ts';
import { Problem } from '../../shared/problem.ts';
import type { Fields } from '../../shared/requests.ts';
import { sleep } from '../../shared/sleep.ts';
import type { Api } from '../api/context.ts';
import type { EndedStream } from '../chain/index.ts';
import { chainOf } from '../chain/objects.ts';
import { ABANDONED_MS, type Terms } from '../chain/state.ts';
import { engine } from '../engine.ts';
import { giveWay } from '../isolate/turns.ts';
import { sha256 } from '../sha256.ts';
import { fingerprintOf } from './idempotency.ts';

const LONGEST_POLL_MS = 1000;
/** Readers often go back a word or two. More than this is a second reading. */
const MOST_WORDS_REPEATED = 3;

/** What a stream and its upload must share, beside the samples. */
export function requestDigest(fields: Fields, { retainAudioSeconds }: Pick<Terms, 'retainAudioSeconds'>) {
  return fingerprintOf('stream', { ...fields, retainAudioSeconds });
}

export function streamUnfinished(): Problem {
  return new Problem('busy', 'The stream with this Idempotency-Key has not ended yet. Send the recording again.', 1);
}

/**
 * The stream that was made with this id and request, if any. A client may know that its socket is dead before the
 * service does, so this waits for the stream's end: until then, not all that was said on it is stored.
 */
export async function endedStream(c: Context<Api>, id: string, request: string): Promise<EndedStream | undefined> {
  const deadline = Date.now() + ABANDONED_MS;
  for (let waitMs = 20; Date.now() < deadline; waitMs = Math.min(1.5 * waitMs, LONGEST_POLL_MS)) {
    const found = await chainOf(c.env, id).streamed(request);
    if (found !== 'unfinished') return found;
    await sleep(waitMs);
  }
  throw streamUnfinished();
}

/**
 * A token can read the cut result, and then add to the recording. The search counts a later reading in place of an
 * earlier one, so that could undo a mistake, and so could enough noise to make the whole unscorable.
 */
export function takesBack({ status, words }: Assessment, whole: Alignment): boolean {
  if (status !== 'scored') return false;
  if (whole.refusal) return true;
  const counted = whole.words.filter((word) => word.kind === 'read').map(timed);
  const isSetAside = ({ span, start, end }: AssessedWord): boolean => {
    if (!span || start === null || end === null) return false;
    const middle = (start + end) / 2;
    return !counted.some((word) => word.start <= middle && middle <= word.end);
  };
  const ofPrompt = words.filter(({ span }) => span);
  const mistakes = ofPrompt.filter(
    (word, index) =>
      isSetAside(word) && (word.verdict === 'mispronounced' || ofPrompt[index - 1]?.verdict === 'omitted'),
  );
  return mistakes.length > 0 || ofPrompt.filter(isSetAside).length > MOST_WORDS_REPEATED;
}

/** Refuses a recording that may not take the cut stream's place. */
export async function requireContinuation(c: Context<Api>, cut: EndedStream, whole: Submission): Promise<void> {
  const { samples } = whole;
  const seconds = samples.length / SAMPLE_RATE;
  const start = samples.subarray(0, cut.beginning!.samples);
  if ((await sha256([bytesOf(start)])) !== cut.beginning!.sha256)
    throw new Problem(
      'idempotency_mismatch',
      'This Idempotency-Key is that of a stream, and the recording does not begin with the samples that were streamed.',
    );
  if (c.var.caller.kind === 'key') return;
  const options = { pause: () => giveWay(seconds) };
  if (takesBack(cut.assessment, await engine.align(whole, await engine.hear(samples, options), options)))
    throw new Problem(
      'idempotency_mismatch',
      "The rest of this recording would undo what was read before its stream was cut. The stream's result stands.",
    );
}
