// The shipped lexicon and the accents' rules, through the engine.

import { describe, expect, test } from 'vitest';
import { allowances } from '../../../engine/prompt/accepted-speech.ts';
import { parseSounds } from '../../../shared/phones.ts';
import { tokenRequestSchema } from '../../../shared/requests.ts';
import { assess, engine, faults, samplesOf } from '../../support/engine.ts';
import { read } from '../../support/parts.ts';

const firstWord = async (text, accent) => (await read(text, { accent }))[0].readings[0][0];

/** Every string of phones that is right for the first word of a text. */
async function rightWays(text, accent) {
  const [word, next] = (await read(text, { accent })).map(({ readings }) => readings[0][0]);
  const nextPhones = next?.pronunciations.map((one) => parseSounds(one)[0].phone) ?? [];
  return word.pronunciations.map(parseSounds).flatMap((sounds) =>
    allowances(word, sounds, { next: nextPhones })
      .map((others, index) => [sounds[index].phone, ...others.map(({ as }) => as ?? '')])
      .reduce((starts, phones) => starts.flatMap((start) => phones.map((phone) => `${start} ${phone}`.trim())), ['']),
  );
}

test.each([
  ['garage', 'G ER AA ZH', 'G AE R IH JH'],
  ['tomato', 'T AH M EY D OW', undefined],
  ['zebra', undefined, 'Z EH B R AH'],
  ['vitamin', undefined, 'V IH T AH M IH N'],
  ['z', 'Z IY', 'Z EH D'],
  ['farm', 'F AA R M', 'F AA M'],
  ['teacher', 'T IY CH ER', 'T IY CH AH'],
  ['bath', 'B AE TH', 'B AA TH'],
  ['scheduled', undefined, 'SH EH D Y UW L D'],
  ['far away', undefined, 'F AA'],
  ['eight wheels', undefined, 'EY'],
])('%s is %s only in the US, and %s only in Britain', async (text, american, british) => {
  const only = { 'en-US': american, 'en-GB': british };
  const every = [american, british].filter(Boolean);
  expect(await rightWays(text, 'any')).toEqual(expect.arrayContaining(every));
  for (const [accent, own] of Object.entries(only)) {
    const ways = await rightWays(text, accent);
    expect(every.filter((phones) => ways.includes(phones))).toEqual(own ? [own] : []);
  }
});

test('a British R comes back before a vowel', async () => {
  expect(await rightWays('far away', 'en-GB')).toContain('F AA R');
  expect(await rightWays('far behind', 'en-GB')).not.toContain('F AA R');
});

describe('a non-rhotic reading', async () => {
  const samples = await samplesOf('test/fixtures/non-rhotic.flac');
  const judge = (accent) => assess(samples, 'The car was parked by the farm.', { accent });

  test('is right in Britain, with British IPA', async () => {
    const assessment = await judge('en-GB');
    expect(faults(assessment)).toEqual([]);
    expect(assessment.words.at(-1).phones.map(({ ipa }) => ipa)).toEqual(['f', 'ɑː', 'm']);
  });

  test('is not excused in the US', async () => {
    expect(faults(await judge('en-US'))).toContain('farm:mispronounced');
  });
});

test.each([
  ['thank', 'S AE NG K', 'T AE NG K', 'F AE NG K'],
  ['they', 'D EY'],
  ['very', 'B EH R IY', 'W EH R IY', 'V EH L IY'],
  ['west', 'V EH S T'],
  ['light', 'R AY T', 'N AY T'],
  ['ship', 'SH IY P', 'S IH P', 'SH IH B'],
  ['leave', 'L IH V'],
  ['eating', 'IH T IH NG'],
  ['edit', 'EH D IY T'],
  ['man', 'M EH N', 'N AE N', 'M AE NG'],
  ['men', 'M AE N'],
  ['cup', 'K AA P'],
  ['can', 'K AH N'],
  ['had', 'HH AH D', 'HH AE T'],
  ['full', 'F UW L', 'P UH L'],
  ['late', 'L EH T'],
  ['eyes', 'AY S'],
  ['resign', 'R IH S AY N'],
  ['cheap', 'SH IY P'],
  ['joke', 'CH OW K'],
  ['bag', 'P AE G', 'B AE K'],
  ['sing', 'S IH N'],
])('in no accent is "%s" right with a sound that learners confuse', async (word, ...errors) => {
  expect((await rightWays(word, 'any')).filter((phones) => errors.includes(phones))).toEqual([]);
});

test('a weak form is right inside a sentence', async () => {
  expect(await rightWays('can go', 'any')).toContain('K AH N');
  expect(await rightWays('can. Go', 'any')).not.toContain('K AH N');
});

test.each([
  ['tern', 'T ER N', 'T ER N Z'],
  ['deliciously', 'D IH L IH SH AH S L IY', 'D IH L IH SH AH SH L IY'],
  ['privatize', 'P R AY V AH T AY Z', 'P R IH V AH T AY Z'],
  ['animating', 'AE N AH M EY T IH NG', 'AE N AH M AH T IH NG'],
  ['chandeliers', 'SH AE N D AH L IH R Z', 'SH AE N D AH L IH R'],
  ["sons'", 'S AH N Z', 'S AA N Z'],
  ['mowing', 'M OW IH NG', 'M AW IH NG'],
  ['orcas', 'AO R K AH Z', 'AO R K AH S'],
])("CMUdict's entry for %s is mended", async (word, right, wrong) => {
  const ways = await rightWays(word, 'en-US');
  expect([ways.includes(right), ways.includes(wrong)]).toEqual([true, false]);
});

test.each([
  ['rows', 'R OW Z', 'R AW Z'],
  ['house', 'HH AW S', 'HH AW Z'],
  ['sow', 'S OW', 'S AW'],
  ['misread', 'M IH S R IY D', 'M IH S R EH D'],
  ['webcam', 'W EH B K AE M'],
  ['hoodies', 'HH UH D IY Z'],
])('both accents have each sense of %s', async (word, ...senses) => {
  for (const accent of ['en-US', 'en-GB'])
    expect(await rightWays(word, accent)).toEqual(expect.arrayContaining(senses));
});

test('a foreign name with no settled English form is guessed, and a settled one is not', async () => {
  const areGuessed = async (names) => (await read(names)).map(({ readings }) => readings[0][0].guessed);
  expect(await areGuessed("Zhou Qingdao Wang Nguyen Takeshi Krzysztof Xiao's")).not.toContain(false);
  expect(await areGuessed('Beijing Tokyo Maria Priscilla Iraq Smith')).not.toContain(true);
});

test.each([
  ['record', [0, 1]],
  ['export', [0, 1]],
  ['garage', [0, 1]],
  ['afternoon', [0, 2]],
  ['international law', [0, 2]],
  ['international', undefined],
  ['banana bread', undefined],
])('the syllables of "%s" that may have the main stress', async (text, syllables) => {
  expect((await firstWord(text, 'any')).stressable).toEqual(syllables);
});

test("an accent's tag may have any case", async () => {
  const check = (accent) => engine.checkPrompt({ text: 'zebra', accent });
  expect(await check('EN-gb')).toEqual(await check('en-GB'));
  expect(tokenRequestSchema.parse({ subject: 'ann', accent: 'en-us' }).accent).toBe('en-US');
  for (const accent of ['en-au', 5]) await expect(check(accent)).rejects.toMatchObject({ code: 'invalid_request' });
});
