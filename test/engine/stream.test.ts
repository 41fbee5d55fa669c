import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { stepLevels } from '../../engine/audio/features.ts';
import { findWindows } from '../../engine/audio/windows.ts';
import { concatenate } from '../../engine/numbers.ts';
import { Backlog } from '../../engine/stream/backlog.ts';
import { GrowingRecording } from '../../engine/stream/growing-recording.ts';
import { MOST_STEPS } from '../../engine/stream/live-reading.ts';
import { STEP_SECONDS, stepSamples } from '../../shared/pcm.ts';
import { assess, BOAT, decode, engine, GOAT, samplesOf } from '../support/engine.ts';
import { cut, join, noise, silence, upsample, wav } from '../support/sound.ts';

const boat = await samplesOf('docs/samples/right.wav');
const goat = await samplesOf('test/fixtures/goat.flac');
const um = await samplesOf('test/fixtures/um.flac');
const { words: boatWords } = await assess(boat, BOAT);

/** The words of BOAT from `first` up to `end`. */
const boatPart = (first, end) => cut(boat, boatWords[first].start, boatWords[end - 1].end);

const sizes = (most) => fc.array(fc.integer({ min: 1, max: most }), { minLength: 1, maxLength: 8 });

function piecesOf(samples, lengths) {
  const pieces = [];
  for (let at = 0; at < samples.length; at += pieces.at(-1).length)
    pieces.push(samples.subarray(at, at + lengths[pieces.length % lengths.length]));
  return pieces;
}

async function stream(samples, request, lengths = [1600]) {
  const progress = [];
  const opened = engine.createStream({ ...request, onProgress: (one) => progress.push(one) });
  for (const piece of piecesOf(samples, lengths)) opened.write(piece);
  const assessment = await opened.end();
  // The last is the result's own.
  const live = assessment.status === 'scored' ? progress.slice(0, -1) : progress;
  const textsOf = ({ words }) => words.map(({ span }) => request.text.slice(...span)).join(' ');
  return { assessment, progress, live, texts: live.map(textsOf) };
}

const plain = (text) => text.replace(/[.,]/g, '');

