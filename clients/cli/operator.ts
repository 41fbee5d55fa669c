// The commands for tenants, keys and usage, which call a running service.

import { type Command, Option } from 'commander';
import { stringify } from 'csv-stringify/sync';
import type { Key, ShownKey, Tenant, Usage } from '../../shared/accounts.ts';
import { printable, printableJson, table } from '../../shared/node/terminal.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import { Phonemark, PhonemarkError } from '../library/index.ts';
import { wholeNumber } from './arguments.ts';
import { keyFrom } from './service.ts';

interface Options extends Record<string, unknown> {
  url: string;
  json?: boolean;
}

type Call = [method: string, path: string, body?: object];

async function run<T>(
  { url, json }: Options,
  call: Call,
  render: (answer: T) => string,
  variable = 'PHONEMARK_ADMIN_KEY',
): Promise<void> {
  try {
    const answer = await new Phonemark({ url, key: keyFrom(variable) }).request<T>(...call);
    console.log(json ? printableJson(answer ?? {}) : printable(render(answer)));
  } catch (error) {
    if (!(error instanceof PhonemarkError)) throw error;
    if (!error.problem) throw new UsageError(error.message);
    console.error(`Refused: ${printable(error.message)}`);
    process.exitCode = 1;
  }
}

function command(parent: Command, name: string, description: string): Command {
  const url = new Option('--url <url>', 'the service').env('PHONEMARK_URL').default('http://127.0.0.1:8787');
  return parent.command(name).description(description).addOption(url).option('--json', 'print JSON');
}

function path(...parts: string[]): string {
  return ['/v1/tenants', ...parts.map(encodeURIComponent)].join('/');
}

function withSettings(parent: Command): Command {
  const count = wholeNumber(0, Number.MAX_SAFE_INTEGER);
  return parent
    .option('--origins <list>', 'web pages that may use its tokens, with commas, or "none"', (list) =>
      list === 'none' ? [] : list.split(/\s*,\s*/),
    )
    .option('--retain-seconds <count>', 'how long assessments are kept', count)
    .option('--monthly-cap-seconds <count>', 'the most that is billed in a month, or "none"', (text) =>
      text === 'none' ? text : count(text),
    )
    .option('--webhook-url <url>', 'where results are sent, or "none"')
    .option('--stripe-customer-id <id>', 'whom usage is reported for, or "none"');
}

function settingsOf({ url, json, ...settings }: Options): object {
  return Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [name, value === 'none' && name !== 'name' ? null : value]),
  );
}

function renderTenant(tenant: Tenant): string {
  return table(Object.entries(tenant).map(([name, value]) => [name, String(value ?? '') || 'none']));
}

function renderNewKey({ id, key }: ShownKey): string {
  return `Key ${id} is shown this once:\n${key}`;
}

function addTenants(tenants: Command): void {
  withSettings(command(tenants, 'create <name>', 'make a tenant'))
    .addOption(new Option('--jurisdiction <where>', 'where its assessments are stored').choices(['eu']))
    .action((name, options) => run(options, ['POST', path(), { name, ...settingsOf(options) }], renderTenant));
  command(tenants, 'list', 'list the tenants').action((options) =>
    run<{ tenants: Tenant[] }>(options, ['GET', path()], (all) =>
      table([['id', 'name', 'created'], ...all.tenants.map(({ id, name, createdAt }) => [id, name, createdAt])]),
    ),
  );
  command(tenants, 'show <tenant>', "show a tenant's settings").action((id, options) =>
    run(options, ['GET', path(id)], renderTenant),
  );
  withSettings(command(tenants, 'set <tenant>', "change a tenant's settings"))
    .option('--name <name>', 'a new name')
    .action((id, options) => run(options, ['PATCH', path(id), settingsOf(options)], renderTenant));
}

function addKeys(keys: Command): void {
  command(keys, 'create <tenant>', 'make a key, and show it once')
    .option('--name <name>', 'what it is for')
    .action((id, options) => run(options, ['POST', path(id, 'keys'), { name: options.name }], renderNewKey));
  command(keys, 'list <tenant>', "list a tenant's keys").action((id, options) =>
    run<{ keys: Key[] }>(options, ['GET', path(id, 'keys')], (all) =>
      table([
        ['id', 'name', 'created', 'revoked'],
        ...all.keys.map((key) => [key.id, key.name ?? '', key.createdAt, key.revokedAt ?? '']),
      ]),
    ),
  );
  command(keys, 'rotate <tenant> <key-id>', 'make a new key, and revoke the old one later')
    .option('--grace-seconds <count>', 'how long the old one works (default: a day)', wholeNumber(0, 30 * 86_400))
    .action((id, key, options) =>
      run(options, ['POST', path(id, 'keys', key, 'rotate'), { graceSeconds: options.graceSeconds }], renderNewKey),
    );
  command(keys, 'revoke <tenant> <key-id>', 'revoke a key and its tokens').action((id, key, options) =>
    run(options, ['DELETE', path(id, 'keys', key)], () => 'Revoked.'),
  );
}

function usage(
  tenant: string | undefined,
  options: Options & { from?: string; to?: string; csv?: boolean },
): Promise<void> {
  const query = new URLSearchParams({ from: options.from ?? '', to: options.to ?? '' });
  const render = ({ days, ...total }: Usage): string => {
    const rows = [['date', 'assessments', 'billableSeconds'], ...days.map((day) => Object.values(day).map(String))];
    return options.csv
      ? stringify(rows).trimEnd()
      : table([...rows, ['total', String(total.assessments), String(total.billableSeconds)]]);
  };
  return run(
    options,
    ['GET', `${tenant ? path(tenant) : '/v1'}/usage?${query}`],
    render,
    tenant ? undefined : 'PHONEMARK_API_KEY',
  );
}

export function addOperatorCommands(program: Command): void {
  addTenants(program.command('tenants').description('make and change tenants, with PHONEMARK_ADMIN_KEY'));
  addKeys(program.command('keys').description('make, rotate and revoke keys, with PHONEMARK_ADMIN_KEY'));
  command(
    program,
    'usage [tenant]',
    "what was billed: a tenant's with PHONEMARK_ADMIN_KEY, or your own with PHONEMARK_API_KEY",
  )
    .option('--from <date>', 'the first day, such as 2027-01-01 (default: the first of the month)')
    .option('--to <date>', 'the last day (default: today)')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .action(usage);
}
