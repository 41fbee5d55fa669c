import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Phonemark } from '../library/index.ts';
import { startWorker } from './local-worker.ts';
import { endWorkerdWithThisProcess } from './no-orphans.ts';

const FILES = {
  PHONEMARK_API_KEY: 'api-key',
  PHONEMARK_ADMIN_KEY: 'admin-key',
  PHONEMARK_TOKEN_SECRET: 'token-secret',
};
const LINK_SECONDS = 86_400;

export interface ServeOptions {
  port: number;
  persistTo: string;
  models?: string;
}

/** Made once and kept beside the data, so that it still works after a restart. */
async function localSecret(path: string): Promise<string> {
  if (!existsSync(path)) await writeFile(path, `pm_${randomBytes(24).toString('base64url')}`, { mode: 0o600 });
  return (await readFile(path, 'utf8')).trim();
}

export async function serve(options: ServeOptions): Promise<void> {
  await mkdir(options.persistTo, { recursive: true });
  const secrets: Record<string, string> = {};
  for (const [name, file] of Object.entries(FILES))
    secrets[name] = process.env[name]?.trim() || (await localSecret(join(options.persistTo, file)));
  endWorkerdWithThisProcess();
  let started = false;
  const { origin } = await (await startWorker({ ...options, secrets, onLog: (line) => started && console.log(line) }))
    .ready;
  const { token } = await new Phonemark({ url: origin, key: secrets.PHONEMARK_API_KEY }).createToken({
    subject: 'local',
    ttlSeconds: LINK_SECONDS,
  });
  const keys = ['PHONEMARK_API_KEY', 'PHONEMARK_ADMIN_KEY'].map((name) =>
    process.env[name]?.trim() ? `It takes the key in ${name}.` : `export ${name}=${secrets[name]}`,
  );
  console.log(
    [
      `Phonemark is listening on ${origin}`,
      `export PHONEMARK_URL=${origin}`,
      ...keys,
      `Try it in a browser: ${origin}/#token=${token}`,
    ].join('\n'),
  );
  started = true;
}
