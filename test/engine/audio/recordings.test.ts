import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Chunks } from '../../../engine/audio/chunks.ts';
import { Problem } from '../../../shared/problem.ts';
import { assess, BOAT, decode, faults, file, samplesOf } from '../../support/engine.ts';
import { chunk, cut, join, noise, silence, stereo, upsample, wav } from '../../support/sound.ts';

const samples = await samplesOf('docs/samples/rittle.wav');
const saved = (name) => file(`test/fixtures/recordings/${name}`);

describe("every kind of file gives the clean file's verdicts", () => {
  test.each([
    ['chrome.webm', 'webm/opus'],
    ['firefox.ogg', 'ogg/opus'],
    ['vorbis.ogg', 'ogg/vorbis'],
    ['safari.mp4', 'mp4/aac'],
    ['moov-last.m4a', 'mp4/aac'],
    ['video.mp4', 'mp4/aac'],
    ['alac.m4a', 'mp4/alac'],
    ['ima.caf', 'caf/adpcm_ima_qt'],
    ['adts.aac', 'aac/aac'],
    ['ima.wav', 'wav/adpcm_ima_wav'],
    ['ms.wav', 'wav/adpcm_ms'],
    ['ulaw.aiff', 'aiff/pcm_mulaw'],
    ['plain.mp3', 'mp3/mp3'],
  ])('%s', async (name, format) => {
    const assessment = await assess(await saved(name), BOAT);
    expect([assessment.audio.format, faults(assessment)]).toEqual([format, ['little:mispronounced']]);
  });

  test.each(['aac-8k.3gp', 'amr-8k.3gp', 'alaw-8k.wav', 'ulaw-8k.wav'])(
    '%s, with its narrow band reported',
    async (name) => {
      const assessment = await assess(await saved(name), BOAT);
      expect(faults(assessment)).toEqual(['little:mispronounced']);
      expect(assessment.audio.quality.bandwidthHz).toBeLessThan(5000);
    },
  );

  const picture = join(
    new TextEncoder().encode('APIC'),
    Uint8Array.of(0, 16, 0, 0, 0, 0),
    new TextEncoder().encode('\0image/jpeg\0\x03\0'.padEnd(2 ** 20, 'x')),
  );
  const tag = join(Uint8Array.of(73, 68, 51, 3, 0, 0, 0, 64, 0, 10), picture);
  test.each(
    Object.entries({
      '8 bits': () => wav(Uint8Array.from(samples, (value) => 128 + Math.round(value / 256))),
      '44.1 kHz': () => wav(upsample(samples, 44_100), { rate: 44_100 }),
      '96 kHz': () => wav(upsample(samples, 96_000), { rate: 96_000 }),
      'a voice in the right channel, and hiss in the left': () =>
        wav(stereo(noise(5, 200).subarray(0, samples.length), samples), { channels: 2 }),
      '30 dB too quiet': () => wav(samples.map((value) => Math.round(value / 31.6))),
      'a DC offset': () => wav(samples.map((value) => value + 6000)),
      'a noise gate': () =>
        wav(
          samples.map((value, i) =>
            samples.subarray(Math.max(i - (i % 160) - 160, 0), i - (i % 160) + 320).some((near) => Math.abs(near) > 200)
              ? value
              : 0,
          ),
        ),
      'floats on the scale of integers': () => wav(Float32Array.from(samples), { code: 3 }),
      'NaN and infinity among floats': () =>
        wav(
          Float32Array.from(samples, (value, i) => [Number.NaN, Infinity][i - 99] ?? value / 32_768),
          { code: 3 },
        ),
      'a WAV header before a whole WAV file': () => join(wav(silence(0), { rate: 44_100 }), wav(samples)),
      'an MP3 with a large picture': async () => join(tag, await saved('plain.mp3')),
    }),
  )('%s', async (_, make) => {
    expect(faults(await assess(await make(), BOAT))).toEqual(['little:mispronounced']);
  });
});

