import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { afterAll } from 'vitest';

/** As it is installed. It starts in half the time of the source, which is what a checkout runs. */
export const COMPILED = resolve('dist/node/clients-cli-main.js');
export const SOURCE = resolve('clients/cli/phonemark.js');
export const [RIGHT, RITTLE] = ['right', 'rittle'].map((name) => resolve(`docs/samples/${name}.wav`));
export { BOAT } from './prompts.ts';

export const scratch = mkdtempSync(join(tmpdir(), 'phonemark-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

export function write(name, contents) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  return path;
}

export function phonemark(args, variables = {}, main = COMPILED) {
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined, PHONEMARK_API_KEY: undefined, ...variables };
  return new Promise((done) => {
    execFile(process.execPath, [main, ...args], { env, cwd: scratch }, (error, stdout, stderr) =>
      done({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}
