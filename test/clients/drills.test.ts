import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { BOAT, phonemark, RITTLE, scratch, write } from '../support/cli.ts';
import { sharedServer } from '../support/server.ts';

test("the drill guide's program prints what its comments say, against npm start", async () => {
  const { url, key } = await sharedServer();
  const [, program] = /```js\n(.*?)```/s.exec(readFileSync('docs/drills.md', 'utf8'));
  mkdirSync(`${scratch}/node_modules`);
  symlinkSync(process.cwd(), `${scratch}/node_modules/phonemark`);
  const env = { ...process.env, PHONEMARK_URL: url, PHONEMARK_API_KEY: key, NO_COLOR: '1', FORCE_COLOR: undefined };
  const { stdout } = await promisify(execFile)(process.execPath, [write('drill.mjs', program)], { cwd: scratch, env });
  expect(stdout).toBe([...program.matchAll(/^console\.log.*; \/\/ (.*\n)/gm)].map(([, line]) => line).join(''));
  expect(stdout).toContain('I sink');
});

test('--choices says which was heard', async () => {
  const { code, stdout } = await phonemark(['score', RITTLE, '--choices', `No, thank you. | ${BOAT}`]);
  expect([code, stdout]).toEqual([
    0,
    expect.stringMatching(/^Heard "I think the little.*" \(\d+%\)\.\n\nI think the \[little\]/),
  ]);
});
