// Tenants, their keys and their usage, as the API gives them; and who is calling.

import { z } from 'zod';
import { RETAIN_SECONDS } from './limits.ts';
import { labelSchema, retainSchema, type TokenRequest } from './requests.ts';

const origin = z
  .string()
  .max(200)
  .regex(
    /^(\*|[a-z][a-z0-9+.-]*:\/\/[a-z0-9.[\]:-]+)$/,
    'It must be * or such as https://app.example.com, in lower case and with no path.',
  );

const settings = z.strictObject({
  name: labelSchema,
  origins: z.array(origin).max(50).describe('The web pages that may call with its tokens.'),
  retainSeconds: retainSchema.describe('How long its assessments are kept. A request may ask for less.'),
  retainAudioSeconds: retainSchema.describe('How long its recordings are kept, where no request or token says.'),
  monthlyCapSeconds: z.int().min(0).nullable(),
  webhookUrl: z.url().max(2000).nullable(),
  stripeCustomerId: z
    .string()
    .regex(/^cus_\w{1,100}$/)
    .nullable(),
});
const jurisdiction = z.literal('eu').nullable().describe('Where its assessments are stored. It cannot be changed.');

export const DEFAULT_SETTINGS = {
  origins: [],
  retainSeconds: RETAIN_SECONDS,
  retainAudioSeconds: 0,
  monthlyCapSeconds: null,
  webhookUrl: null,
  stripeCustomerId: null,
  jurisdiction: null,
};

export const tenantChangeSchema = settings.partial();
export const newTenantSchema = tenantChangeSchema.extend({ name: labelSchema, jurisdiction: jurisdiction.optional() });
export const tenantSchema = z.object({
  id: z.string(),
  createdAt: z.iso.datetime(),
  ...settings.shape,
  jurisdiction,
  webhookSecret: z.string(),
});

export const newKeySchema = z.strictObject({ name: labelSchema.optional() });
export const rotationSchema = z.strictObject({
  graceSeconds: z
    .int()
    .min(0)
    .max(30 * 86_400)
    .default(86_400)
    .describe('How long the old key goes on working.'),
});
export const keySchema = z.object({
  id: z.string(),
  name: z.string().nullable(),
  createdAt: z.iso.datetime(),
  revokedAt: z.iso.datetime().nullable().describe('In the future for a key that is being rotated.'),
});
export const shownKeySchema = keySchema.extend({ key: z.string().describe('Shown this once.') });

const amounts = { assessments: z.int(), billableSeconds: z.int() };
export const usageSchema = z.object({
  from: z.iso.date(),
  to: z.iso.date(),
  ...amounts,
  days: z.array(z.object({ date: z.iso.date(), ...amounts })),
});

export type Tenant = z.infer<typeof tenantSchema>;
export type NewTenant = z.infer<typeof newTenantSchema>;
export type TenantChange = z.infer<typeof tenantChangeSchema>;
export type Key = z.infer<typeof keySchema>;
export type ShownKey = z.infer<typeof shownKeySchema>;
export type Usage = z.infer<typeof usageSchema>;

/** What an app's token allows. */
export interface Grant extends Omit<TokenRequest, 'ttlSeconds' | 'text' | 'texts' | 'choices' | 'pronunciations'> {
  id: string;
  /** Epoch milliseconds. Erasing the subject ends the tokens issued before. */
  issuedAt?: number;
  /** Whether the subject's object has the rest: its texts, choices or pronunciations. */
  isPartlyKept?: true;
  /** A digest of its `text`. */
  prompt?: string;
  /** How many `texts` it has. */
  textCount?: number;
  choicesDigest?: string;
}

/** A tenant's key, an app's token, or a token of Azure's protocol. */
export interface Caller {
  kind: 'key' | 'token' | 'azure';
  keyId: string;
  /** For a token of either kind. */
  tokenId?: string;
  expiresAt?: string;
  tenant: Tenant;
  /** Billed this month, as it was up to a minute ago. */
  monthSeconds: number;
  grant?: Grant;
}

/** What the accounts database learns of an assessment that has ended. */
export interface Entry {
  id: string;
  tenant: string;
  tokenId?: string;
  createdAt: string;
  expiresAt: string;
  billableSeconds: number;
  /** Null once it is erased or has expired. */
  labels: { subject?: string; reference?: string } | null;
}
