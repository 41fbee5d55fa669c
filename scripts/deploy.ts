// Takes a Cloudflare account to a working service. Run again, it upgrades the service and keeps its data and secrets.
// Usage: npm run deploy [-- --models DIR] [-- --url ADDRESS] [-- --dry-run]

import { randomBytes } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { checkModels } from '../clients/cli/check-models.ts';
import { SHIPPED_MODELS } from '../clients/cli/root.ts';
import { gatherAssets, temporaryFolder } from '../clients/cli/static-assets.ts';
import { ModelError } from '../engine/contract.ts';
import { nodeHost } from '../engine/hosts/node.ts';
import { createEngine } from '../engine/index.ts';
import { modelName } from '../engine/manifest.ts';
import { UsageError } from '../shared/node/usage-error.ts';
import { noteModels, requireShippedModels } from './deploy/models.ts';
import { scoreSample } from './deploy/sample.ts';
import { DATABASE, deployedAddress, wrangler } from './deploy/wrangler.ts';

const KEYS = ['PHONEMARK_API_KEY', 'PHONEMARK_ADMIN_KEY'];
const TOKEN_SECRET = 'PHONEMARK_TOKEN_SECRET';

interface DeployOptions {
  /** By default the shipped ones. */
  models?: string;
  /** Where the sample is scored. By default the address that wrangler reports. */
  url?: string;
  dryRun?: boolean;
}

function namesIn(json: string): string[] {
  return (JSON.parse(json) as { name: string }[]).map(({ name }) => name);
}

/** Before the code that needs them. A migration only adds, so the running release goes on working. */
function migrateDatabase(): void {
  if (!namesIn(wrangler(['d1', 'list', '--json'], { capture: true })).includes(DATABASE))
    wrangler(['d1', 'create', DATABASE, '--update-config=false']);
  wrangler(['d1', 'migrations', 'apply', DATABASE, '--remote']);
}

/** Makes the secrets that the Worker does not have yet. It returns the Worker's address, if wrangler knows one. */
function uploadWorker(assets: string, secretNames: string[]): string | undefined {
  // An operator who has deleted the first key does not want it back.
  const needed = secretNames.includes('PHONEMARK_ADMIN_KEY') ? [TOKEN_SECRET] : [...KEYS, TOKEN_SECRET];
  const secrets = needed
    .filter((name) => !secretNames.includes(name))
    .map((name) => [name, `pm_${randomBytes(32).toString('base64url')}`] as const);
  const keys = secrets.filter(([name]) => KEYS.includes(name)).map(([name, key]) => `export ${name}=${key}`);
  const folder = temporaryFolder();
  const secretsFile = join(folder, 'secrets.json');
  const outputFile = join(folder, 'output.jsonl');
  try {
    writeFileSync(secretsFile, JSON.stringify(Object.fromEntries(secrets)), { mode: 0o600 });
    wrangler(['deploy', '--assets', assets, ...(secrets.length ? ['--secrets-file', secretsFile] : [])], {
      env: { WRANGLER_OUTPUT_FILE_PATH: outputFile },
    });
    return deployedAddress(readFileSync(outputFile, 'utf8'));
  } finally {
    rmSync(folder, { recursive: true });
    // Even after a failure, which may have come after they were stored.
    if (keys.length) console.log(`\nKeep these keys. They are shown this once:\n${keys.join('\n')}`);
  }
}

async function deploy({ models, url, dryRun }: DeployOptions): Promise<void> {
  const folder = models ?? SHIPPED_MODELS;
  await checkModels(folder);
  const assets = temporaryFolder();
  await gatherAssets(folder, assets);
  if (dryRun) return void wrangler(['deploy', '--assets', assets, '--dry-run', '--outdir', '.wrangler/dry-run']);

  const secretNames = namesIn(wrangler(['secret', 'list', '--format', 'json'], { capture: true, ifNoWorker: '[]' }));
  migrateDatabase();
  if (secretNames.length && !models) requireShippedModels();
  const manifest = await createEngine(nodeHost(folder)).manifest();
  const model = modelName(manifest);
  const shipped = isDeepStrictEqual(manifest, await createEngine(nodeHost(SHIPPED_MODELS)).manifest());
  // In this order, a deploy that fails half-way never leaves the operator's own models noted as the shipped ones.
  if (!shipped) noteModels(model, false);
  const address = uploadWorker(assets, secretNames);
  if (shipped) noteModels(model, true);
  await scoreSample(url ?? address, model);
}

try {
  const { values } = parseArgs({
    options: { models: { type: 'string' }, url: { type: 'string' }, 'dry-run': { type: 'boolean' } },
  });
  const models = values.models && resolve(process.env.INIT_CWD ?? '.', values.models);
  await deploy({ models: models || undefined, url: values.url, dryRun: values['dry-run'] });
} catch (error) {
  if (!(error instanceof UsageError || error instanceof ModelError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
