import { mkdtempSync, rmSync } from 'node:fs';
import { cp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { nodeHost } from '../../engine/hosts/node.ts';
import { createEngine } from '../../engine/index.ts';
import { ROOT } from './root.ts';

/** It is removed when this process exits. */
export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'phonemark-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/**
 * A Worker has one folder of static assets, so this fills `folder` with both the page and a set of models.
 * Only the files that the manifest lists are taken: a training folder may hold much else.
 */
export async function gatherAssets(models: string, folder: string): Promise<void> {
  const { files } = await createEngine(nodeHost(models)).manifest();
  await rm(folder, { recursive: true, force: true });
  await cp(join(ROOT, 'dist/page'), folder, { recursive: true });
  for (const name of ['manifest.json', ...Object.values(files).map((file) => file.name)])
    await cp(join(models, name), join(folder, name), { dereference: true });
}
