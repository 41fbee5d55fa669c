import type { Assessment } from './assessment.ts';

/** Only a recording that was scored is billed, by the started second. */
export function billableSeconds({ audio }: Pick<Assessment, 'audio'>, outcome?: Pick<Assessment, 'status'>): number {
  return outcome?.status === 'scored' ? Math.ceil(audio.durationSeconds) : 0;
}