describe("a stream gives the upload's result", () => {
  test('wherever its audio is cut, and wherever it ends', async () => {
    // A phrase too long for one window, a quiet one beside it, and a pause with noise in it.
    const phrase = boatPart(0, boatWords.length);
    const samples = join(
      phrase,
      phrase,
      phrase,
      noise(1.3, 30),
      goat.map((sample) => sample / 8),
    );
    const text = `${BOAT} ${BOAT} ${BOAT} ${GOAT}`;
    const property = fc.asyncProperty(sizes(20_000), fc.nat(40_000), async (lengths, short) => {
      const own = samples.subarray(0, samples.length - short);
      const { assessment } = await stream(own, { text }, lengths);
      expect(assessment.status).toBe('scored');
      expect(assessment).toEqual(await assess(own, text));
    });
    await fc.assert(property, { numRuns: 2 });
  });

  test("when it gives up its search's head start, and the memory for that", async () => {
    const samples = join(boat, goat, boat, goat, boat);
    const task = await engine.readTask({ text: `${BOAT} ${GOAT} ${BOAT} ${GOAT} ${BOAT}` });
    const live = await engine.follow(task, 16_000);
    const steps = piecesOf(samples, [stepSamples(16_000)]);
    const follow = (pieces) => engine.withKernels((kernels) => pieces.map((piece) => live.step(piece, kernels)));
    await follow(steps.slice(0, -4));
    const held = live.earlyWorkBytes;
    live.dropHeadStart();
    await follow(steps.slice(-4, -1));
    expect(live.earlyWorkBytes).toBeLessThan(held / 2);
    expect(await engine.alignLive(live, steps.at(-1))).toEqual(await engine.align(task, await engine.hear(samples)));
  });

  test('at another rate, with choices and the other fields', async () => {
    const samples = upsample(goat, 44_100);
    const fields = { choices: [BOAT, GOAT], strictness: 'strict', accent: 'en-US', practice: { firstLanguage: 'ko' } };
    const { assessment } = await stream(samples, { ...fields, sampleRate: 44_100 });
    expect(assessment.choice.index).toBe(1);
    expect(assessment).toEqual(await assess(wav(samples, { rate: 44_100 }), undefined, fields));
  });

  test('for silence and for one sample', async () => {
    for (const samples of [silence(2), Int16Array.of(5)].map((quiet) => join(quiet, Int16Array.of(1))))
      expect((await stream(samples, { text: BOAT })).assessment).toEqual(await assess(samples, BOAT));
  });

  test('because its windows, once settled, are those of the whole recording', async () => {
    const hiss = noise(16, 20_000);
    const seconds = fc.oneof(fc.integer({ min: 2, max: 200 }), fc.integer({ min: 2, max: 1600 })).map((n) => n / 100);
    const sound = fc.tuple(seconds, fc.constantFrom(0, 0.001, 0.01, 0.1, 1), fc.boolean());
    const soundOf = ([length, gain, isSpeech]) =>
      cut(hiss, 0, length).map((sample, at) => gain * sample * (isSpeech && at % 4000 > 2800 ? 0.02 : 1));
    await engine.withKernels((kernels) => {
      const property = fc.property(
        fc.array(sound, { minLength: 1, maxLength: 8 }),
        sizes(60_000),
        (sounds, lengths) => {
          const samples = join(...sounds.map(soundOf));
          const recording = new GrowingRecording();
          const stretches = piecesOf(samples, [...lengths, 16_000]).map((piece) => recording.append(piece, kernels));
          stretches.push(recording.append(new Int16Array(), kernels, { isLast: true }));
          expect(stretches.flatMap(({ windows }) => windows)).toEqual(findWindows(stepLevels(kernels, samples)));
          for (const { start, end, windows } of stretches)
            expect(windows.filter(({ keepStart, keepEnd }) => keepStart < start || keepEnd > end)).toEqual([]);
        },
      );
      fc.assert(property, { numRuns: 15 });
    });
  });

  test('because resampling piece by piece gives what the decoder does', async () => {
    const rates = fc.constantFrom(4000, 8000, 11_025, 22_050, 24_000, 32_000, 44_100, 48_000, 96_000, 192_000, 44_101);
    const property = fc.asyncProperty(rates, sizes(30_000), fc.nat(20_000), async (rate, lengths, short) => {
      const samples = boat.subarray(8000, boat.length - short);
      const resampler = await engine.resampler(rate);
      const given = piecesOf(samples, [...lengths, 9000]).map((piece) => resampler.push(piece));
      const whole = concatenate([...given, resampler.push(new Int16Array(), { isLast: true })]);
      const expected = (await decode(wav(samples, { rate }))).samples;
      expect([whole.length, whole.findIndex((sample, at) => sample !== expected[at])]).toEqual([expected.length, -1]);
    });
    await fc.assert(property, { numRuns: 15 });
  });

  test('because the backlog gives its bytes back in order', () => {
    const bytes = new Uint8Array(goat.buffer, goat.byteOffset, 50_000);
    const property = fc.property(sizes(40_000), fc.integer({ min: 1, max: 20_000 }), (lengths, most) => {
      const backlog = new Backlog();
      const taken = piecesOf(bytes, [...lengths, 501]).map((piece) => {
        backlog.push(piece);
        return backlog.take(most);
      });
      return Buffer.from(concatenate([...taken, backlog.take(Infinity)]).buffer).equals(bytes);
    });
    fc.assert(property, { numRuns: 50 });
  });
});

