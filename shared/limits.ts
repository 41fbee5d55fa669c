export const MIB = 1024 * 1024;
export const SAMPLE_RATE = 16_000;

export const MAX_AUDIO_BYTES = 30 * MIB;
export const MAX_AUDIO_SECONDS = 300;
/** The decoder's buffers are built for as many (decoder.c). */
export const MAX_CHANNELS = 8;
export const MIN_SAMPLE_RATE = 4000;
export const MAX_SAMPLE_RATE = 192_000;
/** Over all channels, before resampling. It bounds the decoding: five minutes of 192 kHz stereo, or of 8 channels at 48 kHz. */
export const MAX_AUDIO_SAMPLES = MAX_AUDIO_SECONDS * MAX_SAMPLE_RATE * 2;
/** Files joined into one upload. Slices of WAV in one format are decoded as one part. */
export const MAX_AUDIO_PIECES = 20_000;
export const MAX_AUDIO_PARTS = 1000;
export const MAX_WORDS = 1000;
export const MAX_TEXT_CHARACTERS = 20_000;
export const MAX_CHOICES = 20;
export const MAX_TOKEN_TEXTS = 100;
export const MAX_WORD_LETTERS = 45;
export const MAX_NUMBER_DIGITS = 30;
/** Over every reading and pronunciation of a prompt. It bounds the alignment graph. */
export const MAX_PROMPT_PHONES = 30_000;
export const MAX_FIELD_BYTES = 256 * 1024;
/** Of an Idempotency-Key. */
export const MAX_KEY_CHARACTERS = 255;
/** Begins an Idempotency-Key that the library makes up and shows to no one. It need not be remembered for long. */
export const ONE_CALL_KEY_PREFIX = 'phonemark-call-';
/** Of a list. */
export const MAX_PAGE_ROWS = 100;
export const MAX_METADATA_BYTES = 4096;
export const MAX_METADATA_DEPTH = 16;
/** Five minutes of 16 kHz WAV in base64. Parsing it takes some times that much memory. */
export const MAX_JSON_BYTES = 13 * MIB;

export const RETAIN_SECONDS = 30 * 24 * 3600;
export const MAX_RETAIN_SECONDS = 3650 * 24 * 3600;
