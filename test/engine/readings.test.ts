// What readers really do, made by editing a recording or its prompt.

import { describe, expect, test } from 'vitest';
import { assess, BOAT, faults, GOAT, samplesOf } from '../support/engine.ts';
import { cut, join, noise, silence } from '../support/sound.ts';

const boat = await samplesOf('docs/samples/right.wav');
const goat = await samplesOf('test/fixtures/goat.flac');
const clean = await assess(boat, BOAT);
const word = (assessment, text) => assessment.words.find((one) => one.text === text);
const [sail, will] = [word(clean, 'sail'), word(clean, 'will')];

describe('what cannot be judged gets no score', () => {
  const chord = (t) =>
    [1, 1.26, 1.5, 2].reduce(
      (sum, ratio) => sum + Math.sin(2 * Math.PI * ratio * [220, 294, 247, 330][Math.floor(t * 2) % 4] * t),
      0,
    );
  const roar = noise(5, 4000);
  test.each([
    ['silence', () => silence(3), BOAT, /no_speech/],
    ['noise', () => noise(3, 8000), BOAT, /no_speech/],
    ['music', () => silence(4).map((_, i) => 4000 * chord(i / 16_000)), BOAT, /no_speech/],
    ['speech under loud noise', () => boat.map((value, i) => value / 2 + roar[i]), BOAT, /too_noisy/],
    ['another sentence', () => goat, BOAT, /off_prompt/],
    ['another sentence for a long passage', () => goat, `${BOAT} `.repeat(30), /off_prompt/],
    [
      'nothing but a guessed word',
      async () => cut(await samplesOf('test/fixtures/numbers.flac'), 0.7, 1.45),
      'Zalmora',
      /no_known_words/,
    ],
  ])('%s', async (_, sound, text, reason) => {
    expect(await assess(await sound(), text)).toMatchObject({
      status: 'unscorable',
      reason: expect.stringMatching(reason),
      scores: null,
      words: [],
    });
  });
});

test('a halting reader who gets nearly every word wrong has a low score, and no refusal', async () => {
  const text = 'My doctor sleeps on a wide boat near our cottage.';
  const words = (await assess(goat, GOAT)).words.flatMap(({ start, end }) => [cut(goat, start, end), silence(0.8)]);
  const { status, scores } = await assess(join(...words), text);
  expect([status, scores?.overall < 50]).toEqual(['scored', true]);
});

