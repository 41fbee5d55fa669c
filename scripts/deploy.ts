// Takes a Cloudflare account to a working service. Run again, it upgrades the service and keeps its data and secrets.
// Usage: npm run deploy [-- --models DIR] [-- --dry-run]

import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { checkModels } from '../clients/cli/check-models.ts';
import { ROOT, SHIPPED_MODELS } from '../clients/cli/root.ts';
import { gatherAssets, temporaryFolder } from '../clients/cli/static-assets.ts';
import { ModelError } from '../engine/contract.ts';
import { UsageError } from '../shared/node/usage-error.ts';

/** As in wrangler.toml. */
const DATABASE = 'phonemark';
const KEYS = ['PHONEMARK_API_KEY', 'PHONEMARK_ADMIN_KEY'];
const TOKEN_SECRET = 'PHONEMARK_TOKEN_SECRET';

/** With `read`, its output is returned instead of shown; and `ifMissing` stands in where the Worker is not there yet. */
function wrangler(inputs: string[], read?: { ifMissing?: string }): string {
  const options = {
    cwd: ROOT,
    encoding: 'utf8',
    stdio: read ? 'pipe' : 'inherit',
    env: { ...process.env, WRANGLER_HIDE_BANNER: 'true' },
  } as const;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules/wrangler/bin/wrangler.js'), ...inputs],
    options,
  );
  if (status === 0) return stdout;
  if (read?.ifMissing && /Worker ".*" not found|code: 10007/.test(stderr)) return read.ifMissing;
  throw new UsageError(
    `"wrangler ${inputs.slice(0, 2).join(' ')}" failed. Mend the cause, and run this again.\n${stderr ?? ''}`,
  );
}

function namesIn(json: string): string[] {
  return (JSON.parse(json) as { name: string }[]).map(({ name }) => name);
}

async function deploy(models: string, dryRun: boolean): Promise<void> {
  await checkModels(models);
  const assets = temporaryFolder();
  await gatherAssets(models, assets);
  if (dryRun) return void wrangler(['deploy', '--assets', assets, '--dry-run', '--outdir', '.wrangler/dry-run']);
  const has = namesIn(wrangler(['secret', 'list', '--format', 'json'], { ifMissing: '[]' }));
  if (!namesIn(wrangler(['d1', 'list', '--json'], {})).includes(DATABASE))
    wrangler(['d1', 'create', DATABASE, '--update-config=false']);
  // Before the code that needs them. A migration only adds, so the running release goes on working.
  wrangler(['d1', 'migrations', 'apply', DATABASE, '--remote']);

  // An operator who has deleted the first key does not want it back.
  const needed = has.includes('PHONEMARK_ADMIN_KEY') ? [TOKEN_SECRET] : [...KEYS, TOKEN_SECRET];
  const secrets = needed
    .filter((name) => !has.includes(name))
    .map((name) => [name, `pm_${randomBytes(32).toString('base64url')}`] as const);
  const keys = secrets.filter(([name]) => KEYS.includes(name)).map(([name, key]) => `export ${name}=${key}`);
  const folder = mkdtempSync(join(tmpdir(), 'phonemark-'));
  try {
    writeFileSync(join(folder, 'secrets.json'), JSON.stringify(Object.fromEntries(secrets)), { mode: 0o600 });
    wrangler([
      'deploy',
      '--assets',
      assets,
      ...(secrets.length ? ['--secrets-file', join(folder, 'secrets.json')] : []),
    ]);
  } finally {
    rmSync(folder, { recursive: true });
    // Even after a failure, which may have come after they were stored.
    if (keys.length) console.log(`\nKeep these keys. They are shown this once:\n${keys.join('\n')}`);
  }
}

try {
  const { values } = parseArgs({ options: { models: { type: 'string' }, 'dry-run': { type: 'boolean' } } });
  await deploy(
    values.models ? resolve(process.env.INIT_CWD ?? '.', values.models) : SHIPPED_MODELS,
    Boolean(values['dry-run']),
  );
} catch (error) {
  if (!(error instanceof UsageError || error instanceof ModelError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
