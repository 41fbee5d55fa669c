import { z } from 'zod';
import { strictnessSchema } from '../shared/assessment.ts';
import { SCORING_VERSION } from './artifacts.ts';
import { choiceSettingsSchema } from './search/choice.ts';
import { searchSchema } from './search/settings.ts';
import { TIMING_MEASURES } from './verdict/timing.ts';

const fileSchema = z.object({ name: z.string().regex(/^\w[\w.-]*$/), sha256: z.string(), bytes: z.number() });

/** models/assets/manifest.json. */
export const manifestSchema = z.object({
  format: z.literal(4),
  /** A hash of the files and thresholds. */
  id: z.string(),
  files: z.object({
    acoustic: fileSchema,
    classifier: fileSchema,
    lexicon: fileSchema,
    speller: fileSchema,
  }),
  thresholds: z.object({
    /** From here, an examiner would mark the phone. */
    errorProbability: z.number().gt(0).lt(1),
    /** From here, it was plainly another phone, or missing. */
    plainlyWrong: z.number().gt(0.5).lt(1),
    /** From here, a phone was added. */
    extraPhoneGain: z.record(strictnessSchema, z.number().positive()),
    stressError: z.number().gt(0).lt(1),
  }),
  /** The weight of each measure of verdict/timing.ts in the fluency score. */
  fluency: z.record(z.enum(TIMING_MEASURES), z.number().nonnegative()),
  search: searchSchema,
  choices: choiceSettingsSchema,
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ModelFile = keyof Manifest['files'];
export type Thresholds = Manifest['thresholds'];

/** Names the weights, lexicon, thresholds and scoring code. */
export function modelName(manifest: Manifest): string {
  return `en-us.${SCORING_VERSION}.${manifest.id}`;
}
