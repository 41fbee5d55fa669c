import { WorkerEntrypoint } from 'cloudflare:workers';

/** One line of JSON. Never give it audio, a prompt, a subject or a key. docs/operating.md lists the events. */
export function log(event: string, fields: object): void {
  console[event.endsWith('_failed') ? 'error' : 'log'](JSON.stringify({ event, version: 1, ...fields }));
}

/** Writes a line from an invocation of its own, which has no address for the platform to attach. */
export class Logger extends WorkerEntrypoint<Cloudflare.Env> {
  write(event: string, fields: object): void {
    log(event, fields);
  }
}
