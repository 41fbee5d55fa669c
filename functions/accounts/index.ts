import { WorkerEntrypoint } from 'cloudflare:workers';
import type { Entry, Grant, Key, NewTenant, ShownKey, Tenant, TenantChange, Usage } from '../../shared/accounts.ts';
import type { WebhookEvent } from '../../shared/assessment.ts';
import type { Token } from '../../shared/requests.ts';
import { type Identity, identify, issueToken } from './credentials.ts';
import { findAccount, forgetAccounts } from './directory.ts';
import { createKey, listKeys, revokeKey } from './keys.ts';
import { bill, type MonthQuery, pruneLedger, readMonth, readUsage } from './ledger.ts';
import { listRecords, type RecordFilter, record } from './records.ts';
import { freezeUsage, reportToStripe } from './stripe.ts';
import { changeTenant, createTenant, listTenants, readTenant } from './tenants.ts';
import { sendWebhook, type WebhookOutcome } from './webhooks.ts';

/** Everything that touches the database. A method gives null where there is no such tenant or key. */
export class Accounts extends WorkerEntrypoint<Cloudflare.Env> {
  identify(credential: string): Promise<Identity> {
    return identify(this.env, credential, (keyId) => findAccount(this.env.DB, keyId, this.ctx));
  }

  issueToken(keyId: string, ttlSeconds: number, grant?: Grant): Promise<Token> {
    return issueToken(this.env, keyId, ttlSeconds, grant);
  }

  createTenant(settings: NewTenant): Promise<Tenant> {
    return createTenant(this.env.DB, settings);
  }

  listTenants(): Promise<Tenant[]> {
    return listTenants(this.env.DB);
  }

  readTenant(id: string): Promise<Tenant | null> {
    return readTenant(this.env.DB, id);
  }

  async changeTenant(id: string, change: TenantChange): Promise<Tenant | null> {
    // What was used so far belongs to the customer that the tenant had then.
    if (change.stripeCustomerId !== undefined) await freezeUsage(this.env.DB);
    return changeTenant(this.env.DB, id, change).finally(() => forgetAccounts(id));
  }

  createKey(tenant: string, name: string | null): Promise<ShownKey | null> {
    return createKey(this.env.DB, tenant, name);
  }

  listKeys(tenant: string): Promise<Key[]> {
    return listKeys(this.env.DB, tenant);
  }

  revokeKey(tenant: string, id: string, graceSeconds: number): Promise<Key | null> {
    return revokeKey(this.env.DB, tenant, id, graceSeconds).finally(() => forgetAccounts(tenant));
  }

  /** Bills an assessment and brings its record up to date, both or neither. It is safe to repeat. */
  async enter(entry: Entry): Promise<void> {
    const { DB } = this.env;
    await DB.batch([bill(DB, entry), ...(await record(DB, entry))]);
  }

  listRecords(tenant: string, query: RecordFilter): ReturnType<typeof listRecords> {
    return listRecords(this.env.DB, tenant, query);
  }

  readUsage(tenant: string, from: string, to: string): Promise<Usage> {
    return readUsage(this.env.DB, tenant, from, to);
  }

  readMonth(tenant: string, query: MonthQuery): ReturnType<typeof readMonth> {
    return readMonth(this.env.DB, tenant, query);
  }

  /** To the address that the tenant has now, so that mending it mends the retries too. */
  async sendWebhook(tenant: string, data: WebhookEvent['data'], replacesCut?: boolean): Promise<WebhookOutcome> {
    return sendWebhook((await readTenant(this.env.DB, tenant))!, data, replacesCut);
  }

  /** Throws unless the database can be reached and has had its latest migration. */
  async requireDatabase(): Promise<void> {
    await this.env.DB.prepare('SELECT 1 FROM bills LIMIT 0').run();
  }

  async runHourly(): Promise<void> {
    try {
      await reportToStripe(this.env);
    } finally {
      await pruneLedger(this.env.DB);
    }
  }
}
