// What a recording meets only in the service. test/engine has the formats, and what readers do.

import { expect, test } from 'vitest';
import { cut, join, silence } from '../../support/sound.ts';
import { assess, BOAT, faults, file, GOAT, post, samplesOf } from '../../support/worker.ts';

test.each([
  ['a.wav', 'audio/wav'],
  ['a.mp4', 'video/mp4'],
  ['a.ogg', 'application/octet-stream'],
])('WebM sent as %s, %s', async (name, type) => {
  const audio = new File([await file('test/fixtures/recordings/chrome.webm')], name, { type });
  expect((await (await post({ audio, text: BOAT })).json()).audio.format).toBe('webm/opus');
});

test.each([
  ['no_speech', () => silence(3)],
  ['off_prompt', () => file('test/fixtures/goat.flac')],
])('%s gets no score and no bill', async (reason, sound) => {
  expect(await assess(await sound(), BOAT)).toMatchObject({
    status: 'unscorable',
    reason,
    scores: null,
    words: [],
    usage: { billableSeconds: 0 },
  });
});

test('five minutes and 800 words are judged whole', async () => {
  const sentences = await Promise.all(['docs/samples/right.wav', 'test/fixtures/goat.flac'].map(samplesOf));
  const pair = join(...sentences.map((samples) => cut(samples, 0.25, samples.length / 16_000 - 0.25)));
  const assessment = await assess(join(...Array(39).fill(pair)), `${BOAT} ${GOAT} `.repeat(39));
  expect(assessment.audio.durationSeconds).toBeGreaterThan(270);
  expect(assessment.words).toHaveLength(819);
  expect(assessment.scores.completeness).toBe(100);
  expect(faults(assessment).length).toBeLessThan(8);
});
