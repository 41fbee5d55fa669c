import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { BOAT, phonemark, RIGHT, RITTLE, SOURCE, scratch, write } from '../support/cli.ts';

test("the README's command prints what the README says", async () => {
  const [, file, text, printed] = /npx phonemark score (\S+) --text "(.+)"[\s\S]*?```text\n([\s\S]*?)```/.exec(
    readFileSync('README.md', 'utf8'),
  );
  expect(await phonemark(['score', `${process.cwd()}/${file}`, '--text', text], {}, SOURCE)).toEqual({
    code: 0,
    stdout: printed,
    stderr: '',
  });
  expect(printed).toContain('/s/ was said for /θ/');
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

function aClass() {
  write('class/ann 2.WAV', readFileSync(RITTLE));
  write('class/ann 2.txt', `\ufeff="${BOAT}"\r\n`);
  write('class/._ann 2.WAV', 'left by macOS');
  write('class/ann 10.mp3', 'not audio');
  write('class/ann 10.txt', BOAT);
  write('class/more/=bo.wav', readFileSync(RIGHT));
  write('class/more/=bo.txt', BOAT.replace('boat', 'green boat'));
  write('class/no prompt.wav', readFileSync(RIGHT));
  return 'class';
}

test('a folder goes on past bad files, and in its CSV a prompt is never a formula', async () => {
  const { code, stdout, stderr } = await phonemark(['score', aClass(), '--format', 'csv']);
  expect([code, stderr]).toEqual([1, expect.stringContaining('4 of 4')]);
  expect(parse(stdout, { columns: true })).toMatchObject([
    { file: 'ann 2.WAV', status: 'scored', mispronounced: 'little', text: `'="${BOAT}"` },
    { file: 'ann 10.mp3', status: 'refused', reason: expect.stringContaining('not audio') },
    { file: 'more/=bo.wav', omitted: 'green' },
    { status: 'refused', reason: expect.stringContaining('no prompt.txt') },
  ]);
});

test.skipIf(!process.env.CI && !existsSync('/usr/bin/praat'))('Praat opens the TextGrids', async () => {
  await phonemark(['score', aClass(), '--format', 'textgrid', '--out', 'grids']);
  expect(readdirSync(`${scratch}/grids`, { recursive: true }).sort()).toEqual([
    'ann 2.TextGrid',
    'more',
    'more/=bo.TextGrid',
  ]);
  const script = 'Read from file: "grids/ann 2.TextGrid"\ntext$ = Get label of interval: 4, 2\nwriteInfo: text$';
  expect(execFileSync('praat', ['--run', '--utf8', write('read.praat', script)], { encoding: 'utf8' }).trim()).toBe(
    '/ɹ/ was said for /l/',
  );
});

test("--accent and --strictness are used, unless a manifest's line has its own, and a tag may have any case", async () => {
  const lines = [{}, { accent: 'EN-us', strictness: 'lenient' }].map((own) =>
    JSON.stringify({ audio: RIGHT, text: BOAT, ...own }),
  );
  const options = ['--accent', 'en-gb', '--strictness', 'strict', '--json'];
  const { stdout } = await phonemark(['score', '--manifest', write('fields.jsonl', lines.join('\n')), ...options]);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { status: 'scored', accent: 'en-GB', strictness: 'strict' },
    { status: 'scored', accent: 'en-US', strictness: 'lenient' },
  ]);
});

test('--practice says which of each pair was heard', async () => {
  const { stdout } = await phonemark(['score', RITTLE, '--text', BOAT, '--practice', 'KO-kr']);
  expect(stdout).toMatch(/little, \/l\/ or \/ɹ\/: \/ɹ\/ was heard \(\d+%\)\n +Hold the tip/);
});

test.each([
  ['a changed file', ({ classifier }) => write(`models/${classifier.name}`, 'other bytes'), 'hash'],
  ['a missing file', (files) => Object.assign(files.lexicon, { name: 'lost.bin' }), 'no such file'],
  ['a graph with other inputs', (files) => Object.assign(files, { classifier: files.speller }), 'input "letters"'],
  [
    'another kind of acoustic model',
    (files) => Object.assign(files, { acoustic: files.speller }),
    'not an acoustic model',
  ],
])('a models folder with %s is refused at start', async (_, damage, cause) => {
  cpSync('models/assets', `${scratch}/models`, { recursive: true });
  const manifest = JSON.parse(readFileSync('models/assets/manifest.json', 'utf8'));
  damage(manifest.files);
  write('models/manifest.json', JSON.stringify(manifest));
  expect(await phonemark(['serve', '--port', '0', '--models', 'models'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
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
  [['score', write('take.wav', ''), '--text', 'go', '--out', 'take.wav'], 'write over'],
  [['train', 'nowhere', '--out', 'mine'], 'no such file'],
  [['evaluate', 'nowhere'], 'wav.scp'],
  [['evaluate', 'nowhere', '--group-by', 'height'], 'age and gender'],
])('%j names what is wrong', async (args, cause) => {
  expect(await phonemark(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(cause) });
});
