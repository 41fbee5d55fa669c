// The search alone, on posteriors that are made to order. No acoustic model has a say here.

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Kernels } from '../../../engine/kernels/kernels.ts';
import { forcedFeatures } from '../../../engine/search/forced.ts';
import { promptMargin } from '../../../engine/search/margin.ts';
import { matchMargin, searchFeatures } from '../../../engine/search/match.ts';
import { promptGraph } from '../../../engine/search/prompt-graph.ts';
import { search } from '../../../engine/search/search.ts';
import { atOnce } from '../../../engine/steps.ts';
import { Random } from '../../../models/evaluation/random.ts';
import { STARTING_COSTS } from '../../../models/training/stages/search/costs.ts';
import { joined, pause } from '../../../models/training/stages/search/edits.ts';
import { CLASSES, PHONE_ID, PHONES, parseSounds } from '../../../shared/phones.ts';
import { engine } from '../../support/engine.ts';

// These made-up frames are sharper than an acoustic model's, and suit a cheaper swap.
const costs = { ...STARTING_COSTS, swap: 10 };

const signal = await engine.models.wasm('signal');
const shared = new Kernels(signal);
const read = (text) => engine.readPrompt({ text, accent: 'en-US' });
const WORDS = await read('purple monkey window jacket silver cousin dragon biscuit yellow thunder fashion orchard');
const TALK = await read('please begin');

function sounded(phones, framesEach = 5) {
  const frames = phones.length * framesEach;
  const posteriors = new Float32Array(frames * CLASSES).fill(-9);
  for (let frame = 0; frame < frames; frame++)
    posteriors[frame * CLASSES + PHONE_ID[phones[Math.floor(frame / framesEach)]]] = 0;
  return { ...pause(frames), posteriors };
}

const phonesOf = (part) => part.readings[0].flatMap((word) => parseSounds(word.pronunciations[0])).map((s) => s.phone);
const said = (parts) => sounded(parts.flatMap(phonesOf));
const find = (prompt, acoustics, kernels = shared) => atOnce(search({ acoustics, prompt, costs, kernels })).findings;
const heard = (prompt, ...pieces) => find(prompt, joined(pause(10), ...pieces, pause(10)));
const summary = (findings) =>
  findings.map(
    ({ kind, part, swapped, repeat }) => `${swapped ? 'swapped' : kind} ${part ?? repeat?.word.spoken ?? ''}`,
  );
const allRead = (prompt) => prompt.map((_, part) => `read ${part}`);
const unsaid = ({ phones }) => phones.filter((p) => p.startFrame === p.endFrame && !p.acceptedAs).map((p) => p.phone);

const prompts = fc.shuffledSubarray(WORDS, { minLength: 4, maxLength: 8 });
const places = prompts.chain((prompt) => fc.tuple(fc.constant(prompt), fc.nat(prompt.length - 1)));
const forAll = (...args) => fc.assert(fc.property(...args), { numRuns: 60 });

test('whatever is heard, each part is read or omitted once, in order, and no frame is in two places', async () => {
  const parts = await read('Tom: I paid $4.50 to a Zalmora (he laughs) in 1987, an hour ago.');
  const sounds = fc.array(fc.option(fc.constantFrom(...PHONES)), { maxLength: 12 });
  const speech = fc.array(fc.oneof(fc.constantFrom(...parts).map(phonesOf), sounds), { maxLength: 12 });
  const required = fc.subarray(parts).filter((prompt) => prompt.some((part) => !part.optional));
  fc.assert(
    fc.property(required, speech, fc.integer({ min: 1, max: 6 }), (prompt, speech, frames) => {
      const pieces = speech.flat().map((phone) => (phone ? sounded([phone], frames) : pause(4 * frames)));
      const acoustics = joined(pause(20), ...pieces, said(TALK));
      const findings = find(prompt, acoustics);
      const order = findings.flatMap(({ part }) => part ?? []);
      expect(order).toEqual(order.toSorted((a, b) => a - b));
      prompt.forEach(({ readings, optional }, part) => {
        const own = findings.filter((one) => one.part === part).map((one) => one.word?.spoken ?? 'omitted');
        const allowed = [...readings.map((words) => words.map((word) => word.spoken)), optional ? [] : ['omitted']];
        expect(allowed).toContainEqual(own);
      });
      const edges = findings
        .filter(({ kind }) => kind !== 'omitted')
        .flatMap(({ startFrame, endFrame, phones = [] }) => [
          startFrame,
          ...phones.flatMap((phone) => [phone.startFrame, phone.endFrame]),
          endFrame,
        ]);
      expect([0, ...edges, acoustics.frames]).toEqual([0, ...edges, acoustics.frames].toSorted((a, b) => a - b));
    }),
  );
});

