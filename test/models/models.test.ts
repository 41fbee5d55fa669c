import { env } from 'cloudflare:workers';
import { crc32 } from 'node:zlib';
import { dictionary } from 'cmu-pronouncing-dictionary';
import { InferenceSession, Tensor } from 'onnxruntime-web/wasm';
import { expect, test } from 'vitest';
import { Encoder } from '../../engine/acoustic/encoder.ts';
import { frameCount, logMel, speechLevel, stepLevels } from '../../engine/audio/features.ts';
import { WINDOW_FRAMES } from '../../engine/audio/windows.ts';
import { workerdHost } from '../../engine/hosts/workerd.ts';
import { createEngine } from '../../engine/index.ts';
import encoderModule from '../../engine/kernels/encoder/encoder.wasm';
import { Kernels } from '../../engine/kernels/kernels.ts';
import module from '../../engine/kernels/signal/signal.wasm';
import { mean, quantile, sum } from '../../engine/numbers.ts';
import { guessPronunciation } from '../../engine/prompt/letter-to-sound.ts';
import { engine } from '../../functions/engine.ts';
import { join } from '../support/sound.ts';
import { file, json, samplesOf } from '../support/worker.ts';

const read = (name, { models } = engine) => models.open(name, (bytes) => bytes);
const manifest = await engine.manifest();
const acoustic = await read('acoustic');
const encoder = new Encoder(encoderModule, acoustic);

test('the files are those of the manifest, and come to 12 MB at most', async () => {
  const files = await Promise.all(Object.keys(manifest.files).map((name) => read(name)));
  const all = sum(files.map((bytes) => bytes.length));
  expect(all).toBeLessThanOrEqual(12e6);
  const fetch = async (url) => (url.endsWith('.json') ? env.ASSETS.fetch(url) : new Response('other bytes'));
  await expect(read('lexicon', createEngine(workerdHost({ fetch })))).rejects.toThrow('hash');
});

test("the Worker's int8 models give what PyTorch's gave in training, from the same features", async () => {
  const python = await json('test/fixtures/parity.json');
  const [samples, kernels] = [await samplesOf(python.recording), new Kernels(module)];
  const gaps = (ours, theirs, stride = python.stride) => {
    expect(Math.ceil(ours.length / stride)).toBe(theirs.length);
    return theirs.map((value, i) => Math.abs(ours[i * stride] - value));
  };

  const features = logMel(kernels, samples, 0, frameCount(samples), speechLevel(stepLevels(kernels, samples)));
  expect(Math.max(...gaps(features, python.features))).toBeLessThan(1e-4);
  for (const [name, ours] of Object.entries(encoder.encode(features)))
    expect(mean(gaps(ours, python[name])), name).toBeLessThan(0.06);
});

test('our kernels give what the ONNX reference gives in float, at any length and after any other', async () => {
  const reference = await InferenceSession.create(await file('test/fixtures/acoustic-reference.onnx'));
  const views = Object.entries({ int8: Int8Array, int16: Int16Array, float32: Float32Array });
  const weights = Object.fromEntries(views.map(([type, View]) => [type, new Tensor(type, new View(acoustic.buffer))]));
  const samples = join(await samplesOf('docs/samples/right.wav'), await samplesOf('test/fixtures/goat.flac'));
  const kernels = new Kernels(module);
  const featuresOf = (frames) => logMel(kernels, samples, 20, 20 + frames, speechLevel(stepLevels(kernels, samples)));
  const first = encoder.encode(featuresOf(33));
  const gaps = { posteriors: [], sounds: [], stress: [], ratings: [] };
  for (const frames of [WINDOW_FRAMES, 1, 7, 33, 130]) {
    const theirs = await reference.run({ features: new Tensor(featuresOf(frames)), ...weights });
    for (const [name, ours] of Object.entries(encoder.encode(featuresOf(frames)))) {
      expect(ours.length).toBe(theirs[name].size);
      const own = ours.map((value, i) => Math.abs(value - theirs[name].data[i]));
      expect(quantile(own, 1), `${name} of ${frames}`).toBeLessThan(0.6);
      gaps[name] = gaps[name].concat([...own]);
    }
  }
  for (const [name, all] of Object.entries(gaps)) expect(mean(all), name).toBeLessThan(0.06);
  expect(encoder.encode(featuresOf(33))).toEqual(first);
});

test('sums of 16 and of 32 bits give the same numbers, so the CPU does not matter', async () => {
  const [samples, kernels] = [await samplesOf('docs/samples/right.wav'), new Kernels(module)];
  const speech = logMel(kernels, samples, 0, 101, speechLevel(stepLevels(kernels, samples)));
  const [short, long] = [16, 32].map((bits) => new Encoder(encoderModule, acoustic, bits));
  for (const features of [speech, speech.map((_, i) => 50 * Math.sin(i * i))]) {
    expect(short.encode(features)).toEqual(long.encode(features));
    expect(short.encode(features).posteriors.every(Number.isFinite)).toBe(true);
  }
});

test('an acoustic model of another version is refused', () => {
  expect(() => new Encoder(encoderModule, acoustic.with(4, 1))).toThrow('version 3');
});

function editDistance(a, b) {
  let row = [...b.keys(), b.length];
  for (const [i, x] of a.entries()) {
    const next = [i + 1];
    for (const [j, y] of b.entries()) next.push(Math.min(row[j] + Number(x !== y), row[j + 1] + 1, next[j] + 1));
    row = next;
  }
  return row.at(-1);
}

test('letter-to-sound gets at most 8% of the phones wrong in the words set aside', async ({ annotate }) => {
  const { speller } = await engine.models.forPrompts();
  const listed = Object.keys(dictionary).filter((word) => /^[a-z']+$/.test(word));
  // As `is_set_aside` in models/training/make_speller.py.
  const words = listed.filter((word) => crc32(word.slice(0, 5)) % 20 === 0);
  const bare = (pronunciation) => pronunciation.replace(/\d/g, '').split(' ');
  let [errors, phones] = [0, 0];
  for (const word of words) {
    const guess = bare(await guessPronunciation(word, speller));
    const right = ['', '(1)', '(2)', '(3)'].flatMap((n) => dictionary[word + n]?.split(' #')[0] ?? []).map(bare);
    errors += Math.min(...right.map((one) => editDistance(guess, one)));
    phones += right[0].length;
  }
  await annotate(`${((100 * errors) / phones).toFixed(1)}% phone errors in ${words.length} words`);
  expect(words.length).toBeGreaterThan(5000);
  expect(errors / phones).toBeLessThanOrEqual(0.08);
});
