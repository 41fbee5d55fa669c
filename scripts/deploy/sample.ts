// The last step of a deploy: score the sample on the deployed service, since Cloudflare may refuse what local workerd allows.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { ROOT } from '../../clients/cli/root.ts';
import { type Assessment, Phonemark, PhonemarkError } from '../../clients/library/index.ts';
import { newKey } from '../../shared/keys.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import { sleep } from '../../shared/sleep.ts';
import { literal, query } from './wrangler.ts';

const TEXT = 'I think the little boat will sail across the water before dark.';
const TENANT = 'deploy-check';
const KEY_MS = 600_000;
/** A new address, version or secret takes a while to reach every location. Until then these refusals are expected. */
const NOT_THERE_YET = ['network', 'bad_response', 'not_configured', 'model_unavailable', 'busy'];
const LONGEST_WAIT_MS = 120_000;
const RETRY_MS = 5000;

/**
 * An upgrade does not know the operator's keys. So the check has a tenant of its own, which has no webhook and bills
 * no one. Its key expires by itself, in case this process is killed before it can delete it.
 */
async function withTemporaryKey<T>(use: (key: string) => Promise<T>): Promise<T> {
  const { id, key, hash } = await newKey();
  const now = literal(new Date().toISOString());
  const expiry = literal(new Date(Date.now() + KEY_MS).toISOString());
  query(
    `INSERT OR IGNORE INTO tenants VALUES ('${TENANT}', ${now}, '{"name":"npm run deploy","retainSeconds":0}', '')`,
    `INSERT INTO keys VALUES ('${id}', '${TENANT}', NULL, '${hash}', ${now}, ${expiry})`,
  );
  try {
    return await use(key);
  } finally {
    query(`DELETE FROM keys WHERE tenant = '${TENANT}'`, `DELETE FROM tenants WHERE id = '${TENANT}'`);
  }
}

async function assessWhenReady(client: Phonemark, model: string): Promise<Assessment> {
  const audio = await readFile(join(ROOT, 'docs/samples/right.wav'));
  for (const deadline = Date.now() + LONGEST_WAIT_MS; ; await sleep(RETRY_MS)) {
    try {
      return await client.assess({ audio, text: TEXT, model }, { idempotencyKey: null });
    } catch (error) {
      if (!(error instanceof PhonemarkError && NOT_THERE_YET.includes(error.code)) || Date.now() > deadline)
        throw error;
    }
  }
}

export async function scoreSample(url: string | undefined, model: string): Promise<void> {
  if (!url)
    throw new UsageError(
      'The service is deployed, but was NOT checked, because its address is not known. Add "-- --url https://YOUR-SERVICE".',
    );
  console.log(`\nScoring the sample on ${url}`);
  let cause: string;
  try {
    const { status, reason, scores } = await withTemporaryKey((key) =>
      assessWhenReady(new Phonemark({ url, key, retries: 0 }), model),
    );
    if (scores) return console.log(`The service works: the sample scored ${scores.overall}, with the model ${model}.`);
    cause = `The assessment's status was "${status}"${reason ? ` (${reason})` : ''}.`;
  } catch (error) {
    if (!(error instanceof PhonemarkError)) throw error;
    cause = error.message;
  }
  throw new UsageError(
    `The service is deployed, but it FAILED to score the sample. ${cause}\nIts log has the cause: npx wrangler tail`,
  );
}