describe('these decode to the very same samples', () => {
  const pcmGuid = [1, 0, 0, 0, 0, 0, 16, 0, 128, 0, 0, 170, 0, 56, 155, 113];
  test.each(
    Object.entries({
      'JUNK, FLLR and LIST chunks': {
        before: [
          chunk('JUNK', new Uint8Array(28)),
          chunk('FLLR', new Uint8Array(4044)),
          chunk('LIST', new TextEncoder().encode('INFO')),
        ],
      },
      'an odd-sized chunk': { before: [chunk('note', new Uint8Array(7))] },
      'lengths of 0': { length: 0 },
      'lengths of 0xFFFFFFFF': { length: 0xffffffff },
      'an 18-byte fmt chunk with a length of 0': { length: 0, extension: new Uint8Array(2) },
      extensible: { code: 0xfffe, extension: Uint8Array.of(22, 0, 16, 0, 4, 0, 0, 0, ...pcmGuid) },
      '24 bits': {
        bits: 24,
        data: Uint8Array.from([...samples].flatMap((value) => [0, value & 255, (value >> 8) & 255])),
      },
      '32 bits': { data: Int32Array.from(samples, (value) => value << 16) },
      float: { code: 3, data: Float32Array.from(samples, (value) => value / 32_768) },
      'the same in both channels': { channels: 2, data: stereo(samples, samples) },
      'one silent channel': { channels: 2, data: stereo(silence(samples.length / 16_000), samples) },
      'channels in opposite phase': {
        channels: 2,
        data: stereo(
          samples,
          samples.map((value) => -value),
        ),
      },
    }),
  )('%s', async (_, { data = samples, ...options }) => {
    const decoded = (await decode(wav(data, options))).samples;
    expect([decoded.length, decoded.findIndex((value, i) => value !== samples[i])]).toEqual([samples.length, -1]);
  });

  test('a recording long enough to be decoded twice', async () => {
    const long = join(...Array(9).fill(samples));
    const decoded = (await decode(wav(stereo(long, long), { channels: 2 }))).samples;
    expect([decoded.length, decoded.findIndex((value, i) => value !== long[i])]).toEqual([long.length, -1]);
  });
});

test('the quality says what is wrong with a take', async () => {
  const quality = async (sound) => (await assess(sound, BOAT)).audio.quality;
  const [clean, hiss] = [await quality(samples), noise(5, 1500)];
  expect(clean).toMatchObject({ clippedShare: 0, bandwidthHz: 8000 });
  expect((await quality(samples.map((value) => value / 10))).levelDb).toBeCloseTo(clean.levelDb - 20, 0);
  expect(
    (await quality(samples.map((value) => Math.max(-32_768, Math.min(32_767, value * 8))))).clippedShare,
  ).toBeGreaterThan(0.05);
  expect((await quality(samples.map((value, i) => value + hiss[i]))).snrDb).toBeLessThan(clean.snrDb - 15);
});

test('a recording shorter than a frame is unscorable', async () => {
  expect(faults(await assess(cut(samples, 1, 1.005), BOAT))).toEqual(['no_speech']);
});

test('a damaged file gives audio or a refusal', async () => {
  const files = await Promise.all(['chrome.webm', 'safari.mp4', 'plain.mp3', 'ms.wav', 'amr-8k.3gp'].map(saved));
  const damage = fc.array(fc.tuple(fc.nat(1500), fc.nat(255)), { maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...files), fc.nat(9000), damage, async (whole, length, changes) => {
      const bytes = whole.slice(0, length);
      for (const [at, value] of changes) bytes[at] = value;
      const outcome = await decode(bytes).catch((error) => error);
      expect(outcome instanceof Problem || outcome.samples.length > 0).toBe(true);
    }),
    { numRuns: 100 },
  );
});

test('a file in pieces reads as the whole does, in any order', () => {
  fc.assert(
    fc.property(fc.array(fc.uint8Array()), fc.array(fc.tuple(fc.nat(80), fc.nat(40))), (pieces, reads) => {
      const [whole, chunks] = [join(new Uint8Array(), ...pieces), new Chunks(pieces)];
      for (const [position, count] of reads) {
        const into = new Uint8Array(count);
        expect(into.subarray(0, chunks.read(into, position))).toEqual(whole.subarray(position, position + count));
      }
    }),
  );
});