describe('a miscue is found where it was made, and nowhere else', () => {
  test('a skipped word', () =>
    forAll(places, ([prompt, at]) => {
      const findings = heard(prompt, said(prompt.toSpliced(at, 1)));
      expect(summary(findings)).toEqual(allRead(prompt).with(at, `omitted ${at}`));
    }));

  test('an added word', () =>
    forAll(places, ([words, at]) => {
      const prompt = words.toSpliced(at, 1);
      expect(summary(heard(prompt, said(words)))).toEqual(allRead(prompt).toSpliced(at, 0, 'inserted '));
    }));

  test('a swapped word is read, and covers what was said in its place', () =>
    forAll(places, ([prompt, at]) => {
      const other = WORDS.find((word) => !prompt.includes(word));
      const findings = heard(prompt, ...prompt.with(at, other).flatMap((word) => [said([word]), pause(4)]));
      expect(findings.map(({ kind, part }) => `${kind} ${part}`)).toEqual(allRead(prompt));
      // A consonant at its edge may count as an added sound.
      expect(findings[at].endFrame - findings[at].startFrame).toBeGreaterThanOrEqual(said([other]).frames - 5);
    }));

  test('a word said twice', () =>
    forAll(places, ([prompt, at]) => {
      const findings = heard(prompt, said(prompt.slice(0, at + 1)), pause(10), said(prompt.slice(at)));
      const repeat = `inserted ${prompt[at].text}`;
      expect(summary(findings)).toEqual(allRead(prompt).toSpliced(at, 0, repeat));
    }));

  test('stopping early', () =>
    forAll(places, ([prompt, at]) => {
      const expected = prompt.map((_, part) => `${part <= at ? 'read' : 'omitted'} ${part}`);
      expect(summary(heard(prompt, said(prompt.slice(0, at + 1))))).toEqual(expected);
    }));

  test.each([
    ['unnatural', 'natural', 'AH N'],
    ['impossible', 'possible', 'IH M'],
    ['dislike', 'like', 'D IH S'],
    ['underwater', 'water', 'AH N D ER'],
    ['jumping', 'jump', 'IH NG'],
    ['cats', 'cat', 'S'],
  ])('"%s" said as "%s" has no frames for %s', async (asked, spoken, missing) => {
    for (const frame of ['_', 'Thomas _ window']) {
      const [prompt, speech] = await Promise.all([asked, spoken].map((word) => read(frame.replace('_', word))));
      const findings = heard(prompt, sounded(speech.flatMap(phonesOf), 3));
      expect(summary(findings)).toEqual(allRead(prompt));
      expect(findings.flatMap(unsaid).join(' ')).toBe(missing);
    }
  });

  test('a paragraph skipped in a long passage', () => {
    const random = new Random(1);
    const paragraph = (words, length) => Array.from({ length }, () => random.pick(words));
    const before = paragraph(WORDS.slice(0, 6), 200);
    const skipped = paragraph(TALK, 70);
    const after = paragraph(WORDS.slice(6), 200);
    const findings = heard([...before, ...skipped, ...after], said(before), pause(20), said(after));
    expect(findings.map(({ kind }) => kind)).toEqual(
      [before.map(() => 'read'), skipped.map(() => 'omitted'), after.map(() => 'read')].flat(),
    );
  });
});

describe('what is no miscue', () => {
  const timing = (findings) => {
    const words = findings.filter(({ kind }) => kind === 'read');
    return words.map(({ part, phones }) => [part, phones.map(({ endFrame }) => endFrame - words[0].startFrame)]);
  };

  test('talk before or after the reading moves no phone', () =>
    forAll(prompts, fc.nat(4), fc.nat(4), (prompt, before, after) => {
      const talk = (times) => Array(times).fill(joined(pause(15), said(TALK), pause(15)));
      const findings = heard(prompt, ...talk(before), said(prompt), ...talk(after));
      expect(timing(findings)).toEqual(timing(heard(prompt, said(prompt))));
    }));

  test('pauses of any length stay outside the words', () =>
    forAll(prompts, fc.array(fc.nat(150), { minLength: 8, maxLength: 8 }), (prompt, pauses) => {
      const findings = heard(prompt, ...prompt.flatMap((word, at) => [said([word]), pause(pauses[at])]));
      expect(findings.map((word) => word.endFrame - word.startFrame)).toEqual(prompt.map((one) => said([one]).frames));
    }));

  test('an optional word may be read or not', () =>
    forAll(
      prompts,
      fc.array(fc.constantFrom('read', 'unread'), { minLength: 7, maxLength: 7 }),
      fc.nat(),
      (words, choices, at) => {
        const kinds = choices.toSpliced(at % words.length, 0, 'required');
        const prompt = words.map((part, index) => ({ ...part, optional: kinds[index] !== 'required' }));
        const isSaid = (_, index) => kinds[index] !== 'unread';
        expect(summary(heard(prompt, said(prompt.filter(isSaid))))).toEqual(allRead(prompt).filter(isSaid));
      },
    ));

  test("a speaker's name that is guessed and unread takes nothing from the first word", async () => {
    const prompt = await read('Zalmora: Open the window.');
    const findings = heard(prompt, said(prompt.slice(1)));
    expect(summary(findings)).toEqual(['read 1', 'read 2', 'read 3']);
    expect(findings[0].startFrame).toBe(10);
  });
});

