import { expect, test } from 'vitest';
import { choiceOf } from '../../engine/search/choice.ts';
import { assess, BOAT, engine, faults, GOAT, samplesOf } from '../support/engine.ts';
import { cut, join, silence } from '../support/sound.ts';

const THINK = 'I think we should leave very early.';
const SINK = THINK.replace('think', 'sink');
const [boat, goat, sink] = await Promise.all(
  ['docs/samples/right.wav', 'test/fixtures/goat.flac', 'docs/samples/sink.wav'].map(samplesOf),
);
const plain = await assess(boat, BOAT);
const { start, end } = plain.words.find(({ spoken }) => spoken === 'sail');
const sail = join(silence(0.3), cut(boat, start, end), silence(0.3));
const among = (audio, choices, fields) => assess(audio, undefined, { choices, ...fields });

test('the choice that was said becomes the text, and is judged as that text would be', async () => {
  const choices = [GOAT, BOAT.replace('boat', 'ship'), BOAT, THINK];
  const { choice, ...assessment } = await among(boat, choices);
  expect(assessment).toEqual({ ...plain, choices });
  expect(choice.index).toBe(2);
  expect(choice.probabilities[2]).toBeGreaterThan(0.9);
});

test('with a text, that is judged, and the choice is still the one that was said', async () => {
  const assessment = await among(sink, [THINK, SINK], { text: `${THINK}\r\n` });
  expect(assessment).toMatchObject({ text: `${THINK}\r\n`, choice: { index: 1 } });
  expect(faults(assessment)).toContain('think:mispronounced');
  expect(await among(goat, [BOAT, GOAT], { text: BOAT })).toMatchObject({ reason: 'off_prompt', choice: { index: 1 } });
});

test('the order of the choices does not count, and words that sound alike share their probability', async () => {
  const { probabilities } = (await among(sail, ['mail', 'sail', 'tail'])).choice;
  expect(probabilities[1]).toBeGreaterThan(0.8);
  expect((await among(sail, ['sail', 'tail', 'mail'])).choice.probabilities).toEqual(
    [1, 2, 0].map((index) => probabilities[index]),
  );
  expect((await among(sail, ['sale', 'sail'])).choice.probabilities).toEqual([0.5, 0.5]);
});

test.each([
  ['another sentence', goat, [BOAT, THINK], undefined],
  ['a sentence for a word', goat, ['thick', 'sick'], 'sick'],
  ['an unlike word', sail, ['bark', 'park'], undefined],
  [
    'an unlike word in the same sentence',
    boat,
    ['camel', 'chicken'].map((word) => BOAT.replace('boat', word)),
    undefined,
  ],
])('%s is none of them', async (_, audio, choices, text) => {
  const assessment = await among(audio, choices, { text });
  expect(assessment).toMatchObject({ status: 'unscorable', reason: 'off_prompt', text: text ?? '', choices });
  expect(assessment.choice).toBeUndefined();
});

test('a guessed name does not win by fitting anything, and a pronunciation holds in the choice that has its word', async () => {
  expect((await among(sail, ['Zalmora', 'sail'])).choice.index).toBe(1);
  const pronunciations = [{ word: 'Zalmora', accept: ['S EY1 L'] }];
  expect(await among(sail, ['boat', 'Zalmora'], { pronunciations })).toMatchObject({
    status: 'scored',
    text: 'Zalmora',
  });
});

test('probabilities fall with the deficit and add up to 1, and a choice that cannot fit has none', () => {
  const features = { match: 1, fit: 0, phonesHeard: 1, missed: 0, added: 0 };
  const settings = { scale: Math.log(3), power: 0.5, bias: -1, weights: { ...features } };
  const deficits = [4, 0, Infinity, 1];
  expect(choiceOf({ deficits, features }, settings)).toEqual({ index: 1, probabilities: [0.0769, 0.6923, 0, 0.2308] });
  expect(choiceOf({ deficits, features }, { ...settings, bias: -3 })).toBeNull();
});

test.each([
  [{}, 'invalid_request', '"text" is missing'],
  [{ choices: ['ship'] }, 'invalid_request', 'choices'],
  [{ choices: [...'abcdefghijklmnopqrstu'] }, 'invalid_request', '20'],
  [{ choices: ['ship', ' ship'] }, 'invalid_request', 'choices[1] is the same as choices[0]'],
  [{ choices: ['ship', '!'] }, 'prompt_empty', 'choices[1]'],
  [{ choices: ['ship', 'sheep'], text: 'shop' }, 'invalid_request', 'one of "choices"'],
  [{ choices: ['go '.repeat(600), 'no '.repeat(600)] }, 'prompt_too_long', 'Together'],
  [{ choices: ['ship', 'sheep'], pronunciations: [{ word: 'shop', accept: ['SH'] }] }, 'invalid_pronunciation', 'shop'],
  [{ text: 'ship', timedSeconds: 0 }, 'invalid_request', 'timedSeconds'],
])('request %# is refused with its cause', async (fields, code, cause) => {
  await expect(engine.assess({ audio: new Uint8Array(), ...fields })).rejects.toMatchObject({
    code,
    message: expect.stringContaining(cause),
  });
});
