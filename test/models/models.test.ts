import { env } from 'cloudflare:workers';
import { crc32 } from 'node:zlib';
import { expect, test } from 'vitest';
import { alignHearing } from '../../functions/align/align.ts';
import { frameCount, logMel } from '../../functions/align/features.ts';
import { hear } from '../../functions/align/hearing.ts';
import module from '../../functions/align/kernels/kernels.wasm';
import { Kernels } from '../../functions/align/kernels.ts';
import { classify } from '../../functions/classify/classify.ts';
import { promptModels } from '../../functions/upload/prompts.ts';
import { RATINGS } from '../../shared/artifacts.ts';
import { loadManifest, readModelFile } from '../../shared/models.ts';
import { mean, sum } from '../../shared/numbers.ts';
import { onnxModel } from '../../shared/onnx.ts';
import { guessPronunciation } from '../../shared/prompt/letter-to-sound.ts';
import { readPrompt } from '../../shared/prompt/prompt.ts';
import { json, samplesOf } from '../support/worker.ts';

const manifest = await loadManifest(env.ASSETS);

test('the files are those of the manifest, and come to 12 MB at most', async () => {
  const files = await Promise.all(Object.keys(manifest.files).map((name) => readModelFile(env.ASSETS, name)));
  expect(sum(files.map((bytes) => bytes.length))).toBeLessThanOrEqual(12e6);
  await expect(readModelFile({ fetch: async () => new Response('other bytes') }, 'lexicon')).rejects.toThrow('hash');
});

test("the Worker's int8 models give what PyTorch's gave in training, from the same features", async () => {
  const python = await json('test/fixtures/parity.json');
  const [samples, kernels] = [await samplesOf(python.recording), new Kernels(module)];
  const gaps = (ours, theirs, stride = python.stride) => {
    expect(Math.ceil(ours.length / stride)).toBe(theirs.length);
    return theirs.map((value, i) => Math.abs(ours[i * stride] - value));
  };

  const hearing = await hear(samples, kernels, onnxModel(env.ASSETS, 'acoustic'));
  expect(
    Math.max(...gaps(logMel(kernels, samples, 0, frameCount(samples), hearing.speechLevel), python.features)),
  ).toBeLessThan(1e-4);
  expect(mean(gaps(hearing.posteriors, python.posteriors))).toBeLessThan(0.06);
  expect(mean(gaps(hearing.embeddings, python.embeddings))).toBeLessThan(0.03);

  const prompt = await readPrompt(python.text, python.pronunciations, await promptModels(env.ASSETS));
  const { ratings } = await classify(
    alignHearing({ samples, prompt }, hearing, kernels, manifest),
    onnxModel(env.ASSETS, 'classifier'),
  );
  for (const name of RATINGS)
    expect(Math.max(...gaps(ratings[name], python.ratings[name], 1)), name).toBeLessThan(0.05);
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
  const { lexicon, speller } = await promptModels(env.ASSETS);
  const listed = new TextDecoder().decode(await readModelFile(env.ASSETS, 'lexicon')).match(/(?<=\n)[a-z']+(?= )/g);
  // As `is_set_aside` in models/training/fit_speller.py.
  const words = listed.filter((word) => crc32(word.slice(0, 5)) % 20 === 0);
  const bare = (pronunciation) => pronunciation.replace(/\d/g, '').split(' ');
  let [errors, phones] = [0, 0];
  for (const word of words) {
    const [guess, right] = [bare(await guessPronunciation(word, speller)), lexicon.lookUp(word).map(bare)];
    errors += Math.min(...right.map((one) => editDistance(guess, one)));
    phones += right[0].length;
  }
  await annotate(`${((100 * errors) / phones).toFixed(1)}% phone errors in ${words.length} words`);
  expect(words.length).toBeGreaterThan(5000);
  expect(errors / phones).toBeLessThanOrEqual(0.08);
});
