import { Command, Option } from 'commander';
import { PART_NAMES, SET_NAMES } from '../../models/evaluation/names.ts';
import project from '../../package.json' with { type: 'json' };
import { strictnessSchema } from '../../shared/assessment.ts';
import { LANGUAGES } from '../../shared/confusions.ts';
import { MAX_AUDIO_SECONDS } from '../../shared/limits.ts';
import { printable } from '../../shared/node/terminal.ts';
import { accentOption, numberFrom, wholeNumber } from './arguments.ts';
import { addOperatorCommands } from './operator.ts';
import { FORMATS } from './score/output.ts';
import { check, score } from './score/score.ts';
import { addSittingCommands } from './sittings.ts';

const STUDY_PARTS = ['yang', 'yoon', 'subsets'];
const MODELS = ['--models <dir>', 'a folder of models to use in place of the shipped ones'] as const;

const program = new Command('phonemark')
  .description('Says which sounds and words of English read aloud were mispronounced.')
  .version(project.version)
  .showHelpAfterError('Add --help for the options.')
  .addHelpText(
    'afterAll',
    '\nExit codes: 0 answered, unscorable too; 1 refused or failed; 2 a mistake in the command or its files.',
  )
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2));

function clientCommand(name: string): Command {
  return program
    .command(name)
    .option('--json', 'print JSON')
    .addOption(
      new Option(
        '--url <url>',
        'use this service, with the key in PHONEMARK_API_KEY, instead of this machine',
      ).conflicts('models'),
    )
    .option(...MODELS);
}

function promptCommand(name: string): Command {
  return clientCommand(name)
    .addOption(new Option('--text <text>', 'the prompt').conflicts('textFile'))
    .option('--text-file <file>', 'a UTF-8 file with the prompt')
    .option('--pronunciations <json>', 'such as [{"word":"live","accept":["L IH1 V"]}]')
    .addOption(accentOption('whose pronunciations are right (default: any)'));
}

promptCommand('score')
  .description('score a recording of a prompt, a folder of them, or a list')
  .argument('[path]', 'a recording in any common format, or a folder where NAME.txt is the prompt of NAME.wav')
  .option(
    '--manifest <list>',
    'a CSV spreadsheet with the columns audio and text, or JSON lines; paths start from its folder',
  )
  .option('--choices <texts>', 'which of these was said: "ship|sheep", or a JSON list')
  .option('--timed-seconds <seconds>', 'a timed reading: later words are not counted', numberFrom(1, MAX_AUDIO_SECONDS))
  .option('--practice <language>', `add feedback for a first language: ${Object.keys(LANGUAGES).join(', ')}`)
  .addOption(
    new Option('--strictness <level>', 'how readily a sound is marked (default: standard)').choices(
      strictnessSchema.options,
    ),
  )
  .addOption(
    new Option('--format <format>', 'by default the ending of --out, or text; --json is jsonl')
      .choices(FORMATS)
      .conflicts('json'),
  )
  .option('--out <path>', 'a file to write; for many TextGrids, a folder')
  .addHelpText(
    'after',
    `
Examples:
  phonemark score take.m4a --text "I think so"
  phonemark score class/ --text-file passage.txt --out marks.csv
  phonemark score --manifest class.csv --timed-seconds 60 --out report.html
  phonemark score take.m4a --choices "ship|sheep"`,
  )
  .action(score);

promptCommand('check').description('show how a prompt will be read').argument('[text]', 'the prompt').action(check);

clientCommand('evaluate')
  .description('measure agreement with experts, the errors that are caught, and false alarms')
  .argument('<corpus>', "a folder of corpora (docs/accuracy.md), or one in speechocean762's layout")
  .addOption(
    new Option('--split <name>', 'dev is every fifth speaker of the training sets')
      .choices(['test', 'dev', 'train'])
      .default('test'),
  )
  .addOption(new Option('--parts <names...>', 'which to run (default: all)').choices(PART_NAMES))
  .addOption(new Option('--sets <names...>', 'which corpora to read (default: all)').choices(SET_NAMES))
  .option('--natives <dir>', "native speech in LibriSpeech's layout, in place of the folder's librispeech")
  .option('--planted <dir>', "errors planted by a synthetic voice, in place of the folder's planted")
  .option('--group-by <traits...>', 'age, gender or both', ['age', 'gender'])
  .option('--trials <count>', 'edits of each kind; 0 for none (default: 300 on test, or 120)', wholeNumber(0, 100_000))
  .option('--limit <count>', 'the most recordings to take from each corpus', wholeNumber(1, 1_000_000))
  .option('--misses <file>', 'list the trials that came out wrong, as JSON lines')
  .option('--report <file>', 'where the HTML report goes', 'phonemark-report.html')
  .action(async (corpus, options) => (await import('./evaluate.ts')).evaluate(corpus, options));

program
  .command('train')
  .description("fit the classifier to your own raters' marks (needs uv, for Python)")
  .argument('<corpus>', "a table of marked words, a folder with words.csv, or a corpus in speechocean762's layout")
  .requiredOption('--out <dir>', 'a new folder for the models')
  .action(async (corpus, options) => (await import('./fit/train.ts')).train(corpus, options));

program
  .command('study')
  .description('repeat the experiments of Yang (2015) and Yoon et al. (2010) (needs uv, for Python)')
  .argument('<corpus>', "speechocean762's folder")
  .requiredOption('--natives <dir>', "native speech to fit on, in LibriSpeech's layout")
  .option('--test-natives <dir>', 'other native speakers, for the artificial errors')
  .option('--out <dir>', 'for tables, plots and work; a second run goes on from it', 'phonemark-study')
  .addOption(new Option('--parts <names...>', 'which to run').choices(STUDY_PARTS).default(STUDY_PARTS))
  .action(async (corpus, options) => (await import('./fit/study.ts')).study(corpus, options));

program
  .command('serve')
  .description('serve the API and the page on this machine (npm start)')
  .option('--port <number>', 'on 127.0.0.1', wholeNumber(0, 65_535), 8787)
  .option('--persist-to <dir>', 'where assessments are stored', '.wrangler/phonemark')
  .option(...MODELS)
  .action(async (options) => (await import('./launch-serve.ts')).launchServe(options));

addSittingCommands(program);
addOperatorCommands(program);

// A reader such as `head` may stop listening.
process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));

try {
  await program.parseAsync();
} catch (error) {
  // By name, because an error from another thread has lost its class.
  if (!(error instanceof Error && ['UsageError', 'ModelError'].includes(error.name))) throw error;
  console.error(`phonemark: ${printable(error.message)}`);
  process.exitCode = 2;
}
