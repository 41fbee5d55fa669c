import { readFileSync, symlinkSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { phonemark, RIGHT, scratch, write } from '../support/cli.ts';
import { join, wav } from '../support/sound.ts';

const TEXT = 'I think the little boat';
const TAKE = wav(new Int16Array(Uint8Array.from(readFileSync(RIGHT).subarray(44, 44 + 51_200)).buffer));
const WMA = join(Uint8Array.of(0x30, 0x26, 0xb2, 0x75, 0x8e, 0x66, 0xcf, 0x11, 0xa6, 0xd9), new Uint8Array(500));
const read = (name) => readFileSync(`${scratch}/${name}`, 'utf8');

function folder(name, files) {
  for (const [file, contents] of Object.entries(files)) write(`${name}/${file}`, contents);
  return name;
}

test('the bytes decide what is a recording, and what cannot be read gets a row', async () => {
  folder('mixed', {
    'Take 3.1.2027': TAKE,
    'Take 3.1.2027.txt': TEXT,
    'Take 3.1.txt': 'Another day',
    'Zoe\u0301.dat': TAKE,
    'zo\u00e9.Txt': TEXT,
    'J.Smith': TAKE,
    'J.Smith.txt': TEXT,
    'J.txt': 'Another day',
    'download.part': '<html>Not found</html>',
    'download.txt': TEXT,
    empty: '',
    'empty.txt': TEXT,
    'gone.txt': TEXT,
    'old.wma': WMA,
    'old.txt': TEXT,
    'worksheet.pdf': '%PDF-1.7\n\0',
    '.hidden.wav': TAKE,
    '.DS_Store': '\0',
    'Thumbs.db': '\0',
    'last week.csv': 'file,status\n',
    'grids/ann.TextGrid': 'File type = "ooTextFile"\n',
  });
  symlinkSync('nowhere', `${scratch}/mixed/gone.wav`);
  symlinkSync('..', `${scratch}/mixed/grids/up`);
  const { code, stderr } = await phonemark(['score', 'mixed', '--out', 'mixed/marks.csv']);
  const refused = (file, cause) => ({ file, status: 'refused', reason: expect.stringContaining(cause) });
  expect(parse(read('mixed/marks.csv'), { columns: true, bom: true })).toMatchObject([
    refused('download.part', 'not audio'),
    refused('empty', 'empty'),
    refused('gone.wav', 'no such file'),
    { file: 'J.Smith', status: 'scored', text: TEXT },
    refused('old.wma', 'not audio'),
    { file: 'Take 3.1.2027', status: 'scored', text: TEXT },
    { file: 'Zoe\u0301.dat', status: 'scored', text: TEXT },
  ]);
  expect(code).toBe(1);
  expect(stderr.match(/(?<=Passed over ).*(?=:)/g)).toEqual(['.hidden.wav', 'J.txt', 'Take 3.1.txt', 'worksheet.pdf']);
});

test("the ending of --out gives the format, and earlier runs' results are no recordings", async () => {
  folder('again', { 'a.wav': TAKE, 'a.txt': TEXT, 'b.wav': TAKE, 'b.lab': TEXT });
  const run = async (name, ...options) => {
    expect((await phonemark(['score', 'again', '--out', `again/${name}`, ...options])).code).toBe(0);
    return read(`again/${name}`);
  };
  const rows = [{ file: 'a.wav' }, { file: 'b.wav' }];
  const lines = (text) => text.trim().split('\n').map(JSON.parse);
  expect(parse(await run('a.TSV'), { columns: true, bom: true, delimiter: '\t' })).toMatchObject(rows);
  expect(JSON.parse(await run('marks.json'))).toMatchObject(rows);
  expect(lines(await run('marks.csv', '--json'))).toMatchObject(rows);
  expect(lines(await run('marks.jsonl'))).toMatchObject(rows);
});

test.each([
  ['kept/a.txt', 'write over'],
  ['kept/a.wav', 'write over'],
  ['marks.xlsx', '.csv'],
])('--out %s is refused', async (out, cause) => {
  folder('kept', { 'a.wav': TAKE, 'a.txt': TEXT });
  expect(await phonemark(['score', 'kept', '--out', out])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
  expect(read('kept/a.txt')).toBe(TEXT);
});

test.each(['csv', 'jsonl', 'text'])('no control character of a name or a prompt is printed in %s', async (format) => {
  const controls = '\x1b\x07\x7f\u009b';
  folder('controls', {
    [`a${controls}\r.wav`]: TAKE,
    [`a${controls}\r.txt`]: `${TEXT} ${controls}`,
    [`b${controls}.wav`]: TAKE,
    [`c${controls}.txt`]: TEXT,
  });
  const { stdout, stderr } = await phonemark(['score', 'controls', '--format', format]);
  expect(stdout).toContain('It has no prompt');
  expect((stdout + stderr).match(/[^\P{Cc}\n]/gu)).toBeNull();
  if (format === 'jsonl') expect(JSON.parse(stdout.split('\n')[0]).file).toBe(`a${controls}\r.wav`);
});
