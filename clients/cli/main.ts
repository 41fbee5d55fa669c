#!/usr/bin/env node
import { Command, InvalidArgumentError, Option } from 'commander';
import { evaluate } from './evaluate/evaluate.ts';
import { check, score } from './score.ts';
import { UsageError } from './usage-error.ts';

function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most)
      throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
    return Number(text);
  };
}

const MODELS = ['--models <dir>', 'a folder of models to use in place of the shipped ones'] as const;

const program = new Command('phonemark')
  .description('Says which sounds and words of English read aloud were mispronounced.')
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2));

function clientCommand(name: string): Command {
  return program
    .command(name)
    .option('--json', 'print JSON')
    .addOption(
      new Option(
        '--url <url>',
        'use this service, with the key in PHONEMARK_API_KEY, instead of a local Worker',
      ).conflicts('models'),
    )
    .option(...MODELS);
}

function promptCommand(name: string): Command {
  return clientCommand(name)
    .addOption(new Option('--text <text>', 'the prompt').conflicts(['textFile', 'manifest']))
    .addOption(new Option('--text-file <file>', 'a UTF-8 file with the prompt').conflicts('manifest'))
    .addOption(
      new Option('--pronunciations <json>', 'such as [{"word":"live","accept":["L IH1 V"]}]').conflicts('manifest'),
    );
}

promptCommand('score')
  .description('score a recording of a prompt, or a list of them')
  .argument('[file]', 'the recording, in any common format')
  .option(
    '--manifest <list.jsonl>',
    'one {"audio", "text", "pronunciations"?} a line, with paths from the list\'s folder',
  )
  .action(score);

promptCommand('check').description('show how a prompt will be read').argument('[text]', 'the prompt').action(check);

clientCommand('evaluate')
  .description("measure agreement with the experts of a corpus in speechocean762's layout")
  .argument('<corpus>', "the corpus's folder")
  .addOption(
    new Option('--split <name>', 'dev is every fifth speaker of train')
      .choices(['test', 'dev', 'train'])
      .default('test'),
  )
  .option('--natives <dir>', "native speech in LibriSpeech's layout, for false alarms")
  .option('--group-by <traits...>', 'age, gender or both', ['age', 'gender'])
  .option('--trials <count>', 'edited prompts of each kind; 0 for none', wholeNumber(0, 100_000), 300)
  .option('--report <file>', 'where the HTML report goes', 'phonemark-report.html')
  .action(evaluate);

program
  .command('serve')
  .description('serve the API on this machine (npm start)')
  .option('--port <number>', 'on 127.0.0.1', wholeNumber(0, 65_535), 8787)
  .option('--persist-to <dir>', 'where assessments are stored', '.wrangler/phonemark')
  .option(...MODELS)
  .action(async (options) => (await import('./serve.ts')).serve(options));

// A reader such as `head` may stop listening.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof UsageError)) throw error;
  console.error(`phonemark: ${error.message}`);
  process.exitCode = 2;
}
