import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BOAT, phonemark, RIGHT, RITTLE, write } from '../support/cli.ts';

test("the README's command prints what the README says", async () => {
  const [, file, text, printed] = /npx phonemark score (\S+) --text "(.+)"[\s\S]*?```text\n([\s\S]*?)```/.exec(
    readFileSync('README.md', 'utf8'),
  );
  expect(await phonemark(['score', `${process.cwd()}/${file}`, '--text', text])).toEqual({
    code: 0,
    stdout: printed,
    stderr: '',
  });
  expect(printed).toContain('I think the [little] boat');
});

test('a manifest as Windows saves it gives a line for each line, going on past bad ones', async () => {
  write('list/takes/one.wav', readFileSync(RITTLE));
  const lines = [
    JSON.stringify({ audio: 'takes\\one.wav', text: BOAT }),
    '',
    JSON.stringify({ audio: 'lost.wav', text: BOAT }),
    '{"audio": ',
    JSON.stringify({ audio: RIGHT, text: '!' }),
    ` ${JSON.stringify({ audio: RITTLE, text: BOAT, pronunciations: [{ word: 'little', accept: ['R IH1 T AH0 L'] }] })} `,
  ];
  const { code, stdout } = await phonemark([
    'score',
    '--manifest',
    write('list/all.jsonl', `\ufeff${lines.join('\r\n')}\r\n\r\n`),
    '--json',
  ]);
  expect(code).toBe(1);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { words: { 3: { verdict: 'mispronounced' } } },
    { detail: expect.stringMatching(/lost\.wav: there is no such file/) },
    { detail: expect.stringMatching(/^Line 4 .* not JSON/) },
    { code: 'prompt_empty' },
    { words: { 3: { verdict: 'correct' } } },
  ]);
});

test('check shows the readings of a prompt file, and no control characters', async () => {
  const { stdout } = await phonemark(['check', '--text-file', write('prompt.txt', '\ufeffZalmora\x1b\r\n$4.50\r\n')]);
  expect(stdout).toMatch(/^Zalmora +zalmora +Z .*guessed/);
  expect(stdout).toMatch(/four fifty +F AO1 R F IH1 F T IY0/);
  expect(stdout).not.toContain('\x1b');
});

test.each([
  [['score', 'lost.wav', '--text', 'go'], 'no such file'],
  [['score', RITTLE], '--text'],
  [['score', '--text', 'go'], 'one recording or --manifest'],
  [['score', RITTLE, '--text', 'go', '--url', 'http://127.0.0.1:1'], 'PHONEMARK_API_KEY'],
  [['score', RITTLE, '--text', 'go', '--models', '.'], 'manifest.json'],
  [['check', '--text-file', write('utf16.txt', Buffer.from('\ufeffgo', 'utf16le'))], 'not UTF-8'],
  [['evaluate', 'nowhere'], 'wav.scp'],
  [['evaluate', 'nowhere', '--group-by', 'height'], 'age and gender'],
])('%j names what is wrong', async (args, cause) => {
  expect(await phonemark(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
});
