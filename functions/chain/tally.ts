// An assessment's tally, as it is filed with its subject.

import { type Tally, tallyOf } from '../../engine/summary/tally.ts';
import type { Assessment } from '../../shared/assessment.ts';
import { promptDigest } from '../../shared/digest.ts';
import type { Period } from '../../shared/period.ts';

/** Enough to tell one subject's texts apart. */
const TEXT_KEY_DIGITS = 16;

export interface FiledTally extends Tally, Pick<Assessment, 'reference' | 'tokenId'> {
  /** Epoch milliseconds. */
  expiresAt: number;
}

/** Which of a subject's assessments a summary is of. */
export interface Selection extends Period, Pick<Assessment, 'reference' | 'tokenId'> {}

export async function filedTallyOf(assessment: Assessment): Promise<FiledTally> {
  const { text, createdAt, expiresAt, reference, tokenId } = assessment;
  const textKey = (await promptDigest(text)).slice(0, TEXT_KEY_DIGITS);
  const tally = tallyOf(assessment, { textKey, createdAt: Date.parse(createdAt) });
  return { ...tally, expiresAt: Date.parse(expiresAt), reference, tokenId };
}

/** One that has expired never is, even before its object has said so. */
export function isSelected(tally: FiledTally, { start, end, reference, tokenId }: Selection): boolean {
  return (
    (tally.expiresAt > Date.now() || tally.status === 'processing') &&
    tally.createdAt >= start &&
    tally.createdAt < end &&
    (reference === undefined || reference.normalize() === tally.reference?.normalize()) &&
    (tokenId === undefined || tokenId === tally.tokenId)
  );
}
