import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Chunks } from '../../../engine/audio/chunks.ts';
import { Problem } from '../../../shared/problem.ts';
import { assess, BOAT, engine, faults, file, GOAT } from '../../support/engine.ts';
import { chunk, cut, join, noise, silence, stereo, wav } from '../../support/sound.ts';

const heard = async (...files) => (await engine.decode(join(...files))).samples;
const bytes = (text) => Uint8Array.from(text, (character) => character.charCodeAt(0));
const bigEndian = (value) => Uint8Array.of(value >> 24, value >> 16, value >> 8, value);
const indexOf = (whole, text) => whole.findIndex((_, at) => bytes(text).every((byte, i) => whole[at + i] === byte));
const patched = (whole, at, patch) => join(whole.subarray(0, at), patch, whole.subarray(at + patch.length));

function expectSame(actual, expected) {
  expect([actual.length, actual.findIndex((value, i) => value !== expected[i])]).toEqual([expected.length, -1]);
}

function id3(body) {
  const frame = join(bytes('PRIV'), bigEndian(body.length), new Uint8Array(2), body);
  return join(
    bytes('ID3\x03\0\0'),
    Uint8Array.from([21, 14, 7, 0], (shift) => (frame.length >> shift) & 127),
    frame,
  );
}

const speech = await heard(await file('docs/samples/rittle.wav'));
const word = cut(speech, 0.8, 1.3);
const NAMES = [
  'chrome.webm',
  'firefox.ogg',
  'vorbis.ogg',
  'mp3.mka',
  'safari.mp4',
  'moov-last.m4a',
  'video.mp4',
  'amr-8k.3gp',
  'plain.amr',
  'ima.caf',
  'pcm.caf',
  'adts.aac',
  'ms.wav',
  'ulaw-8k.wav',
  'ulaw.aiff',
  'plain.mp3',
];
const takes = {
  'goat.flac': await file('test/fixtures/goat.flac'),
  'streamed.wav': wav(word, { length: 0 }),
};
for (const name of NAMES) takes[name] = await file(`test/fixtures/recordings/${name}`);
const alone = {};
for (const [name, take] of Object.entries(takes)) alone[name] = await heard(take);
const names = Object.keys(takes);
const LIST = chunk('LIST', join(bytes('INFO'), chunk('ISFT', bytes('a recorder\0'))));

test('a reading in two takes of different formats is judged whole', async () => {
  const audio = join(takes['moov-last.m4a'], takes['goat.flac']);
  expect(faults(await assess(audio, `${BOAT} ${GOAT}`))).toEqual(['little:mispronounced']);
});

describe('joined takes are heard as each is alone', () => {
  async function expectAllHeard(joined) {
    const expected = join(...joined.map((name) => alone[name]));
    const actual = await heard(...joined.map((name) => takes[name]));
    // Takes that are decoded as one stream differ a little where they meet.
    const continuous = joined.some((name, i) => name === joined[i + 1] && /aac|wav/.test(name));
    if (continuous) expect(Math.abs(actual.length - expected.length)).toBeLessThan(4);
    else expectSame(actual, expected);
  }

  test.each(names)('%s twice', (name) => expectAllHeard([name, name]));

  test('any formats in any order', () =>
    fc.assert(fc.asyncProperty(fc.array(fc.constantFrom(...names), { minLength: 2, maxLength: 4 }), expectAllHeard), {
      numRuns: 40,
    }));

  test.each(['plain.mp3', 'goat.flac', 'moov-last.m4a', 'ms.wav'])('%s, then tags, then MP3', async (name) => {
    const ape = join(bytes('APETAGEX'), new Uint8Array(Uint32Array.of(2000, 5032, 1, 0xa0000000, 0, 0).buffer));
    const tags = [ape, new Uint8Array(5032).fill(120), bytes('TAG'.padEnd(128, 'x')), id3(takes['firefox.ogg'])];
    const samples = await heard(takes[name], ...tags, takes['plain.mp3']);
    expect(samples.length).toBe(alone[name].length + alone['plain.mp3'].length);
  });

  test('ADTS with a tag between its segments has no join', async () => {
    const take = takes['adts.aac'];
    let at = 0;
    for (let frame = 0; frame < 20; frame++)
      at += ((take[at + 3] & 3) << 11) | (take[at + 4] << 3) | (take[at + 5] >> 5);
    expectSame(await heard(take.subarray(0, at), id3(bytes('time')), take.subarray(at)), alone['adts.aac']);
  });

  test.each(names.filter((name) => !/m4a|3gp|video|ima/.test(name)))('after %s that was cut short', async (name) => {
    const half = takes[name].subarray(0, (takes[name].length >> 1) | 1);
    const samples = await heard(half, takes['vorbis.ogg']);
    expectSame(samples.subarray(-alone['vorbis.ogg'].length), alone['vorbis.ogg']);
    expect(samples.length - alone['vorbis.ogg'].length).toBe((await heard(half)).length);
  });

  test.each(['chrome.webm', 'plain.mp3', 'safari.mp4'])('%s behind a WAV header', async (name) => {
    for (const length of [0, 0xffffffff])
      expectSame(await heard(wav(silence(0), { length }), takes[name]), alone[name]);
    expectSame(await heard(wav(takes[name])), alone[name]);
  });

  test('sixty takes', async () => {
    const take = takes['plain.amr'].subarray(0, 206);
    expectSame(await heard(...Array(60).fill(take)), join(...Array(60).fill(await heard(take))));
  });
});

