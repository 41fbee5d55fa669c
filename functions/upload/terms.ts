// What a caller may ask of an assessment, and what it gets where it does not ask.

import type { Caller, Grant } from '../../shared/accounts.ts';
import { DEFAULT_ACCENT, DEFAULT_STRICTNESS } from '../../shared/assessment.ts';
import { digest, promptDigest } from '../../shared/digest.ts';
import { Problem } from '../../shared/problem.ts';
import type { Fields } from '../../shared/requests.ts';
import type { Terms } from '../chain/index.ts';

/** A candidate must not be able to make an attempt easier, or make it vanish. */
const NOT_FOR_TOKENS = ['pronunciations', 'model', 'retainSeconds', 'retainAudioSeconds'] as const;

export function otherPrompt(): Problem {
  return new Problem('forbidden', 'This token is for another prompt.');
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

/** As an exam's token does. */
export function namesItsPrompts({ prompt, textCount }: Grant): boolean {
  return Boolean(prompt ?? textCount);
}

type Setting = 'accent' | 'strictness' | 'timedSeconds' | 'choicesDigest';

/**
 * The settings that the app cannot choose. A token's own value holds. Where it has none the app chooses, unless the
 * token names its prompts: then the default holds, which may be to have none.
 */
export function fixedBy(grant: Grant): Pick<Grant, Setting> {
  const defaults = {
    accent: DEFAULT_ACCENT,
    strictness: DEFAULT_STRICTNESS,
    timedSeconds: undefined,
    choicesDigest: undefined,
  };
  const fixed = Object.entries(defaults).flatMap(([name, usual]) => {
    const own = grant[name as Setting];
    return own !== undefined || namesItsPrompts(grant) ? [[name, own ?? usual]] : [];
  });
  return Object.fromEntries(fixed);
}

async function requireSettings(grant: Grant, fields: Fields): Promise<void> {
  const asked = { ...fields, choicesDigest: fields.choices && (await digest(fields.choices)) };
  for (const [name, fixed] of Object.entries(fixedBy(grant))) {
    if ((asked[name as Setting] ?? fixed) === fixed) continue;
    const field = name === 'choicesDigest' ? 'choices' : name;
    if (fixed === undefined)
      throw new Problem('forbidden', `This token was made without "${field}", so the app cannot send that.`);
    if (field === 'choices') throw new Problem('forbidden', 'This token is for other "choices".');
    throw new Problem('forbidden', `This token's "${field}" is ${JSON.stringify(fixed)}, and cannot be changed.`);
  }
}

/** The fields, with those that the token itself holds. `withKeptGrant` adds the rest. */
export async function underGrant(fields: Fields, grant?: Grant): Promise<Fields> {
  if (!grant) return fields;
  const chosen = NOT_FOR_TOKENS.find((name) => fields[name] !== undefined);
  if (chosen) throw new Problem('forbidden', `A token cannot choose "${chosen}".`);
  const subject = subjectUnder(grant, fields.subject);
  const reference = referenceUnder(grant, fields.reference);
  if (grant.prompt && fields.text !== undefined && grant.prompt !== (await promptDigest(fields.text)))
    throw otherPrompt();
  if (grant.textCount && fields.text === undefined)
    throw new Problem(
      'invalid_request',
      'The field "text" is missing. It says which of the token\'s "texts" was read.',
    );
  await requireSettings(grant, fields);
  const { accent = fields.accent, strictness = fields.strictness, timedSeconds = fields.timedSeconds, model } = grant;
  return { ...fields, subject, reference, accent, strictness, timedSeconds, model };
}

export function requireAudioWithin(retainSeconds: number, retainAudioSeconds = 0): void {
  if (retainAudioSeconds > retainSeconds)
    throw new Problem(
      'invalid_request',
      `"retainAudioSeconds" may be at most the ${retainSeconds} for which the assessment is kept.`,
    );
}

export function termsOf(
  { tenant, tokenId, grant }: Caller,
  fields: Fields,
  awaited: boolean,
): Omit<Terms, 'facts' | 'memoryBytes'> {
  const { retainSeconds = tenant.retainSeconds } = fields;
  // A recording never outlives its assessment.
  const usualAudioSeconds = Math.min(grant?.retainAudioSeconds ?? tenant.retainAudioSeconds, retainSeconds);
  const { retainAudioSeconds = usualAudioSeconds } = fields;
  const webhook = tenant.webhookUrl !== null;
  if (retainSeconds > tenant.retainSeconds)
    throw new Problem('invalid_request', `"retainSeconds" may be at most the tenant's ${tenant.retainSeconds}.`);
  requireAudioWithin(retainSeconds, retainAudioSeconds);
  if (!retainSeconds && !awaited && !webhook) {
    throw new Problem(
      'invalid_request',
      'With "retainSeconds" 0, "Prefer: respond-async" and no webhook, the result could never be delivered. Wait for it, or keep it.',
    );
  }
  return { tenant: tenant.id, tokenId, pinnedModel: fields.model, retainSeconds, retainAudioSeconds, awaited, webhook };
}
