// The commands for a tenant's tokens and results, which call a running service.

import { writeFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { type Page, strictnessSchema } from '../../shared/assessment.ts';
import { MAX_AUDIO_SECONDS, MAX_PAGE_ROWS, MAX_RETAIN_SECONDS } from '../../shared/limits.ts';
import { parseJson, readLines } from '../../shared/node/files.ts';
import { printableLine, table } from '../../shared/node/terminal.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import { attemptsSchema, type SummaryQuery, type TokenRequest } from '../../shared/requests.ts';
import type { PhoneRecord, SubjectSummary } from '../../shared/summary.ts';
import type { ListFilter } from '../library/index.ts';
import { accentOption, numberFrom, parseChoices, wholeNumber } from './arguments.ts';
import { type CommandOptions, callService, serviceCommand } from './service-command.ts';

const WEAKEST_SHOWN = 5;
/** Each row of a table is fetched from where its assessment is kept. */
const TABLE_TIMEOUT_MS = 600_000;

type TokenOptions = CommandOptions & Omit<TokenRequest, 'subject' | 'texts'> & { textsFile?: string };

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function soundRow({ ipa, tries, errors, heard }: PhoneRecord): string[] {
  const instead = heard.map((sound) => `/${sound.ipa}/ ${sound.count}`).join(', ');
  return [`/${ipa}/`, `${errors} of ${tries}`, instead];
}

function renderSummary({ assessments, unscorable, failed, processing, texts, scores, phones }: SubjectSummary): string {
  const others = Object.entries({ unscorable, failed, 'more still processing': processing });
  const counts = [
    counted(assessments, 'assessment'),
    ...others.filter(([, count]) => count).map(([name, count]) => `${count} ${name}`),
  ];
  const heading = `${counts.join(', ')}. ${counted(texts, 'text')} scored.`;
  if (!scores) return heading;
  const rows = Object.entries(scores).map(([name, own]) => [name, String(own.value), own.standardError.toFixed(1)]);
  const weakest = phones.filter(({ errors }) => errors).slice(0, WEAKEST_SHOWN);
  return [
    heading,
    table([['', 'score', 'standard error'], ...rows]),
    weakest.length ? table([['weakest', 'wrong', 'said instead'], ...weakest.map(soundRow)]) : 'No sound was wrong.',
  ].join('\n\n');
}

function renderPage({ assessments, cursor }: Page): string {
  const rows = assessments.map(({ id, createdAt, subject = '', reference = '', status, reason, scores }) =>
    [id, createdAt, subject, reference, String(scores?.overall ?? reason ?? status)].map(printableLine),
  );
  const more = cursor ? `\nThere are more. Add --cursor ${cursor}, or --csv for all.` : '';
  return table([['id', 'created', 'subject', 'reference', 'overall'], ...rows]) + more;
}

async function createToken(subject: string, { url, json, textsFile, ...asked }: TokenOptions): Promise<void> {
  const texts = textsFile === undefined ? undefined : (await readLines(textsFile)).map(({ line }) => line);
  if (texts?.length === 0) throw new UsageError(`${textsFile} is empty.`);
  return callService(
    { url, json },
    {
      ask: (client) => client.createToken({ ...asked, subject, texts }),
      render: (made) => table([...Object.entries(made), ['page', `${url.replace(/\/+$/, '')}/#token=${made.token}`]]),
    },
  );
}

function list({ url, json, csv, ...filter }: CommandOptions & ListFilter & { csv?: boolean }): Promise<void> {
  if (!csv) return callService({ url, json }, { ask: (client) => client.list(filter), render: renderPage });
  return callService(
    { url },
    {
      ask: async (client) => (await client.listCsv(filter, { timeoutMs: TABLE_TIMEOUT_MS })).arrayBuffer(),
      // A Buffer keeps the byte-order mark, which Excel needs.
      render: (file) => Buffer.from(file).toString().trimEnd(),
    },
  );
}

function saveAudio(id: string, { out, ...options }: CommandOptions & { out: string }): Promise<void> {
  return callService(options, {
    ask: async (client) => {
      const { audio } = await client.get(id);
      await writeFile(out, Buffer.from(await (await client.audio(id)).arrayBuffer())).catch((error: Error) => {
        throw new UsageError(`Cannot write ${out}: ${error.message}`);
      });
      return audio;
    },
    render: ({ durationSeconds, format }) => `${out} has the recording: ${durationSeconds} s of ${format}.`,
  });
}

function withFilters(command: Command): Command {
  return command
    .option('--reference <id>', 'only those of this exam, item or lesson')
    .option('--token-id <id>', 'only those made with this token')
    .option('--from <date>', 'the first day in UTC, such as 2027-01-01, or an exact time')
    .option('--to <date>', 'the last day in UTC, or an exact time');
}

function addTokens(tokens: Command): void {
  const count = wholeNumber(1, Number.MAX_SAFE_INTEGER);
  serviceCommand(tokens, 'create <subject>', 'make a token, and a link to the page')
    .option('--text <text>', 'the only prompt that it may score')
    .addOption(new Option('--texts-file <file>', "a sitting's prompts, one a line").conflicts('text'))
    .option('--show-texts', 'let its holder read the prompts, so that the page can show them')
    .option('--max-assessments <count>', 'attempts, for each prompt', count)
    .option('--ttl-seconds <count>', 'how long it works (default: 900)', count)
    .option('--reference <id>', 'the exam, item or lesson')
    .option('--any-reference', 'let the app choose each reference')
    .option('--retain-audio-seconds <count>', 'how long its recordings are kept', wholeNumber(0, MAX_RETAIN_SECONDS))
    .option('--pronunciations <json>', 'such as [{"word":"live","accept":["L IH1 V"]}]', (json) =>
      parseJson(json, '--pronunciations'),
    )
    .option('--choices <texts>', '"ship|sheep", or a JSON list', (text) => parseChoices(text, '--choices'))
    .option('--timed-seconds <seconds>', 'the length of a timed reading', numberFrom(1, MAX_AUDIO_SECONDS))
    .addOption(accentOption('whose pronunciations are right'))
    .addOption(new Option('--strictness <level>', 'how readily a sound is marked').choices(strictnessSchema.options))
    .option('--model <name>', 'refuse to score with any other model')
    .action(createToken);
}

export function addSittingCommands(program: Command): void {
  addTokens(program.command('tokens').description('make tokens for apps and candidates, with PHONEMARK_API_KEY'));
  withFilters(serviceCommand(program, 'summary <subject>', "a subject's mean scores and weakest sounds"))
    .addOption(
      new Option('--attempts <which>', 'which count, at each text (default: all)').choices(attemptsSchema.options),
    )
    .action((subject: string, { url, json, ...filter }: CommandOptions & SummaryQuery) =>
      callService({ url, json }, { ask: (client) => client.summary(subject, filter), render: renderSummary }),
    );
  withFilters(serviceCommand(program, 'list', "list a service's assessments, newest first"))
    .option('--subject <id>', "only this subject's")
    .option('--limit <count>', 'how many (default: 20)', wholeNumber(1, MAX_PAGE_ROWS))
    .option('--cursor <cursor>', 'go on from an earlier page')
    .addOption(new Option('--csv', 'print all of them as CSV').conflicts(['json', 'limit', 'cursor']))
    .action(list);
  serviceCommand(program, 'audio <id>', "save an assessment's recording, if it is kept")
    .requiredOption('--out <file>', 'where it goes')
    .action(saveAudio);
}
