// Finds an assessment's object, and a subject's.

import type { Caller, Tenant } from '../../shared/accounts.ts';
import { digest } from '../../shared/digest.ts';
import { Problem } from '../../shared/problem.ts';
import type { Remote } from '../api/context.ts';
import type { AssessmentChain, Reader } from './index.ts';
import type { SubjectIndex } from './subject.ts';

export function notFound(): Problem {
  return new Problem('not_found', 'There is no such assessment. It may have expired or been deleted.');
}

export function readerOf({ tenant, grant }: Caller): Reader {
  return { tenant: tenant.id, subject: grant?.subject };
}

function within<T extends Rpc.DurableObjectBranded>(
  namespace: DurableObjectNamespace<T>,
  env: Cloudflare.Env,
  { jurisdiction }: Tenant,
): DurableObjectNamespace<T> {
  return jurisdiction && !env.PHONEMARK_LOCAL ? namespace.jurisdiction(jurisdiction) : namespace;
}

/** A new object is made near the caller. An Idempotency-Key names one instead, apart from other tenants' and subjects'. */
export async function assessmentId(env: Cloudflare.Env, caller: Caller, idempotencyKey?: string): Promise<string> {
  const namespace = within(env.ASSESSMENTS, env, caller.tenant);
  if (idempotencyKey === undefined) return namespace.newUniqueId().toString();
  return namespace.idFromName(await digest(caller.tenant.id, caller.grant?.subject, idempotencyKey)).toString();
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
  return within(env.SUBJECTS, env, tenant).getByName(await digest(tenant.id, subject));
}
