import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { startWorker } from './local-worker.ts';
import { endWorkerdWithThisProcess } from './no-orphans.ts';

export interface ServeOptions {
  port: number;
  persistTo: string;
  models?: string;
}

/** Made once and kept beside the data, so that it still works after a restart. */
async function localKey(folder: string): Promise<string> {
  const path = join(folder, 'api-key');
  await mkdir(folder, { recursive: true });
  if (!existsSync(path)) await writeFile(path, `pm_${randomBytes(24).toString('base64url')}`, { mode: 0o600 });
  return (await readFile(path, 'utf8')).trim();
}

export async function serve(options: ServeOptions): Promise<void> {
  const given = process.env.PHONEMARK_API_KEY;
  const key = given || (await localKey(options.persistTo));
  endWorkerdWithThisProcess();
  const url = await (await startWorker({ ...options, key })).ready;
  console.log(`Phonemark is listening on ${url.origin}`);
  console.log(given ? 'Its key is the one in PHONEMARK_API_KEY.' : `export PHONEMARK_API_KEY=${key}`);
}
