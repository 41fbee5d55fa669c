import { z } from 'zod';
import { SCORING_VERSION } from './artifacts.ts';
import { searchSchema } from './search/settings.ts';

const fileSchema = z.object({ name: z.string().regex(/^\w[\w.-]*$/), sha256: z.string(), bytes: z.number() });

/** models/assets/manifest.json. */
export const manifestSchema = z.object({
  format: z.literal(2),
  /** A hash of the files and thresholds. */
  id: z.string(),
  files: z.object({
    acoustic: fileSchema,
    classifier: fileSchema,
    lexicon: fileSchema,
    speller: fileSchema,
  }),
  thresholds: z.object({
    errorProbability: z.number().gt(0).lt(1),
    extraPhoneGain: z.number(),
    /** Null where wrong stress cannot be flagged with a precision of one half. */
    stressError: z.number().nullable(),
  }),
  search: searchSchema,
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ModelFile = keyof Manifest['files'];
export type Thresholds = Manifest['thresholds'];

/** Names the weights, lexicon, thresholds and scoring code. */
export function modelName(manifest: Manifest): string {
  return `en-us.${SCORING_VERSION}.${manifest.id}`;
}
