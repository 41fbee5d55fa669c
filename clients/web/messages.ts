// What went wrong, and what the reader can do about it.

import type { Assessment } from '../../shared/assessment.ts';
import { PhonemarkError } from '../library/error.ts';

const NEW_LINK = 'Ask for a new link, or paste a new token.';
const BUSY = 'The service is busy. Wait a minute and try again.';

const REASONS: Record<string, string> = {
  no_speech: 'We heard no speech. Check that the right microphone is on, move closer, and try again.',
  too_noisy: 'There is too much noise to judge fairly. Find a quieter place, or move closer to the microphone.',
  off_prompt: 'That did not sound like this text. Read the text above from its first word, and try again.',
  no_known_words: 'None of these words is in our dictionary, so we cannot judge them. Try another text.',
};

const ERRORS: Record<string, string> = {
  NotAllowedError:
    'The microphone is blocked. Allow it for this page, beside the address bar, or choose a file instead.',
  NotFoundError: 'No microphone was found. Plug one in, or choose a file instead.',
  NotReadableError: 'The microphone is in use by another program. Close that, or choose a file instead.',
  NotSupportedError:
    'This browser cannot record on this page, which may be because it is not on https. Choose a file instead.',
  token_expired: `Your link has expired. ${NEW_LINK}`,
  unauthorized: `That token is not valid. ${NEW_LINK}`,
  attempts_used: `Your link has no attempts left. ${NEW_LINK}`,
  network: 'The service could not be reached. Check your connection and try again.',
  timeout: BUSY,
  busy: BUSY,
  rate_limited: BUSY,
};

export function whyNotScored({ reason }: Assessment): string {
  return (
    REASONS[reason ?? ''] ?? 'Something went wrong on our side, so this recording was not scored. Please try again.'
  );
}

export function explain(error: Error): string {
  return ERRORS[error instanceof PhonemarkError ? error.code : error.name] ?? error.message;
}
