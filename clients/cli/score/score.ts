import { statSync } from 'node:fs';
import { parse, resolve } from 'node:path';
import { inOrder } from '../../../engine/hosts/node-pool.ts';
import type { Accent, Assessment, Strictness } from '../../../shared/assessment.ts';
import { parseJson, readBytes, readText } from '../../../shared/node/files.ts';
import { progress } from '../../../shared/node/progress.ts';
import { printable, printableJson, printableLine } from '../../../shared/node/terminal.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import { Problem, type ProblemBody } from '../../../shared/problem.ts';
import { parseChoices } from '../arguments.ts';
import { renderAssessment, renderParts } from '../render.ts';
import { type Fields, isProblem, type ServiceOptions } from '../service.ts';
import { manifestTakes } from './manifest.ts';
import { type Format, formatOf, openOutput } from './output.ts';
import { type Scorer, withScorer } from './scorer.ts';
import { folderTakes, hasPrompt, type Take, type Takes } from './takes.ts';

export interface PromptOptions extends ServiceOptions {
  text?: string;
  textFile?: string;
  pronunciations?: string;
  accent?: Accent;
  json?: boolean;
}

export interface ScoreOptions extends PromptOptions {
  manifest?: string;
  practice?: string;
  strictness?: Strictness;
  choices?: string;
  timedSeconds?: number;
  format?: Format;
  out?: string;
}

/** Only those that were given. The engine or the service checks them. */
async function fieldsOf(options: Partial<ScoreOptions>): Promise<Fields> {
  const { text, textFile, pronunciations, practice, accent, strictness, choices, timedSeconds } = options;
  const fields = {
    text: textFile === undefined ? text : await readText(textFile),
    pronunciations: pronunciations === undefined ? undefined : parseJson(pronunciations, '--pronunciations'),
    practice: practice && { firstLanguage: practice },
    accent,
    strictness,
    choices: choices === undefined ? undefined : parseChoices(choices, '--choices'),
    timedSeconds,
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

function noPrompt(): UsageError {
  return new UsageError('Give the prompt with --text or --text-file.');
}

async function takesOf(path: string | undefined, options: ScoreOptions): Promise<Takes> {
  if ((path === undefined) === (options.manifest === undefined))
    throw new UsageError('Give either one recording or --manifest, or a folder.');
  const fields = await fieldsOf(options);
  if (path === undefined) return manifestTakes(options.manifest!, fields);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory())
    return { source: 'folder', takes: await folderTakes(path, fields, options) };
  if (/\.([ct]sv|xlsx?|jsonl)$/i.test(path)) throw new UsageError(`Give a list of recordings with --manifest ${path}.`);
  const audio = await readBytes(path);
  if (!hasPrompt(fields)) throw noPrompt();
  return { source: 'file', takes: [{ name: path, load: async () => [audio, fields] }] };
}

async function assess(scorer: Scorer, take: Take): Promise<Assessment | ProblemBody> {
  const loaded = await take.load().catch((error: unknown) => {
    if (error instanceof UsageError) return new Problem('invalid_request', error.message).toJSON();
    throw error;
  });
  return isProblem(loaded) ? loaded : scorer.assess(...loaded);
}

export async function score(path: string | undefined, options: ScoreOptions): Promise<void> {
  const { source, takes } = await takesOf(path, options);
  const { out } = options;
  const format = options.json ? 'jsonl' : formatOf(options);
  if (out && [path, options.manifest, options.textFile].some((input) => input && resolve(input) === resolve(out)))
    throw new UsageError(`--out would write over ${out}, which is to be read.`);
  const title = parse(resolve(path ?? options.manifest!)).name;
  const write = openOutput({ format, out, source, title, count: takes.length });
  const show = progress('Scoring', takes.length);
  await withScorer({ ...options, threads: takes.length }, async (scorer) => {
    const answers = inOrder(takes.entries(), scorer.atOnce, async ([index, take]) => ({
      index,
      take,
      answer: await assess(scorer, take),
    }));
    for await (const { index, take, answer } of answers) {
      if (process.stderr.isTTY) process.stderr.write('\x1b[K');
      write({ take, answer });
      const whose = source === 'file' ? '' : `${printableLine(take.name)}: `;
      if (isProblem(answer) || answer.status === 'failed') process.exitCode = 1;
      if (isProblem(answer) && (out || format !== 'jsonl'))
        console.error(`${whose}Refused: ${printable(answer.detail)}`);
      if (!isProblem(answer) && !answer.scores && format === 'textgrid')
        console.error(whose + renderAssessment(answer));
      if (source !== 'file') show(index + 1);
    }
  });
}

export async function check(text: string | undefined, options: PromptOptions): Promise<void> {
  const { text: prompt, ...fields } = await fieldsOf({ text, ...options });
  if (prompt === undefined) throw noPrompt();
  const answer = await withScorer({ ...options, threads: 1 }, (scorer) => scorer.check({ ...fields, text: prompt }));
  if (isProblem(answer)) process.exitCode = 1;
  if (options.json) console.log(printableJson(answer));
  else if (isProblem(answer)) console.error(`Refused: ${printable(answer.detail)}`);
  else console.log(renderParts(answer.parts));
}
