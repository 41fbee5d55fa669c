// Finds an assessment's object, and a subject's.

import type { Caller, Tenant } from '../../shared/accounts.ts';
import { digest } from '../../shared/digest.ts';
import { Problem } from '../../shared/problem.ts';
import type { Remote } from '../api/context.ts';
import type { SubjectIndex } from '../subject/index.ts';
import type { AssessmentChain, Reader } from './index.ts';

export function notFound(): Problem {
  return new Problem('not_found', 'There is no such assessment. It may have expired or been deleted.');
}

export function readerOf({ tenant, grant }: Caller): Reader {
  return { tenant: tenant.id, subject: grant?.subject };
}

function inJurisdiction<T extends Rpc.DurableObjectBranded>(
  namespace: DurableObjectNamespace<T>,
  env: Cloudflare.Env,
  { jurisdiction }: Tenant,
): DurableObjectNamespace<T> {
  return jurisdiction && !env.PHONEMARK_LOCAL ? namespace.jurisdiction(jurisdiction) : namespace;
}

/**
 * A new object is made near the caller. An Idempotency-Key names one instead, so that a retry finds it. A tenant's
 * servers, each subject and each Azure token have Idempotency-Keys of their own, and cannot use up another's.
 */
export async function assessmentId(env: Cloudflare.Env, caller: Caller, idempotencyKey?: string): Promise<string> {
  const namespace = inJurisdiction(env.ASSESSMENTS, env, caller.tenant);
  if (idempotencyKey === undefined) return namespace.newUniqueId().toString();
  const scope = caller.kind === 'azure' ? { tokenId: caller.tokenId } : caller.grant?.subject;
  return namespace.idFromName(await digest(caller.tenant.id, scope, idempotencyKey)).toString();
}

export function chainOf({ ASSESSMENTS }: Cloudflare.Env, id: string): Remote<AssessmentChain> {
  try {
    return ASSESSMENTS.get(ASSESSMENTS.idFromString(id)) as unknown as Remote<AssessmentChain>;
  } catch {
    throw notFound();
  }
}

export async function subjectOf(
  env: Cloudflare.Env,
  tenant: Tenant,
  subject: string,
): Promise<DurableObjectStub<SubjectIndex>> {
  return inJurisdiction(env.SUBJECTS, env, tenant).getByName(await digest(tenant.id, subject));
}

/** By the id that an assessment has stored. */
export function subjectAt({ SUBJECTS }: Cloudflare.Env, id: string): DurableObjectStub<SubjectIndex> {
  return SUBJECTS.get(SUBJECTS.idFromString(id));
}
