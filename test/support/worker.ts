import { env, exports } from 'cloudflare:workers';
import { Chunks } from '../../functions/upload/chunks.ts';
import decoder from '../../functions/upload/ffmpeg/decoder.wasm';
import { decodeRecording } from '../../functions/upload/recording.ts';
import { wav } from './sound.ts';

export const BOAT = 'I think the little boat will sail across the water before dark.';
export const GOAT = 'My sister keeps a white goat in her garden.';

export async function file(path) {
  return new Uint8Array(await (await env.FILES.fetch(`http://files/${path}`)).arrayBuffer());
}

export async function json(path) {
  return JSON.parse(new TextDecoder().decode(await file(path)));
}

export function decode(bytes) {
  return decodeRecording(decoder, new Chunks([bytes]));
}

export async function samplesOf(path) {
  return (await decode(await file(path))).samples;
}

export function call(path, init = {}) {
  const headers = { Authorization: 'Bearer test-key', ...init.headers };
  return exports.default.fetch(`http://phonemark${path}`, { ...init, headers });
}

export function form(fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value instanceof Int16Array) body.set(name, new Blob([wav(value)]));
    else if (value instanceof Uint8Array) body.set(name, new Blob([value]));
    else if (value !== undefined) body.set(name, Array.isArray(value) ? JSON.stringify(value) : value);
  }
  return body;
}

export function post(fields, headers) {
  return call('/v1/assessments', { method: 'POST', body: form(fields), headers });
}

export async function assess(audio, text, pronunciations) {
  return (await post({ audio, text, pronunciations })).json();
}

/** Each word that is not correct, as "spoken:verdict". */
export function faults({ status, reason, words, detail }) {
  if (status !== 'scored') return [detail ?? reason ?? status];
  return words.filter((word) => word.verdict !== 'correct').map((word) => `${word.spoken}:${word.verdict}`);
}