describe('slices of WAV', () => {
  test('of any sizes, with any lengths in their headers, give the very samples', async () => {
    const whole = await heard(wav(word, { rate: 44_100 }));
    const slice = fc.record({
      end: fc.nat(word.length),
      length: fc.oneof(fc.constantFrom(undefined, 0, 0xffffffff, 0x7fffffff, word.byteLength), fc.nat(9000)),
      before: fc.constantFrom([], [LIST]),
      after: fc.constantFrom([], [LIST]),
    });
    const arrivals = fc.integer({ min: 100, max: 9000 });
    const property = fc.asyncProperty(fc.array(slice, { maxLength: 6 }), arrivals, async (slices, size) => {
      const sorted = [...slices.sort((a, b) => a.end - b.end), { end: word.length, after: [] }];
      const joined = join(
        ...sorted.flatMap(({ end, after, ...header }, i) => [
          wav(word.subarray(sorted[i - 1]?.end ?? 0, end), { rate: 44_100, ...header }),
          ...after,
        ]),
      );
      const pieces = Array.from({ length: Math.ceil(joined.length / size) }, (_, i) =>
        joined.subarray(i * size, (i + 1) * size),
      );
      expectSame((await engine.decode(new Chunks(pieces))).samples, whole);
    });
    await fc.assert(property);
  });

  test('of 128 samples each', async () => {
    const slices = Array.from({ length: Math.ceil(speech.length / 128) }, (_, i) =>
      wav(speech.subarray(i * 128, (i + 1) * 128)),
    );
    expectSame(await heard(...slices), speech);
  });

  test('that part in the middle of a sample', async () => {
    const data = new Uint8Array(word.buffer);
    expectSame(await heard(wav(data.subarray(0, 4001), { bits: 16 }), wav(data.subarray(4001), { bits: 16 })), word);
  });

  test('of which one is cut short in the middle of a sample', async () => {
    expectSame(await heard(wav(word).subarray(0, 44 + 4001), wav(word)), join(word.subarray(0, 2000), word));
  });

  test('of which the first claims the length of all', async () => {
    const second = wav(stereo(word, word), { channels: 2 });
    expectSame(await heard(wav(word, { length: word.byteLength + second.length }), second), join(word, word));
  });

  test('in different formats, each with its own mix', async () => {
    const right = wav(stereo(silence(0.5), word), { channels: 2 });
    const floats = wav(
      Float32Array.from(word, (value) => value / 32_768),
      { code: 3 },
    );
    expectSame(await heard(right, floats, wav(word)), join(word, word, word));
  });
});

describe('a length smaller than the audio loses none', () => {
  test.each([2, 4001, 15_000])('in a WAV that states %i bytes', async (length) => {
    expectSame(await heard(wav(word, { length })), word);
    expectSame(await heard(wav(word, { length }), LIST), word);
  });

  test('in a WAV with a second data chunk', async () => {
    expectSame(await heard(wav(word), chunk('data', new Uint8Array(word.buffer))), join(word, word));
  });

  test.each([0, 8, 5008])('in an AIFF that states %i bytes', async (length) => {
    // Without the byte that pads its odd length, which nothing would tell from a sample.
    const take = patched(takes['ulaw.aiff'].subarray(0, -1), 4, bigEndian(length));
    expectSame(await heard(patched(take, indexOf(take, 'SSND') + 4, bigEndian(length))), alone['ulaw.aiff']);
  });

  test('in a CAF', async () => {
    const take = takes['pcm.caf'];
    expectSame(await heard(patched(take, indexOf(take, 'data') + 8, bigEndian(5004))), alone['pcm.caf']);
  });
});

