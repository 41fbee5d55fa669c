// The engine in the test's own process. Only tests of the service itself need workerd (worker.ts).

import { readFile } from 'node:fs/promises';
import { commandHost } from '../../engine/hosts/node-command.ts';
import { createEngine } from '../../engine/index.ts';
import { wav } from './sound.ts';

export { BOAT, faults, GOAT } from './prompts.ts';

export const engine = createEngine(commandHost());

export async function file(path) {
  return new Uint8Array(await readFile(path));
}

export async function json(path) {
  return JSON.parse(await readFile(path, 'utf8'));
}

export function decode(bytes) {
  return engine.decode(bytes);
}

export async function samplesOf(path) {
  return (await decode(await file(path))).samples;
}

/** `audio` is samples, or a file's bytes. */
export function assess(audio, text, fields) {
  return engine.assess({ audio: audio instanceof Int16Array ? wav(audio) : audio, text, ...fields });
}
