// What an upload asks of its subject's object.

import type { Context } from 'hono';
import { promptDigest } from '../../shared/digest.ts';
import { Problem } from '../../shared/problem.ts';
import type { Fields } from '../../shared/requests.ts';
import type { Api } from '../api/context.ts';
import { subjectOf } from '../chain/objects.ts';
import type { Granted, Use } from '../subject/index.ts';
import { otherPrompt } from './terms.ts';

function refusal(cause: Extract<Granted, string>): Problem {
  if (cause === 'other_prompt') return otherPrompt();
  return cause === 'erased'
    ? new Problem('gone', 'This subject was erased during the upload, so nothing was stored.')
    : new Problem('attempts_used', 'This token has no attempts left for this prompt.');
}

async function useOf(id: string, { text }: Fields): Promise<Use> {
  return { id, prompt: text && (await promptDigest(text)) };
}

/** The part of a token's grant that its subject's object keeps. A key, and a token with no such part, wait for nothing. */
export async function readKeptGrant(c: Context<Api>, id: string, fields: Fields): Promise<Granted> {
  const { tenant, grant } = c.var.caller;
  if (!grant?.isPartlyKept && !grant?.prompt && !grant?.maxAssessments) return {};
  return (await subjectOf(c.env, tenant, grant.subject)).readGrant(grant, await useOf(id, fields));
}

/** A token's prompt is judged as its maker wrote it. The app's copy may differ in white space, which can join words. */
export function withKeptGrant(fields: Fields, kept: Granted): Fields {
  if (typeof kept === 'string') throw refusal(kept);
  const { text = fields.text, choices = fields.choices, pronunciations = fields.pronunciations } = kept;
  return { ...fields, text, choices, pronunciations };
}

/**
 * The subject's object has the last word on erasure and on a token's attempts, since uploads may race.
 * It gives that object's id, or nothing for an assessment with no subject.
 */
export async function enterWithSubject(
  c: Context<Api>,
  { id, fields, retainSeconds }: { id: string; fields: Fields; retainSeconds: number },
): Promise<string | undefined> {
  if (!fields.subject) return undefined;
  const { caller, startedAt } = c.var;
  const index = await subjectOf(c.env, caller.tenant, fields.subject);
  const entry = await index.enter({ ...(await useOf(id, fields)), retainSeconds, startedAt, grant: caller.grant });
  if (entry !== 'entered') throw refusal(entry);
  return index.id.toString();
}
