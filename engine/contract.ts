// What the engine takes and gives. An app's compiler reads these types, so they name nothing inside the engine.

import type { Assessment } from '../shared/assessment.ts';
import type { Fields } from '../shared/requests.ts';

export type { PromptFields } from '../shared/requests.ts';

/** The fields of a request that shape its judgement. */
export type JudgedFields = Omit<
  Fields,
  'subject' | 'reference' | 'metadata' | 'model' | 'retainSeconds' | 'retainAudioSeconds'
>;

export interface AssessRequest extends Fields {
  /** The bytes of a file, in any format that the service takes. */
  audio: Uint8Array;
}

/** The service's assessment, less what only a service knows. */
export type LocalAssessment = Omit<Assessment, 'id' | 'createdAt' | 'expiresAt' | 'usage'>;

/** A file of the models' folder is missing, damaged, or made for another release. */
export class ModelError extends Error {
  override name = 'ModelError';
}
