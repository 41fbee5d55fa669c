import { expect, test } from 'vitest';
import { CONTRASTS } from '../../../clients/web/contrasts.ts';
import { exampleOf } from '../../../clients/web/phones.ts';
import { PHONES } from '../../../shared/phones.ts';
import { engine } from '../../support/engine.ts';

async function pronunciations(text) {
  const [{ guessed, readings }] = (await engine.checkPrompt({ text })).parts;
  expect(guessed, text).toBe(false);
  return readings.flatMap(({ phones }) => phones.map((one) => one.replace(/\d/g, '')));
}

test("the page's word pairs differ in their two sounds alone, and are alike in no accent", async () => {
  const unfit = [];
  for (const { phones, pairs } of CONTRASTS) {
    for (const pair of pairs) {
      const [first, second] = await Promise.all(pair.map(pronunciations));
      const swapped = first.flatMap((one) =>
        one.split(' ').flatMap((phone, at, all) => (phone === phones[0] ? [all.with(at, phones[1]).join(' ')] : [])),
      );
      if (!swapped.some((one) => second.includes(one)) || first.some((one) => second.includes(one))) unfit.push(pair);
    }
  }
  expect(unfit).toEqual([]);
});

test("the page's example for each sound has that sound", async () => {
  for (const phone of PHONES) expect((await pronunciations(exampleOf(phone))).join(' ').split(' ')).toContain(phone);
});