describe('one sound file is not split', () => {
  const spelling = (inner) => {
    const samples = word.slice();
    new Uint8Array(samples.buffer).set(inner, 5000);
    return samples;
  };

  test.each(names)('where its samples spell the start of %s', async (name) => {
    const samples = spelling(takes[name].subarray(0, 3000));
    expectSame(await heard(wav(samples)), samples);
  });

  test.each([
    'RIFF\0\0\0\0WAVEfmt ',
    'OggS',
    'fLaC',
    '\0\0\0\x18ftyp\0',
    '\x1aE\xdf\xa3',
    'ID3\x03\0\0\0\0\0\x10',
    'LIST',
  ])('where it states no length, and its samples spell %j', async (text) => {
    const samples = spelling(bytes(text));
    expectSame(await heard(wav(samples, { length: 0 })), samples);
  });

  test("where a steady tone repeats an MP3 frame's header", async () => {
    const tone = new Int16Array(16_000).map((_, i) => [0xfbff, 0x0094, 0x0401, 0xff6c][i % 4]);
    expectSame(await heard(wav(tone, { length: 0 })), tone);
  });

  test('where it is noise, loud or faint', async () => {
    for (const peak of [20, 300, 32_000]) expectSame(await heard(wav(noise(10, peak), { length: 0 })), noise(10, peak));
  });

  const other = takes['firefox.ogg'];
  const inserted = (name, at, ...inner) => join(takes[name].subarray(0, at), ...inner, takes[name].subarray(at));
  test.each([
    ['ms.wav', () => join(takes['ms.wav'], chunk('note', other))],
    ['ms.wav', () => inserted('ms.wav', 12, chunk('JUNK', wav(word)))],
    ['plain.mp3', () => join(id3(other), takes['plain.mp3'], id3(wav(word)))],
    ['moov-last.m4a', () => join(takes['moov-last.m4a'], bigEndian(8 + other.length), bytes('free'), other)],
    [
      'chrome.webm',
      () =>
        inserted(
          'chrome.webm',
          indexOf(takes['chrome.webm'], '\x1fC\xb6u'),
          bytes('\xec'),
          bigEndian(0x10000000 + other.length),
          other,
        ),
    ],
  ])('where the metadata of %s holds a whole file', async (name, make) => {
    expectSame(await heard(make()), alone[name]);
  });

  test.each(names.filter((name) => !/streamed|amr$|flac/.test(name)))('where a line end follows %s', async (name) => {
    expect((await heard(takes[name], bytes('\r\n--boundary--\r\n'))).length).toBe(alone[name].length);
  });
});

describe('what cannot be heard is refused', () => {
  const wma = join(bytes('\x30\x26\xb2\x75\x8e\x66\xcf\x11\xa6\xd9\0\xaa\0\x62\xce\x6c'), new Uint8Array(2000).fill(7));
  const fragmented = takes['safari.mp4'];
  const m4a = takes['moov-last.m4a'];
  const otherStream = patched(takes['vorbis.ogg'].subarray(58), 14, bigEndian(7));

  test.each(names)('WMA after %s', async (name) => {
    await expect(heard(takes[name], wma)).rejects.toThrow('2 joined parts, and part 2 cannot be read');
  });

  test.each([
    ['an M4A that lost its index', [m4a.subarray(0, 20_000), m4a], 'part 1 cannot be read'],
    ['an M4A that lost its header', [m4a, m4a.subarray(m4a[3])], 'second recording'],
    [
      'fragments that start again',
      [fragmented, fragmented.subarray(indexOf(fragmented, 'moof') - 4)],
      'second recording',
    ],
    ['an Ogg that lost its first page', [takes['firefox.ogg'], otherStream], 'second recording'],
    ['audio with no header after an M4A', [m4a, new Uint8Array(word.buffer)], 'part 2 cannot be read'],
  ])('%s', async (_, files, cause) => {
    await expect(heard(...files)).rejects.toThrow(cause);
  });

  test('or heard, however the takes are cut and damaged', async () => {
    const piece = fc.tuple(fc.constantFrom(...names), fc.nat(6000), fc.array(fc.tuple(fc.nat(200), fc.nat(255))));
    const property = fc.asyncProperty(fc.array(piece, { minLength: 1, maxLength: 3 }), async (pieces) => {
      const files = pieces.map(([name, length, changes]) => {
        const take = takes[name].slice(0, length);
        for (const [at, value] of changes) take[at] = value;
        return take;
      });
      const outcome = await heard(...files).catch((error) => error);
      expect(outcome instanceof Problem || outcome.length > 0).toBe(true);
    });
    await fc.assert(property);
  });
});