describe('one fault does not spoil its neighbours', () => {
  test.each([
    ['a swapped word', BOAT.replace('boat', 'ship'), ['ship:mispronounced']],
    ['"the" for "a"', BOAT.replace('the water', 'a water'), ['a:mispronounced']],
    ['"will" for "would"', BOAT.replace('will', 'would'), ['would:mispronounced']],
    ['"the" for "their"', BOAT.replace('the water', 'their water'), ['their:mispronounced']],
    ['an unsaid past', BOAT.replace('sail', 'sailed'), ['sailed:mispronounced']],
    ['an unsaid plural', BOAT.replace('water', 'waters'), ['waters:mispronounced']],
    ['a skipped word', BOAT.replace('boat', 'green boat'), ['green:omitted']],
    ['a skipped first word', `Yes, ${BOAT}`, ['yes:omitted']],
    ['an added word', BOAT.replace('little ', ''), [':inserted']],
  ])('%s', async (_, text, expected) => {
    expect(faults(await assess(boat, text))).toEqual(expected);
  });

  test.each([
    ['a', goat, GOAT.replace('sister', 'a sister')],
    ['to', boat, BOAT.replace('across', 'to across')],
    ['it', boat, BOAT.replace('will', 'it will')],
  ])('a skipped "%s" that the sounds beside it could pass for is omitted', async (spoken, audio, text) => {
    const assessment = await assess(audio, text, { strictness: 'lenient' });
    expect(faults(assessment)).toEqual([`${spoken}:omitted`]);
    expect(assessment.words.flatMap(({ miscue }) => miscue ?? [])).toEqual(['skipped']);
    expect(assessment.scores.completeness).toBeLessThan(100);
  });

  test('"a" for "the" after an S', async () => {
    expect(faults(await assess(goat, GOAT.replace(' a ', ' the ')))).toEqual(['the:mispronounced']);
  });

  test('a small word for another is a misread word, with the sounds that were said', async () => {
    const assessment = await assess(goat, GOAT.replace(' in ', ' at '), { strictness: 'lenient' });
    expect(faults(assessment)).toEqual(['at:mispronounced']);
    expect(word(assessment, 'at').miscue).toBe('misread');
    expect(word(assessment, 'at').phones.map(({ heard }) => heard.phone)).toEqual(['IH', 'N']);
  });

  // The shipped models miss these. Move one to the table above when it passes.
  test.fails.each([
    ['"the" for "that" before a W', boat, BOAT.replace('the water', 'that water'), ['that:mispronounced']],
    ['an unsaid -or before a vowel', boat, BOAT.replace('sail', 'sailor'), ['sailor:mispronounced']],
    ['a doubled word, said once', boat, BOAT.replace('the little', 'the the little'), ['the:omitted']],
    ['an unsaid past before a B', boat, BOAT.replace('water', 'watered'), ['watered:mispronounced']],
  ])('%s', async (_, audio, text, expected) => {
    expect(faults(await assess(audio, text))).toEqual(expected);
  });

  test('to skip a word gives no better scores than to say another', async () => {
    const text = BOAT.replace('sail', 'drift');
    const wrong = await assess(boat, text);
    const skipped = await assess(join(cut(boat, 0, sail.start), cut(boat, sail.end)), text);
    expect([faults(wrong), faults(skipped)]).toEqual([['drift:mispronounced'], ['drift:omitted']]);
    for (const name of ['accuracy', 'overall']) expect(skipped.scores[name]).toBeLessThanOrEqual(wrong.scores[name]);
  });

  test('a skipped line', async () => {
    const line = 'Seven young fishermen stood on the shore and watched it go.';
    const assessment = await assess(join(boat, goat), `${BOAT}\n${line}\n${GOAT}`);
    expect(faults(assessment)).toEqual(
      line
        .toLowerCase()
        .match(/\w+/g)
        .map((spoken) => `${spoken}:omitted`),
    );
  });

  test('a long word cannot be found in a short one that ends alike', async () => {
    expect(faults(await assess(goat, GOAT.replace(' in ', ' garden ')))).toEqual(['garden:mispronounced']);
    expect(faults(await assess(goat, GOAT.replace(' a ', ' chair ')))).toEqual(['chair:mispronounced']);
  });

  test('a dropped plural is that phone omitted', async () => {
    const assessment = await assess(goat, GOAT.replace('goat', 'goats'));
    expect(faults(assessment)).toEqual(['goats:mispronounced']);
    expect(word(assessment, 'goats').phones.at(-1)).toMatchObject({
      phone: 'S',
      verdict: 'omitted',
      errorType: 'deletion',
      start: null,
    });
  });

  test('an added ending is an inserted phone', async () => {
    const assessment = await assess(goat, GOAT.replace('keeps', 'keep'));
    expect(faults(assessment)).toEqual(['keep:mispronounced']);
    expect(word(assessment, 'keep').insertedPhones).toEqual([{ phone: 'S', ipa: 's', before: 3 }]);
  });

  test('a silent letter that is said is added to its own word', async () => {
    const assessment = await assess(
      await samplesOf('test/fixtures/silent-letter.flac'),
      'I study psychology at college.',
    );
    expect(faults(assessment)).toEqual(['psychology:mispronounced']);
    expect(word(assessment, 'psychology').insertedPhones).toEqual([{ phone: 'P', ipa: 'p', before: 0 }]);
  });

  test('a Z may lose its voice where it runs on from another, and not after a comma', async () => {
    const samples = await samplesOf('test/fixtures/long-hiss.flac');
    expect(faults(await assess(samples, 'The last letter is Z.'))).toEqual([]);
    expect(faults(await assess(samples, 'The last letter is, Z.'))).toEqual(['z:mispronounced']);
  });

  test('a near vowel, an unsaid plural of a unit, and an unsaid prefix', async () => {
    const samples = await samplesOf('test/fixtures/near-words.flac');
    expect(faults(await assess(samples, 'Place walk five kilometer, it is important.'))).toEqual([]);
    expect(faults(await assess(samples, 'Please walk 5 km, it is unimportant.'))).toEqual(
      ['please', 'kilometers', 'unimportant'].map((spoken) => `${spoken}:mispronounced`),
    );
  });

  // By Praat, the third formant of that vowel stays above 2,700 Hz, and falls to 1,800 in the voice's other Rs.
  test('the sample says "water" with no R, which en-US asks for', async () => {
    expect(faults(await assess(boat, BOAT, { accent: 'en-US' }))).toEqual(['water:mispronounced']);
  });

  test('stopping half-way', async () => {
    const assessment = await assess(join(cut(boat, 0, will.start), silence(0.5)), BOAT);
    expect(faults(assessment)).toEqual(
      'will sail across the water before dark'.split(' ').map((spoken) => `${spoken}:omitted`),
    );
    expect(assessment.scores.completeness).toBe(42);
    expect(assessment.scores.overall).toBeLessThanOrEqual(42);
    expect(word(assessment, 'dark')).toMatchObject({ start: null, score: 0, phones: { length: 4 } });
  });

  test('a repeated word', async () => {
    const assessment = await assess(join(cut(boat, 0, sail.end), silence(0.3), cut(boat, sail.start)), BOAT);
    expect(faults(assessment)).toEqual(['sail:inserted']);
    expect(assessment.words.find((one) => one.verdict === 'inserted')).toMatchObject({
      span: null,
      score: null,
      phones: [],
    });
  });

  test('starting again', async () => {
    const assessment = await assess(join(cut(boat, 0, will.start), silence(0.5), boat), BOAT);
    expect(faults(assessment)).toEqual('i think the little boat'.split(' ').map((spoken) => `${spoken}:inserted`));
  });

  test('"um"', async () => {
    const um = await samplesOf('test/fixtures/um.flac');
    expect(faults(await assess(join(cut(boat, 0, sail.start), um, cut(boat, sail.start)), BOAT))).toEqual([
      ':inserted',
    ]);
  });

  test('a remark after the reading is no second reading of the last word', async () => {
    const assessment = await assess(join(boat, cut(goat, word(await assess(goat, GOAT), 'garden').start)), BOAT);
    expect(faults(assessment)).toEqual([':inserted']);
    expect(word(assessment, 'dark').end).toBeCloseTo(word(clean, 'dark').end, 0);
  });

  test('starting again and then stopping leaves the rest omitted', async () => {
    const begun = cut(boat, 0, will.start);
    const assessment = await assess(join(begun, silence(0.5), begun, silence(0.5)), BOAT);
    expect(assessment.scores.completeness).toBe(42);
  });

  test('a pause of 10 s, and a recorder left on for a minute', async () => {
    const assessment = await assess(
      join(cut(boat, 0, sail.start), noise(10, 30), cut(boat, sail.start), noise(60, 30)),
      BOAT,
    );
    expect(faults(assessment)).toEqual([]);
    expect(Math.max(...assessment.words.map(({ start, end }) => end - start))).toBeLessThan(1);
    expect(assessment.delivery.pauses).toContainEqual({
      start: expect.closeTo(sail.start, 0),
      end: expect.closeTo(sail.start + 10, 0),
    });
    expect(assessment.scores.fluency).toBeLessThan(clean.scores.fluency);
  });
});

