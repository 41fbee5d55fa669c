// The commands for tenants, keys and usage, which call a running service.

import { type Command, Option } from 'commander';
import { stringify } from 'csv-stringify/sync';
import type { Key, ShownKey, Tenant, Usage } from '../../shared/accounts.ts';
import { table } from '../../shared/node/terminal.ts';
import { wholeNumber } from './arguments.ts';
import { type CommandOptions, callService, type ServiceCall, serviceCommand } from './service-command.ts';

type Options = CommandOptions & Record<string, unknown>;

type Call = [method: string, path: string, body?: object];

function run<T>(
  options: Options,
  call: Call,
  render: (answer: T) => string,
  keyIn: ServiceCall<T>['keyIn'] = 'PHONEMARK_ADMIN_KEY',
): Promise<void> {
  return callService(options, { keyIn, ask: (client) => client.request<T>(...call), render });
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
    .option('--retain-audio-seconds <count>', 'how long recordings are kept, for appeals', count)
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
  withSettings(serviceCommand(tenants, 'create <name>', 'make a tenant'))
    .addOption(new Option('--jurisdiction <where>', 'where its assessments are stored').choices(['eu']))
    .action((name, options) => run(options, ['POST', path(), { name, ...settingsOf(options) }], renderTenant));
  serviceCommand(tenants, 'list', 'list the tenants').action((options) =>
    run<{ tenants: Tenant[] }>(options, ['GET', path()], (all) =>
      table([['id', 'name', 'created'], ...all.tenants.map(({ id, name, createdAt }) => [id, name, createdAt])]),
    ),
  );
  serviceCommand(tenants, 'show <tenant>', "show a tenant's settings").action((id, options) =>
    run(options, ['GET', path(id)], renderTenant),
  );
  withSettings(serviceCommand(tenants, 'set <tenant>', "change a tenant's settings"))
    .option('--name <name>', 'a new name')
    .action((id, options) => run(options, ['PATCH', path(id), settingsOf(options)], renderTenant));
}

function addKeys(keys: Command): void {
  serviceCommand(keys, 'create <tenant>', 'make a key, and show it once')
    .option('--name <name>', 'what it is for')
    .action((id, options) => run(options, ['POST', path(id, 'keys'), { name: options.name }], renderNewKey));
  serviceCommand(keys, 'list <tenant>', "list a tenant's keys").action((id, options) =>
    run<{ keys: Key[] }>(options, ['GET', path(id, 'keys')], (all) =>
      table([
        ['id', 'name', 'created', 'revoked'],
        ...all.keys.map((key) => [key.id, key.name ?? '', key.createdAt, key.revokedAt ?? '']),
      ]),
    ),
  );
  serviceCommand(keys, 'rotate <tenant> <key-id>', 'make a new key, and revoke the old one later')
    .option('--grace-seconds <count>', 'how long the old one works (default: a day)', wholeNumber(0, 30 * 86_400))
    .action((id, key, options) =>
      run(options, ['POST', path(id, 'keys', key, 'rotate'), { graceSeconds: options.graceSeconds }], renderNewKey),
    );
  serviceCommand(keys, 'revoke <tenant> <key-id>', 'revoke a key and its tokens').action((id, key, options) =>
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
  serviceCommand(
    program,
    'usage [tenant]',
    "what was billed: a tenant's with PHONEMARK_ADMIN_KEY, or your own with PHONEMARK_API_KEY",
  )
    .option('--from <date>', 'the first day, such as 2027-01-01 (default: the first of the month)')
    .option('--to <date>', 'the last day (default: today)')
    .addOption(new Option('--csv', 'print CSV').conflicts('json'))
    .action(usage);
}
