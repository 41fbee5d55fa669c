// What went wrong, and what the reader can do about it, in words for a child or a teacher.

import type { Assessment } from '../../shared/assessment.ts';
import { MAX_AUDIO_BYTES, MAX_AUDIO_SECONDS, MAX_WORDS, MIB } from '../../shared/limits.ts';
import { type ErrorCode, PhonemarkError } from '../library/error.ts';

const OUR_FAULT = 'Something went wrong on our side. Please try again in a moment.';
const BUSY = 'We are very busy just now. Wait a minute and try again.';
const SLOW = 'That took too long. Check your internet connection and try again.';
const ASK = 'Tell the person who gave you the link.';

const REASONS: Record<string, [cause: string, advice: string]> = {
  no_speech: ['We heard no speech.', 'Check that the microphone is on, move closer, and try again.'],
  too_noisy: ['There is too much noise to judge fairly.', 'Find a quieter place, or move closer to the microphone.'],
  off_prompt: ['That did not sound like this text.', 'Read it from its first word, and try again.'],
  no_known_words: ['None of these words is in our dictionary, so we cannot judge them.', 'Try another text.'],
};

const MICROPHONE: Record<string, string> = {
  NotAllowedError: 'The microphone is blocked. Allow it for this page, beside the address bar, or choose a file.',
  NotFoundError: 'No microphone was found. Plug one in, or choose a file.',
  NotReadableError: 'Another program is using the microphone. Close that, or choose a file.',
  NotSupportedError: 'This browser cannot record on this page. Try another browser, or choose a file.',
};

export const PROBLEMS = {
  audio_empty: 'That recording has no sound in it. Record again, or choose another file.',
  audio_too_large: `That file is too big. Choose one under ${MAX_AUDIO_BYTES / MIB} MB.`,
  audio_too_long: `That recording is too long. It can last ${MAX_AUDIO_SECONDS / 60} minutes at most.`,
  audio_unreadable: 'That file is not a recording that we can open. Choose another, such as an MP3, M4A or WAV.',
  prompt_empty: 'The text has no words to read. Type some, or pick an example.',
  prompt_too_long: `The text, or a word or number in it, is too long. It can have ${MAX_WORDS} words.`,
  attempts_used: 'You have used all your tries.',
  idempotency_mismatch: 'That recording had already reached us. If you send it again, it counts as a new try.',
  forbidden: `Your link is not for this text. ${ASK}`,
  monthly_cap_reached: `This month's recordings are used up. ${ASK}`,
  model_unavailable: `Your link is out of date. ${ASK}`,
  not_configured: `This site is not set up yet. ${ASK}`,
  network: 'We cannot connect. Check your internet connection and try again.',
  timeout: SLOW,
  upload_timeout: SLOW,
  busy: BUSY,
  rate_limited: BUSY,
} satisfies Partial<Record<ErrorCode, string>>;

export function codeOf(error: unknown): ErrorCode | undefined {
  return error instanceof PhonemarkError ? error.code : undefined;
}

export function whyNotScored({ reason }: Assessment, mayTryAgain = true): string {
  return REASONS[reason ?? '']?.slice(0, mayTryAgain ? 2 : 1).join(' ') ?? OUR_FAULT;
}

export function explain(error: unknown): string {
  const { name, message } = error as Error;
  // The service's own words are for developers, but these name the words to change.
  if (codeOf(error) === 'prompt_unreadable') return message;
  return (PROBLEMS as Record<string, string>)[codeOf(error) ?? ''] ?? MICROPHONE[name] ?? OUR_FAULT;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}
