// What a caller may ask of an assessment, and what it gets where it does not ask.

import type { Caller, Grant } from '../../shared/accounts.ts';
import { DEFAULT_ACCENT, DEFAULT_STRICTNESS } from '../../shared/assessment.ts';
import { digest } from '../../shared/digest.ts';
import { Problem, quote } from '../../shared/problem.ts';
import type { Fields } from '../../shared/requests.ts';
import type { Terms } from '../chain/index.ts';

/** A candidate must not be able to make an attempt easier, or make it vanish. */
const NOT_FOR_TOKENS = ['pronunciations', 'model', 'retainSeconds', 'retainAudioSeconds'] as const;

/** A form rewrites line ends, so white space does not count. */
export function promptDigest(text: string): Promise<string> {
  return digest(text.trim().split(/\s+/));
}

function requireOwn(grant: Grant, name: 'subject' | 'reference', asked: string | undefined): void {
  if (asked === undefined || asked.normalize() === grant[name]?.normalize()) return;
  const hint = name === 'reference' ? ' Make it with that "reference", or with "anyReference".' : '';
  throw new Problem('forbidden', `This token is not for that ${name}.${hint}`);
}

/** A request may repeat its token's subject, but not name another. */
export function subjectUnder(grant: Grant | undefined, asked: string | undefined): string | undefined {
  if (grant) requireOwn(grant, 'subject', asked);
  return grant?.subject ?? asked;
}

/** A token for practice must not be able to file its results under an exam. */
function referenceUnder(grant: Grant, asked: string | undefined): string | undefined {
  if (grant.anyReference) return asked ?? grant.reference;
  requireOwn(grant, 'reference', asked);
  return grant.reference;
}

const DEFAULTS = { accent: DEFAULT_ACCENT, strictness: DEFAULT_STRICTNESS };

/** A token's own value holds. If it has none the app chooses, unless the token names its prompt, as an exam's does. */
function settingUnder<Name extends keyof typeof DEFAULTS>(grant: Grant, name: Name, fields: Fields): Fields[Name] {
  const asked = fields[name];
  const fixed = grant[name] ?? (grant.prompt ? DEFAULTS[name] : undefined);
  if (fixed === undefined) return asked;
  if (asked !== undefined && asked !== fixed)
    throw new Problem('forbidden', `This token's "${name}" is ${quote(fixed)}, and cannot be changed.`);
  return grant[name] as Fields[Name];
}

/** The fields, with those that the token sets. */
export async function underGrant(fields: Fields, grant?: Grant): Promise<Fields> {
  if (!grant) return fields;
  const chosen = NOT_FOR_TOKENS.find((name) => fields[name] !== undefined);
  if (chosen) throw new Problem('forbidden', `A token cannot choose "${chosen}".`);
  const subject = subjectUnder(grant, fields.subject);
  const reference = referenceUnder(grant, fields.reference);
  if (grant.prompt && fields.text !== undefined && grant.prompt !== (await promptDigest(fields.text)))
    throw new Problem('forbidden', 'This token is for another prompt.');
  const accent = settingUnder(grant, 'accent', fields);
  const strictness = settingUnder(grant, 'strictness', fields);
  return { ...fields, subject, reference, accent, strictness, model: grant.model };
}

export function termsOf(
  { tenant, tokenId }: Caller,
  fields: Fields,
  awaited: boolean,
): Omit<Terms, 'facts' | 'memoryBytes'> {
  const { retainSeconds = tenant.retainSeconds, retainAudioSeconds = 0 } = fields;
  const webhook = tenant.webhookUrl !== null;
  if (retainSeconds > tenant.retainSeconds)
    throw new Problem('invalid_request', `"retainSeconds" may be at most the tenant's ${tenant.retainSeconds}.`);
  if (retainAudioSeconds > retainSeconds)
    throw new Problem(
      'invalid_request',
      `"retainAudioSeconds" may be at most the ${retainSeconds} for which the assessment is kept.`,
    );
  if (!retainSeconds && !awaited && !webhook) {
    throw new Problem(
      'invalid_request',
      'With "retainSeconds" 0, "Prefer: respond-async" and no webhook, the result could never be delivered. Wait for it, or keep it.',
    );
  }
  return { tenant: tenant.id, tokenId, pinnedModel: fields.model, retainSeconds, retainAudioSeconds, awaited, webhook };
}
