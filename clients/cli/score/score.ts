import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Assessment } from '../../../shared/assessment.ts';
import { parseJson, readBytes, readText } from '../../../shared/node/files.ts';
import { progress } from '../../../shared/node/progress.ts';
import { printable } from '../../../shared/node/terminal.ts';
import { UsageError } from '../../../shared/node/usage-error.ts';
import { Problem, type ProblemBody } from '../../../shared/problem.ts';
import { renderAssessment, renderParts } from '../render.ts';
import { type Fields, isProblem, type Service, type ServiceOptions, withService } from '../service.ts';
import { type Format, openOutput } from './output.ts';
import { folderTakes, manifestTakes, type Take } from './takes.ts';

export interface PromptOptions extends ServiceOptions {
  text?: string;
  textFile?: string;
  pronunciations?: string;
  json?: boolean;
}

export interface ScoreOptions extends PromptOptions {
  manifest?: string;
  practice?: string;
  format: Format;
  out?: string;
}

/** The service checks them. */
async function fieldsOf({
  text,
  textFile,
  pronunciations,
  practice,
}: PromptOptions & { practice?: string }): Promise<Partial<Fields>> {
  return {
    text: textFile === undefined ? text : await readText(textFile),
    pronunciations: pronunciations === undefined ? undefined : parseJson(pronunciations, '--pronunciations'),
    practice: practice && { firstLanguage: practice },
  } as Partial<Fields>;
}

function withPrompt({ text, ...fields }: Partial<Fields>): Fields {
  if (text === undefined) throw new UsageError('Give the prompt with --text or --text-file.');
  return { text, ...fields };
}

async function takesOf(
  path: string | undefined,
  options: ScoreOptions,
): Promise<[source: 'file' | 'folder' | 'manifest', Take[]]> {
  if ((path === undefined) === (options.manifest === undefined))
    throw new UsageError('Give either one recording or --manifest, or a folder.');
  if (path === undefined) return ['manifest', await manifestTakes(options.manifest!)];
  const fields = await fieldsOf(options);
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return ['folder', await folderTakes(path, fields)];
  const loaded: [Uint8Array, Fields] = [await readBytes(path), withPrompt(fields)];
  return ['file', [{ name: path, load: async () => loaded }]];
}

async function assess(service: Service, take: Take): Promise<Assessment | ProblemBody> {
  const loaded = await take.load().catch((error: unknown) => {
    if (error instanceof UsageError) return new Problem('invalid_request', error.message).toJSON();
    throw error;
  });
  return isProblem(loaded) ? loaded : service.assess(...loaded);
}

export async function score(path: string | undefined, options: ScoreOptions): Promise<void> {
  const [source, takes] = await takesOf(path, options);
  const [format, { out }] = [options.json ? 'jsonl' : options.format, options];
  if (out && [path, options.manifest, options.textFile].some((input) => input && resolve(input) === resolve(out)))
    throw new UsageError(`--out would write over ${out}, which is to be read.`);
  const write = openOutput(format, out, source);
  const show = progress('Scoring', takes.length);
  await withService(options, async (service) => {
    for (const [index, take] of takes.entries()) {
      const answer = await assess(service, take);
      if (process.stderr.isTTY) process.stderr.write('\x1b[K');
      write(take.name, answer);
      const whose = source === 'file' ? '' : `${printable(take.name)}: `;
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
  const fields = withPrompt(await fieldsOf({ text, ...options }));
  const answer = await withService(options, (service) => service.check(fields));
  if (isProblem(answer)) process.exitCode = 1;
  if (options.json) console.log(JSON.stringify(answer));
  else if (isProblem(answer)) console.error(`Refused: ${printable(answer.detail)}`);
  else console.log(renderParts(answer.parts));
}
