import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Encoder } from '../../engine/acoustic/encoder.ts';
import { BANDS } from '../../engine/audio/features.ts';
import { nodeHost } from '../../engine/hosts/node.ts';
import { WASM_FILES } from '../../engine/hosts/wasm.ts';
import { createEngine } from '../../engine/index.ts';

const FIELDS = ['magic', 'version', 'channels', 'width', 'hidden', 'heads', 'layers', 'outputs'];
const [relaxed, portable] = ['encoder', 'portableEncoder'].map(
  (name) => new WebAssembly.Module(readFileSync(WASM_FILES[name])),
);
const weights = await createEngine(nodeHost()).models.open('acoustic', (bytes) => Buffer.from(bytes));
const { sizes } = new Encoder(relaxed, weights);

function withHeader(fields) {
  const copy = Buffer.from(weights);
  for (const [name, value] of Object.entries(fields)) copy.writeUInt32LE(value, 4 * FIELDS.indexOf(name));
  return copy;
}

function features(frames, size) {
  return Float32Array.from({ length: 2 * frames * BANDS }, (_, i) => size * Math.sin(i * i));
}

test('with and without relaxed SIMD, and in sums of either width, the numbers are the same', () => {
  const [first, ...others] = [relaxed, portable].flatMap((module) =>
    [16, 32].map((bits) => new Encoder(module, weights, bits)),
  );
  for (const input of [features(1, 1), features(67, 1), features(30, 50)])
    for (const other of others) expect(other.encode(input)).toEqual(first.encode(input));
});

test("the header's sizes are what the kernels run", () => {
  const input = features(9, 1);
  const oneHead = new Encoder(relaxed, withHeader({ heads: 1 })).encode(input);
  expect(oneHead.posteriors.every(Number.isFinite)).toBe(true);
  expect(oneHead).not.toEqual(new Encoder(relaxed, weights).encode(input));
});

test.each([
  ['another kind of file', withHeader({ magic: 0 }), 'not an acoustic model'],
  ['a few bytes', weights.subarray(0, 8), 'not an acoustic model'],
  ['a file cut short', weights.subarray(0, -1), 'header calls for'],
  ['a layer too many', withHeader({ layers: sizes.layers + 1 }), 'header calls for'],
  ['no heads', withHeader({ heads: 0 }), 'from 1 to'],
  ['a huge width', withHeader({ width: 2 ** 30 }), 'from 1 to'],
  ['an odd width', withHeader({ width: 100 }), 'multiples of 64'],
])('%s is refused as weights', (_, file, cause) => {
  expect(() => new Encoder(relaxed, file)).toThrow(cause);
});
