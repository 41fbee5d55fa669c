// What the commands that call a running service share: its address, the key, and how an answer or a refusal is printed.

import { type Command, Option } from 'commander';
import { printable, printableJson } from '../../shared/node/terminal.ts';
import { UsageError } from '../../shared/node/usage-error.ts';
import { Phonemark, PhonemarkError } from '../library/index.ts';
import { keyFrom } from './service.ts';

export interface CommandOptions {
  url: string;
  json?: boolean;
}

export interface ServiceCall<T> {
  /** The variable that holds the key. By default, a tenant's. */
  keyIn?: 'PHONEMARK_API_KEY' | 'PHONEMARK_ADMIN_KEY';
  ask(client: Phonemark): Promise<T>;
  render(answer: T): string;
}

export function serviceCommand(parent: Command, name: string, description: string): Command {
  const url = new Option('--url <url>', 'the service').env('PHONEMARK_URL').default('http://127.0.0.1:8787');
  return parent.command(name).description(description).addOption(url).option('--json', 'print JSON');
}

export async function callService<T>({ url, json }: CommandOptions, call: ServiceCall<T>): Promise<void> {
  try {
    const answer = await call.ask(new Phonemark({ url, key: keyFrom(call.keyIn ?? 'PHONEMARK_API_KEY') }));
    console.log(json ? printableJson(answer ?? {}) : printable(call.render(answer)));
  } catch (error) {
    if (!(error instanceof PhonemarkError)) throw error;
    if (!error.problem) throw new UsageError(error.message);
    console.error(`Refused: ${printable(error.message)}`);
    process.exitCode = 1;
  }
}
