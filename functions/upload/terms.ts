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

/** A label that the token sets may be repeated, but not changed. */
export function labelUnder(
  grant: Grant | undefined,
  name: 'subject' | 'reference',
  asked?: string,
): string | undefined {
  const set = grant?.[name];
  if (set && asked !== undefined && asked.normalize() !== set.normalize())
    throw new Problem('forbidden', `This token is for another ${name}.`);
  return set ?? asked;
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
  const subject = labelUnder(grant, 'subject', fields.subject);
  const reference = labelUnder(grant, 'reference', fields.reference);
  if (grant.prompt && grant.prompt !== (await promptDigest(fields.text)))
    throw new Problem('forbidden', 'This token is for another prompt.');
  const accent = settingUnder(grant, 'accent', fields);
  const strictness = settingUnder(grant, 'strictness', fields);
  return { ...fields, subject, reference, accent, strictness, model: grant.model };
}

export function requireAllowance({ tenant, monthSeconds }: Caller): void {
  if (tenant.monthlyCapSeconds === null || monthSeconds < tenant.monthlyCapSeconds) return;
  const now = new Date();
  const left = Math.ceil((Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1) - now.getTime()) / 1000);
  throw new Problem(
    'monthly_cap_reached',
    `This tenant has used its ${tenant.monthlyCapSeconds} seconds for the month.`,
    left,
  );
}

export function termsOf({ tenant }: Caller, fields: Fields, awaited: boolean): Omit<Terms, 'facts'> {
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
  return { tenant: tenant.id, pinnedModel: fields.model, retainSeconds, retainAudioSeconds, awaited, webhook };
}
