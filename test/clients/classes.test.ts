import { cpSync, readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { manifestTakes } from '../../clients/cli/score/manifest.ts';
import { parseSpreadsheet } from '../../clients/cli/spreadsheet.ts';
import { BOAT, phonemark, RIGHT, scratch, write } from '../support/cli.ts';

const notes = vi.spyOn(console, 'error').mockImplementation(() => {});
const read = (name) => readFileSync(`${scratch}/${name}`, 'utf8');
write('takes/Zoë.wav', 'bytes');

async function fieldsIn(contents, given = {}) {
  const { takes } = await manifestTakes(write('class.csv', contents), given);
  return Promise.all(takes.map((take) => take.load().then(([, fields]) => fields, String)));
}

test("the class guide's commands give a table and a report that agree", async () => {
  const guide = readFileSync('docs/classes.md', 'utf8');
  cpSync('docs/samples', `${scratch}/docs/samples`, { recursive: true });
  for (const cell of parse(read('docs/samples/class.csv')).flat()) expect(guide).toContain(`| ${cell} `);
  for (const [, command] of guide.matchAll(/^npx phonemark (.*)/gm))
    expect((await phonemark(command.split(' '))).code).toBe(0);

  const rows = parse(read('marks.csv'), { columns: true, bom: true });
  expect(rows).toMatchObject([
    { subject: 'Ana', wordsCorrect: '12', errors: '0', wrongWords: '' },
    { subject: 'Ben', mispronounced: 'little' },
    { subject: 'Cho', wordsCorrectPerMinute: '12', errors: '1', readingSeconds: '60', wrongWords: 'green' },
  ]);
  const report = read('report.html');
  for (const { subject, wordsCorrectPerMinute } of rows)
    expect(report).toMatch(new RegExp(`>${subject}</a>.*\n.*<b>${wordsCorrectPerMinute}</b>`));
  expect(report).toMatch(/class="skipped"[^>]*>green<.*class="unreached"[^>]*>The sea is calm tonight\.</);
  expect(report).toMatch(/The recording ends 5\d s before the clock/);
  expect(report).not.toMatch(/<script|<link|src=|url\(|href="[^#]/);
});

test('in the report, names and passages stay text, and a pupil who was not scored has the cause', async () => {
  const rows = [
    ['pupil', 'audio', 'text'],
    ['Ann <b> & "Co"', RIGHT, `${BOAT} <img>`],
    ['Bo', 'lost.wav', BOAT],
  ];
  const { code, stdout } = await phonemark([
    'score',
    '--manifest',
    write('odd.csv', stringify(rows)),
    '--format',
    'html',
  ]);
  expect(code).toBe(1);
  expect(stdout).toContain('Ann &lt;b&gt; &amp; &quot;Co&quot;');
  expect(stdout).not.toContain('<img');
  expect(stdout).toMatch(/<h3>Bo .*\n.*Not scored: Cannot read .*lost\.wav: there is no such file/);
});

const TABBED =
  'Pupil\tAudio\tText\tTimed seconds\r\nZoë\ttakes\\Zoë.wav\t"Yes, it’s\n""mine""; go"\t59,5\r\n\t\t\t\r\n';

test.each([
  ['CSV UTF-8', `\ufeff${TABBED.replace('59,5', '59.5').replaceAll('\t', ',')}`],
  ['CSV with semicolons', TABBED.replaceAll('\t', ';')],
  ['CSV that names its separator', `sep=;\r\n${TABBED.replaceAll('\t', ';')}`],
  ['CSV in Windows-1252', Buffer.from(TABBED.replaceAll('\t', ';').replace('’', '\x92'), 'latin1')],
  ['Unicode Text', Buffer.from(`\ufeff${TABBED}`, 'utf16le')],
])('a sheet saved as %s has the same row', async (_, contents) => {
  expect(await fieldsIn(contents)).toEqual([{ subject: 'Zoë', text: 'Yes, it’s\n"mine"; go', timedSeconds: 59.5 }]);
});

test("a row's cells override the options, other columns are named, and a bad row stops no other", async () => {
  const sheet = `AUDIO,subject,Name,strictness,accent,choices,practice,Notes
takes/Zoë.wav,007,Zoë,Lenient,EN-gb,ship | sheep,ko,shy
takes/Zoë.wav
,008
takes/Zoë.wav,009,,,,,,shy,today
takes/Zoë.wav,010,,,,"[""ship"""`;
  const given = { text: 'ship', strictness: 'strict' };
  const own = { subject: '007', strictness: 'lenient', accent: 'en-GB', choices: ['ship', 'sheep'] };
  expect(await fieldsIn(sheet, given)).toEqual([
    { text: 'ship', ...own, practice: { firstLanguage: 'ko' } },
    given,
    expect.stringMatching(/Line 4 .* names no recording/),
    expect.stringMatching(/Line 5 .* more cells/),
    expect.stringMatching(/Line 6 .* "choices", is not JSON/),
  ]);
  expect(notes).toHaveBeenLastCalledWith('Passed over the columns "Name", "Notes".');
});

test.each([
  [Buffer.from('PK\x03\x04\x14\0'), 'is a workbook'],
  [Buffer.from('audio,text\na.wav,don\xd5t', 'latin1'), 'CSV UTF-8'],
  [Buffer.from('audio,text,pupil\na.wav,go,\xc8\xe2\xe0\xed', 'latin1'), 'CSV UTF-8'],
  ['Class 3B\naudio,text\na.wav,go', 'must name its columns'],
  ['audio,pupil\na.wav,Ann', '--text-file'],
  ['audio,text,Text\na.wav,go,stop', 'two columns named "text"'],
  ['audio,text\r\n,\r\n', 'no row'],
  ['audio,text\na.wav,"go', 'cannot be read as a table'],
])('sheet %# is refused: %j', async (contents, cause) => {
  await expect(fieldsIn(contents)).rejects.toThrow(cause);
});

test('any cells come back as they were saved', () => {
  const cell = fc.stringMatching(/^[a-z"][a-z ,;\t"\né’]{0,8}[a-z"]$/);
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell)), fc.constantFrom(',', ';', '\t'), (cells, delimiter) => {
      const saved = stringify([['audio', 'text'], ...cells], {
        delimiter,
        record_delimiter: '\r\n',
        quoted_match: '\n',
      });
      expect(parseSpreadsheet(saved, 'class.csv').rows.map((row) => row.cells)).toEqual(cells);
    }),
  );
});
