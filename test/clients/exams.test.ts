import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { Phonemark } from '../../clients/library/index.ts';
import { phonemark, scratch, write } from '../support/cli.ts';
import { sharedServer } from '../support/server.ts';

test("the exam guide's program and commands run against npm start", async () => {
  const { url, key } = await sharedServer();
  const variables = { PHONEMARK_URL: url, PHONEMARK_API_KEY: key, NO_COLOR: '1', FORCE_COLOR: undefined };
  const [program, commands] = [...readFileSync('docs/exams.md', 'utf8').matchAll(/```\w+\n(.*?)```/gs)].map(
    ([, code]) => code,
  );
  mkdirSync(`${scratch}/node_modules`);
  symlinkSync(process.cwd(), `${scratch}/node_modules/phonemark`);
  const options = { cwd: scratch, env: { ...process.env, ...variables } };
  const { stdout } = await promisify(execFile)(process.execPath, [write('exam.mjs', program)], options);
  expect(stdout).toMatch(/^attempts left: \[ 0, 1 \]\noverall \d+ ± \d[\d.]*; weakest sound: θ\n$/);
  const recording = readFileSync('docs/samples/sink.wav');
  expect(readFileSync(`${scratch}/appeal.wav`).equals(recording)).toBe(true);

  const server = new Phonemark({ url, key });
  const listed = async () => (await server.list({ reference: 'spring-exam' })).assessments;
  await expect.poll(listed).toHaveLength(3);
  write('texts.txt', '\uFEFFGood morning.\r\n\r\nGood night.\r\n');
  write('appeal.wav', '');
  const filledIn = commands
    .replace('ASSESSMENT-ID', (await listed())[0].id)
    .replace('2027-01-01', (await listed())[2].createdAt.slice(0, 10))
    .replace(' > results.csv', '');
  const lines = filledIn.trim().split('\n');
  const answers = await Promise.all(lines.map((line) => phonemark(line.split(' ').slice(2), variables)));
  expect(answers.map(({ code, stderr }) => [code, stderr])).toEqual(lines.map(() => [0, '']));
  const [link, summary, table] = answers.map((answer) => answer.stdout);
  expect(await new Phonemark({ url, token: /#token=(\S+)/.exec(link)[1] }).checkToken()).toMatchObject({
    texts: ['Good morning.', 'Good night.'],
    attemptsLeft: [2, 2],
  });
  expect(summary).toMatch(/^2 assessments\. 2 texts scored\..*overall +\d+ +\d.*\/θ\/ +1 of 2/s);
  expect(parse(table, { columns: true, bom: true })).toMatchObject(Array(3).fill({ subject: 'candidate-17' }));
  expect(readFileSync(`${scratch}/appeal.wav`).equals(recording)).toBe(true);
});
