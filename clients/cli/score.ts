import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import type { Assessment } from '../../shared/assessment.ts';
import { Problem, type ProblemBody } from '../../shared/problem.ts';
import { parseJson, readBytes, readLines, readText } from './files.ts';
import { printable, renderAssessment, renderParts } from './render.ts';
import { type Fields, isProblem, type Service, type ServiceOptions, withService } from './service.ts';
import { UsageError } from './usage-error.ts';

export interface PromptOptions extends ServiceOptions {
  text?: string;
  textFile?: string;
  pronunciations?: string;
  json?: boolean;
}

const lineSchema = z.looseObject({ audio: z.string(), text: z.string() });

async function fieldsOf({ text, textFile, pronunciations }: PromptOptions): Promise<Fields> {
  const prompt = textFile === undefined ? text : await readText(textFile);
  if (prompt === undefined) throw new UsageError('Give the prompt with --text or --text-file.');
  return {
    text: prompt,
    pronunciations: pronunciations === undefined ? undefined : parseJson(pronunciations, '--pronunciations'),
  };
}

/** Prints an answer, and sets the exit code to 1 if it is a refusal or a failure. */
function print<T extends object>(
  answer: T | ProblemBody,
  json: boolean | undefined,
  render: (answer: T) => string,
): void {
  if (isProblem(answer) || ('status' in answer && answer.status === 'failed')) process.exitCode = 1;
  if (json) console.log(JSON.stringify(answer));
  else if (isProblem(answer)) console.error(`Refused: ${printable(answer.detail)}`);
  else console.log(render(answer));
}

async function scoreLine(
  service: Service,
  line: string,
  where: string,
  folder: string,
): Promise<Assessment | ProblemBody> {
  let request: [Uint8Array<ArrayBuffer>, Fields];
  try {
    const { data } = lineSchema.safeParse(parseJson(line, where));
    if (!data) throw new UsageError(`${where} must be an object with the strings "audio" and "text".`);
    const { audio, ...fields } = data;
    request = [await readBytes(resolve(folder, audio.replaceAll('\\', '/'))), fields];
  } catch (error) {
    if (error instanceof UsageError) return new Problem('invalid_request', error.message).toJSON();
    throw error;
  }
  return service.assess(...request);
}

async function scoreManifest(manifest: string, options: PromptOptions): Promise<void> {
  const lines = await readLines(manifest);
  if (lines.length === 0) throw new UsageError(`${manifest} is empty.`);
  await withService(options, async (service) => {
    for (const { line, number } of lines) {
      const where = `Line ${number} of ${manifest}`;
      if (!options.json) console.log(`${number > lines[0]!.number ? '\n' : ''}${where}`);
      print(await scoreLine(service, line, where, dirname(manifest)), options.json, renderAssessment);
    }
  });
}

export async function score(file: string | undefined, options: PromptOptions & { manifest?: string }): Promise<void> {
  if ((file === undefined) === (options.manifest === undefined))
    throw new UsageError('Give either one recording or --manifest.');
  if (file === undefined) return scoreManifest(options.manifest!, options);
  const [audio, fields] = [await readBytes(file), await fieldsOf(options)];
  print(await withService(options, (service) => service.assess(audio, fields)), options.json, renderAssessment);
}

export async function check(text: string | undefined, options: PromptOptions): Promise<void> {
  const fields = await fieldsOf({ text, ...options });
  print(await withService(options, (service) => service.check(fields)), options.json, ({ parts }) =>
    renderParts(parts),
  );
}