describe('progress', () => {
  test('shows each word soon after its end', async () => {
    const { live, progress, texts } = await stream(join(boat, silence(STEP_SECONDS)), { text: BOAT });
    expect(texts.at(-1)).toBe(plain(BOAT));
    const lags = boatWords.map(
      ({ span, end }) => live.find(({ words }) => words.some((word) => word.span[0] === span[0])).seconds - end,
    );
    expect(lags.toSorted((a, b) => a - b)[lags.length >> 1]).toBeLessThan(0.6);
    expect(progress.at(-1).words).toEqual(boatWords.map(({ span, start, end }) => ({ span, start, end })));
  });

  test('has every word when a busy isolate takes many steps at once', async () => {
    const live = await engine.follow(await engine.readTask({ text: BOAT }), 16_000);
    const steps = piecesOf(join(boat, silence(0.5)), [MOST_STEPS * stepSamples(16_000)]);
    const progress = await engine.withKernels((kernels) => steps.map((samples) => live.step(samples, kernels)));
    expect(progress[0].words.length).toBeGreaterThan(9);
    expect(progress.at(-1).words.map(({ span }) => span)).toEqual(boatWords.map(({ span }) => span));
  });

  test('follows a skipped line', async () => {
    const text = `${GOAT} Nobody knew which of those horses jumped over the fence. ${BOAT}`;
    const { texts } = await stream(join(goat, boat, silence(STEP_SECONDS)), { text });
    expect(texts.at(-1)).toBe(plain(`${GOAT} ${BOAT}`));
  });

  test('follows a restart from far back, and keeps what was read', async () => {
    const between = 'Nobody knew which of those horses jumped over the fence. '.repeat(6);
    const { texts } = await stream(join(goat, boat, goat, silence(STEP_SECONDS)), {
      text: `${GOAT} ${between}${BOAT}`,
    });
    expect(texts).toContain(plain(`${GOAT} ${BOAT}`));
    expect(texts.at(-1)).toBe(plain(`${BOAT} ${GOAT}`));
  });

  test('gives a repeated word once, at its latest reading', async () => {
    const first = join(boatPart(0, 5), silence(0.4));
    const { live, texts } = await stream(join(first, boatPart(2, 12), silence(STEP_SECONDS + 0.1)), { text: BOAT });
    expect(texts.at(-1)).toBe(plain(BOAT));
    expect(live.at(-1).words[3].start).toBeGreaterThan(first.length / 16_000);
  });
});

describe('autoEnd', () => {
  const secondsOf = (samples) => samples.length / 16_000;
  const endsAt = async (samples, request) =>
    (await stream(samples, { autoEnd: true, ...request })).assessment.audio.durationSeconds;

  test("ends soon after the last word, with the upload's result for the audio so far", async () => {
    const samples = join(boat, silence(5));
    const opened = engine.createStream({ text: BOAT, autoEnd: true });
    opened.write(samples);
    const assessment = await opened.result;
    expect(assessment.audio.durationSeconds - boatWords.at(-1).end).toBeLessThan(1.5);
    expect(assessment).toEqual(await assess(cut(samples, 0, assessment.audio.durationSeconds), BOAT));
  });

  test('waits for a reader who thinks, at the start, in the middle and before the last word', async () => {
    const pause = silence(11);
    const reading = join(pause, boatPart(0, 5), pause, boatPart(5, 11), silence(0.5), um, pause, boatPart(11, 12));
    const seconds = await endsAt(join(reading, silence(4)), { text: BOAT });
    expect(seconds - secondsOf(reading)).toBeGreaterThan(0);
    expect(seconds - secondsOf(reading)).toBeLessThan(2);
  });

  test('waits after a refrain that was misread, and so sounds like the last one', async () => {
    const text = `${BOAT.replace('think ', '').replace('water', 'green water')} ${BOAT}`;
    const reading = join(boat, silence(6), boat);
    expect(await endsAt(join(reading, silence(1)), { text })).toBeGreaterThan(secondsOf(reading) - 1);
  });

  test('waits where one choice is the beginning of another', async () => {
    const reading = join(boatPart(0, 5), silence(3), boatPart(5, 12));
    const seconds = await endsAt(join(reading, silence(4)), { choices: ['I think the little boat', BOAT] });
    expect(seconds - secondsOf(reading)).toBeGreaterThan(0);
    expect(seconds - secondsOf(reading)).toBeLessThan(2);
  });

  test('ends a timed reading when its time is up', async () => {
    expect(await endsAt(join(boat, silence(8)), { text: `${BOAT} ${GOAT}`, timedSeconds: 2 })).toBeLessThan(6.5);
  });
});

test('a stream is refused as an upload would be', async () => {
  await expect(engine.createStream({ text: ' ' }).end()).rejects.toMatchObject({ code: 'prompt_empty' });
  await expect(engine.createStream({ text: BOAT }).end()).rejects.toMatchObject({ code: 'audio_empty' });
  await expect(engine.createStream({ text: BOAT, sampleRate: 10 }).end()).rejects.toThrow('sampleRate');
  expect(() => engine.createStream({ text: BOAT }).write(new Float32Array(9))).toThrow('Int16Array');
});
