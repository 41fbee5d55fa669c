// What the engine takes and gives. An app's compiler reads these types, so they name nothing inside the engine.

import type { Assessment } from '../shared/assessment.ts';
import type { Fields } from '../shared/requests.ts';
import type { Progress, StreamFields } from '../shared/stream.ts';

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

export interface StreamRequest extends StreamFields {
  onProgress?: (progress: Progress) => void;
}

export interface LocalStream {
  /** Mono samples at the stream's rate. Those that come after its end are ignored. */
  write(samples: Int16Array): void;
  end(): Promise<LocalAssessment>;
  /** What `end` gives. It also settles when `autoEnd` ends the stream, or the request is refused. */
  readonly result: Promise<LocalAssessment>;
}

/** A file of the models' folder is missing, damaged, or made for another release. */
export class ModelError extends Error {
  override name = 'ModelError';
}
