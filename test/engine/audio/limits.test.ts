import { expect, test } from 'vitest';
import { Chunks } from '../../../engine/audio/chunks.ts';
import { decodeRecording } from '../../../engine/audio/recording.ts';
import { silentFlac } from '../../../scripts/measure/flac.ts';
import { engine, file } from '../../support/engine.ts';
import { join, silence, stereo, wav } from '../../support/sound.ts';

/** A pause stands for a fixed amount of work, so their count measures it without a clock. */
async function decodeCounting(bytes) {
  const counts = { pauses: 0, turns: 0 };
  const pause = async () => void counts.pauses++;
  const inTurn = (pass) => {
    counts.turns++;
    return pass();
  };
  const outcome = await engine.decode(bytes, { pause, inTurn }).then(
    ({ samples }) => ({ seconds: samples.length / 16_000 }),
    (error) => error.toJSON(),
  );
  return { ...outcome, ...counts };
}

test.each([
  [{ rate: 384_000, channels: 8, seconds: 300 }, 'audio_unreadable', '4 to 192 kHz. It has 8 at 384 kHz'],
  [{ rate: 192_001, channels: 1, seconds: 2 }, 'audio_unreadable', '4 to 192 kHz'],
  [{ rate: 192_000, channels: 8, seconds: 300 }, 'audio_too_long', 'lower sample rate'],
])('%j is refused at its first frame', async (shape, code, cause) => {
  expect(await decodeCounting(silentFlac(shape))).toMatchObject({
    code,
    detail: expect.stringContaining(cause),
    pauses: 0,
    turns: 0,
  });
});

test('too many samples are refused when the header does not give the length', async () => {
  const outcome = await decodeCounting(silentFlac({ rate: 96_000, channels: 8, seconds: 300, stated: false }));
  expect(outcome.code).toBe('audio_too_long');
  expect(outcome.pauses).toBeLessThan(130);
});

test('a short recording may have the highest rate and every channel, and pauses in both passes', async () => {
  const outcome = await decodeCounting(silentFlac({ rate: 192_000, channels: 8, seconds: 4.1 }));
  expect(outcome).toMatchObject({ seconds: expect.closeTo(4.1, 1), turns: 2 });
  expect(outcome.pauses).toBeGreaterThanOrEqual(10);
});

test('a sentence neither pauses nor waits for a turn', async () => {
  const outcome = await decodeCounting(await file('test/fixtures/recordings/chrome.webm'));
  expect(outcome).toMatchObject({ seconds: expect.any(Number), pauses: 0, turns: 0 });
});

test('a recording that had to wait for memory is decoded again, to the same samples', async () => {
  const take = await file('test/fixtures/recordings/firefox.ogg');
  const waited = await engine.decode(join(take, take), { admit: async () => {} });
  expect(waited.samples).toEqual((await engine.decode(join(take, take))).samples);
});

test('the limit of five minutes is for all the takes together', async () => {
  const take = silentFlac({ rate: 16_000, channels: 1, seconds: 160 });
  expect((await decodeCounting(join(take, take))).detail).toContain('longer than 5 minutes');
});

const repeated = (bytes, times) => Uint8Array.from({ length: bytes.length * times }, (_, i) => bytes[i % bytes.length]);

test.each([
  ['pieces', () => repeated(wav(new Int16Array(1)), 20_001), 'more than 20000 pieces'],
  ['takes', () => repeated(join(wav(silence(0.01)), wav(silence(0.01), { rate: 8000 })), 501), 'more than 1000 takes'],
  [
    'false headers',
    () => join(wav(silence(0)), repeated(Uint8Array.of(0xff, 0xfb, 0x90, 0, 1), 1_000_000)),
    'damaged in too many places',
  ],
])('too many %s are refused', async (_, make, cause) => {
  expect((await decodeCounting(make())).detail).toContain(cause);
});

test('a plain WAV needs no decoder, and has the samples and the limit that the decoder gives it', async () => {
  const samples = Int16Array.from({ length: 5001 }, (_, index) => index * index);
  const plain = await decodeRecording(null, new Chunks([wav(samples)]));
  expect(plain).toEqual({ samples, format: 'wav/pcm_s16le' });
  expect(await engine.decode(wav(stereo(samples, samples), { channels: 2 }))).toEqual(plain);
  expect((await decodeCounting(wav(silence(301)))).detail).toContain('longer than 5 minutes');
});