describe('right is never wrong', () => {
  test('a non-rhotic accent', async () => {
    const assessment = await assess(
      await samplesOf('test/fixtures/non-rhotic.flac'),
      'The car was parked by the farm.',
    );
    expect(faults(assessment)).toEqual([]);
    expect(word(assessment, 'farm').phones.map(({ phone }) => phone)).toEqual(['F', 'AA', 'M']);
  });

  test('the audio chooses among readings, and a guess is not judged', async () => {
    const assessment = await assess(await samplesOf('test/fixtures/numbers.flac'), 'Dr. Zalmora paid $4.50 in 2015.');
    expect(assessment.words.map(({ spoken }) => spoken).join(' ')).toBe(
      'doctor zalmora paid four fifty in twenty fifteen',
    );
    expect(assessment.words.slice(3, 5).map(({ span }) => span)).toEqual([
      [17, 22],
      [17, 22],
    ]);
    expect(faults(assessment)).toEqual(['zalmora:unjudged']);
    expect(word(assessment, 'Zalmora')).toMatchObject({ guessed: true, score: null });
  });

  test('"um" inside a number, and a dash that is not read', async () => {
    const [numbers, um] = await Promise.all(['numbers', 'um'].map((name) => samplesOf(`test/fixtures/${name}.flac`)));
    const text = 'Dr. Zalmora paid 4-50 in 2015.';
    const { start } = (await assess(numbers, text)).words.at(-1);
    const { words } = await assess(join(cut(numbers, 0, start), um, cut(numbers, start)), text);
    expect(words.map(({ spoken }) => spoken).slice(3)).toEqual(['four', 'fifty', 'in', 'twenty', '', 'fifteen']);
  });

  test('a guess that is far off costs nothing', async () => {
    const assessment = await assess(boat, BOAT.replace('across', 'Xiuqwyth'));
    expect(faults(assessment)).toEqual(['xiuqwyth:unjudged']);
    expect(assessment.scores.completeness).toBe(100);
  });
});

test('a soft voice beside a loud one is heard, and not skipped as silence', async () => {
  const soft = join(
    silence(1),
    goat.map((sample) => sample / 40),
    silence(1),
  );
  expect((await assess(join(boat, soft), `${BOAT} ${GOAT}`)).scores.completeness).toBe(100);
});

test('a tune with rests is not taken for a mumbled sentence', async () => {
  const note = (hertz) =>
    silence(0.4).map((_, i) =>
      [1, 2, 3].reduce((sum, k) => sum + (6000 / k) * Math.sin((2 * Math.PI * k * hertz * i) / 16_000), 0),
    );
  const tune = [131, 147, 165, 196, 220, 196, 165, 147, 131, 165, 196, 262].flatMap((hertz) => [
    note(hertz),
    noise(0.2, 30),
  ]);
  expect((await assess(join(...tune), BOAT)).status).toBe('unscorable');
});
