/** One line of JSON. Never give it audio, a prompt, a subject or a key. docs/operating.md lists the events. */
export function log(event: string, fields: object): void {
  console[event.endsWith('_failed') ? 'error' : 'log'](JSON.stringify({ event, version: 1, ...fields }));
}
