import { DEFAULT_SETTINGS, type NewTenant, type Tenant, type TenantChange } from '../../shared/accounts.ts';
import { randomHex } from '../../shared/digest.ts';

export type Database = Pick<D1Database, 'prepare' | 'batch'>;

export interface TenantRow {
  id: string;
  created_at: string;
  settings: string;
  webhook_secret: string;
}

export function tenantOf({ id, created_at, settings, webhook_secret }: TenantRow): Tenant {
  return { id, createdAt: created_at, ...DEFAULT_SETTINGS, ...JSON.parse(settings), webhookSecret: webhook_secret };
}

async function one(statement: D1PreparedStatement): Promise<Tenant | null> {
  const row = await statement.first<TenantRow>();
  return row && tenantOf(row);
}

export async function createTenant(db: Database, settings: NewTenant): Promise<Tenant> {
  // Hex digits are base64 digits too, as Standard Webhooks wants them.
  const values = [`ten_${randomHex(8)}`, new Date().toISOString(), JSON.stringify(settings), `whsec_${randomHex(24)}`];
  return (await one(db.prepare('INSERT INTO tenants VALUES (?, ?, ?, ?) RETURNING *').bind(...values)))!;
}

export function readTenant(db: Database, id: string): Promise<Tenant | null> {
  return one(db.prepare('SELECT * FROM tenants WHERE id = ?').bind(id));
}

export function changeTenant(db: Database, id: string, change: TenantChange): Promise<Tenant | null> {
  return one(
    db
      .prepare('UPDATE tenants SET settings = json_patch(settings, ?) WHERE id = ? RETURNING *')
      .bind(JSON.stringify(change), id),
  );
}

export async function listTenants(db: Database): Promise<Tenant[]> {
  return (await db.prepare('SELECT * FROM tenants ORDER BY created_at').all<TenantRow>()).results.map(tenantOf);
}
