import { z } from 'zod';
import { MAX_WORDS } from './limits.ts';

/** A caller's own pronunciations, which replace the lexicon's. */
export const pronunciationsSchema = z
  .array(
    z.strictObject({
      word: z.string().min(1).max(200),
      occurrence: z.int().min(1).optional(),
      accept: z.array(z.string()).min(1).max(16),
      optional: z.boolean().optional().describe('With `true`, the prompt need not have the word.'),
    }),
  )
  .max(2 * MAX_WORDS);

export type Pronunciations = z.infer<typeof pronunciationsSchema>;
