// One recording through the engine, answered as the service would answer it.

import { task } from '../../../engine/hosts/node-pool.ts';
import type { AssessRequest } from '../../../engine/index.ts';
import type { Assessment } from '../../../shared/assessment.ts';
import { billableSeconds } from '../../../shared/billing.ts';
import { randomHex } from '../../../shared/digest.ts';

/** Nothing is stored, so the assessment expires as it is made. Its usage is what a service would bill. */
export default task(import.meta.url, async (engine, request: AssessRequest): Promise<Assessment> => {
  const assessment = await engine.assess(request);
  const now = new Date().toISOString();
  const usage = { billableSeconds: billableSeconds(assessment, assessment) };
  return { id: randomHex(32), createdAt: now, expiresAt: now, ...assessment, usage };
});