test('when a pupil repeats a sentence after a teacher, the pupil is judged', () => {
  const prompt = WORDS.slice(0, 4);
  const teacher = said(prompt);
  const pupil = sounded(prompt.flatMap(phonesOf).map((phone) => (phone === 'W' ? 'V' : phone)));
  const words = heard(prompt, teacher, pause(30), pupil).filter(({ kind }) => kind === 'read');
  expect(words.map(({ startFrame }) => startFrame > teacher.frames + 10)).toEqual([true, true, true, true]);
});

describe('in a passage of 40 sentences', async () => {
  const random = new Random(3);
  const sentence = () =>
    `${random
      .shuffled(WORDS.map(({ text }) => text))
      .slice(0, 5)
      .join(' ')}.`;
  const prompt = await read(Array.from({ length: 40 }, sentence).join(' '));

  test.each([
    ['two sentences', 190],
    ['five sentences', 175],
    ['to the top', 0],
  ])('a reader who goes back %s is judged on the later pass', (_, first) => {
    const once = said(prompt);
    const words = heard(prompt, once, pause(30), said(prompt.slice(first))).filter(({ kind }) => kind === 'read');
    expect(words.map(({ startFrame }) => startFrame > once.frames + 10)).toEqual(prompt.map((_, at) => at >= first));
  });

  test('one who goes back beyond the beam loses no word', () => {
    const findings = heard(prompt, said(prompt.slice(0, 150)), pause(30), said(prompt.slice(70)));
    expect(summary(findings.filter(({ kind }) => kind !== 'inserted'))).toEqual(allRead(prompt));
  });
});

test('whatever is said for a prompt of one word is a try at it', () =>
  forAll(fc.constantFrom(...WORDS), fc.constantFrom(...WORDS), (asked, spoken) => {
    expect(heard([asked], said([spoken])).filter(({ kind }) => kind === 'read')).toHaveLength(1);
  }));

test('ten times the years and the speech take no more than ten times the graph and the memory', async () => {
  const sizes = async (count) => {
    const prompt = await read(Array.from({ length: count }, (_, year) => 1911 + year).join(' '));
    const kernels = new Kernels(signal);
    expect(find(prompt, said(prompt), kernels).every(({ kind }) => kind === 'read')).toBe(true);
    return { arcs: promptGraph(prompt, costs).targets.length, bytes: kernels.memoryBytes };
  };
  const small = await sizes(8);
  const large = await sizes(80);
  expect(large.arcs).toBeLessThan(11 * small.arcs);
  expect(large.bytes).toBeLessThan(Math.min(10 * small.bytes, 8 * 2 ** 20));
});

describe('the forced alignment', () => {
  const optionsOf = (prompt, acoustics) => ({ acoustics, prompt, costs, kernels: shared });
  const forced = (options) => atOnce(forcedFeatures(atOnce(search(options)).emissions, options));
  /** Every `step`th phone is right, and the rest are one that no word here has. */
  const mumbled = (prompt, step) => sounded(prompt.flatMap(phonesOf).map((phone, at) => (at % step ? 'OY' : phone)));

  test('tells the prompt from other words where only every second sound is right', () => {
    forAll(fc.shuffledSubarray(WORDS, { minLength: WORDS.length }), (words) => {
      const [prompt, others] = [words.slice(0, 6), words.slice(6)];
      const acoustics = joined(pause(10), mumbled(prompt, 2), pause(10));
      const own = forced(optionsOf(prompt, acoustics));
      expect(own.forcedGain).toBeGreaterThan(forced(optionsOf(others, acoustics)).forcedGain);
      expect(own.overReversed).toBeGreaterThan(0);
    });
  });

  test('is left out only where it could not change the answer', async () => {
    const { match } = (await engine.manifest()).search;
    const answers = new Set();
    forAll(prompts, fc.integer({ min: 1, max: 4 }), (prompt, step) => {
      const acoustics = joined(pause(10), mumbled(prompt, step), pause(10));
      const options = { ...optionsOf(prompt, { ...acoustics, sounds: acoustics.posteriors }), match };
      const result = atOnce(search(options));
      const found = searchFeatures(result, prompt, options.acoustics);
      const isPrompt = matchMargin(found && { ...found, ...forced(options) }, match) >= 0;
      answers.add(isPrompt);
      expect(atOnce(promptMargin(result, options)) >= 0).toBe(isPrompt);
    });
    expect(answers.size).toBe(2);
  });
});
