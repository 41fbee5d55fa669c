import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { measureReading, reachedCount } from '../../engine/verdict/reading.ts';
import { assess, BOAT, GOAT, samplesOf } from '../support/engine.ts';
import { cut, join, silence } from '../support/sound.ts';

/**
 * Each thing said takes half a second. A letter is that word of the prompt, read rightly; "b!" is misread and "-b" skipped.
 * "(b)" is an earlier pass that was right, "(b!)" one that was wrong, "um" is added, and a number is seconds of silence.
 */
function script(text) {
  const words = [];
  const tries = [];
  let now = 0;
  for (const item of text.split(' ')) {
    if (Number(item)) {
      now += Number(item);
      continue;
    }
    const [spoken] = /[a-z]+/.exec(item);
    const span = [spoken.charCodeAt(0), spoken.charCodeAt(0) + 1];
    const score = item.includes('!') ? 30 : 90;
    if (item.startsWith('-')) {
      words.push({ spoken, span, start: null, end: null, score: 0, verdict: 'omitted' });
      continue;
    }
    const times = { start: now, end: now + 0.5 };
    now += 0.5;
    if (item.startsWith('(')) tries.push({ span, score, ...times });
    if (item.startsWith('(') || item === 'um')
      words.push({ spoken: item === 'um' ? '' : spoken, span: null, score: null, verdict: 'inserted', ...times });
    else words.push({ spoken, span, score, verdict: score < 50 ? 'mispronounced' : 'correct', ...times });
  }
  return { words, tries };
}

function counted(text) {
  const { words, tries } = script(text);
  const { reading, miscues } = measureReading(words, { tries });
  return { ...reading, miscues: [...miscues].map(([at, miscue]) => `${String.fromCharCode(at)} ${miscue}`).join(', ') };
}

describe("a teacher's rules", () => {
  test.each([
    ['5 um a b c 9 um', ''],
    ['a b! -c d', 'b misread, c skipped'],
    ['a 3 b 3.1 c', 'c late'],
    ['a 2 um 2 b', 'b late'],
    ['a 1 um um um um um um um 1 b', ''],
    ['a 4 -b c', 'b skipped'],
    ['a 4 b! c', 'b misread'],
    ['(a) (b) (c) (d) (e) (f) (g) a b c d e f g h', ''],
    ['(a) (b) 4 a b c', 'c late'],
    ['a (b!) 2 b c', 'b selfCorrected'],
    ['a (b!) (c) (d) 2.5 b c d', 'b misread'],
    ['a (b!) b! c', 'b misread'],
    ['a (b) (b!) b c', ''],
  ])('"%s" has: %s', (text, miscues) => {
    expect(counted(text).miscues).toBe(miscues);
  });

  test('a written word counts once, and the rate runs from the first word to the last', () => {
    expect(counted('7 um a b b b (c!) c d! 9 um')).toMatchObject({
      wordsCorrect: 3,
      errors: 1,
      selfCorrections: 1,
      seconds: 3.5,
      wordsCorrectPerMinute: 51,
    });
  });

  test('a word that was begun in time is reached, even if the reader then went back over it', () => {
    const { words, tries } = script('9 a (b) (c) b c d');
    expect(words.slice(0, reachedCount(words, { tries, timedSeconds: 1.2 })).at(-1).spoken).toBe('c');
  });

  test('each word is correct or an error, repeats and fillers move neither count, and a longer clock reaches no less', () => {
    const word = fc.tuple(fc.constantFrom('@', '@!', '-@', '4 @'), fc.constantFrom('', 'um ', '(@) '));
    fc.assert(
      fc.property(fc.array(word, { maxLength: 20 }), fc.integer({ min: 1, max: 30 }), (items, timedSeconds) => {
        const text = (withExtras) =>
          items.reduce((start, [form, extra], at) => {
            const own = withExtras && !/[!-]/.test(form) ? form.replace('@', `${extra}@`) : form;
            return `${start} ${own.replaceAll('@', String.fromCharCode(98 + at))}`;
          }, 'a');
        const { wordsCorrect, errors } = counted(text(false));
        expect(errors).toBeGreaterThanOrEqual(items.filter(([form]) => /[!-]/.test(form)).length);
        expect(wordsCorrect + errors).toBe(items.length + 1);
        expect(counted(text(true))).toMatchObject({ wordsCorrect, errors, selfCorrections: 0 });
        const { words, tries } = script(text(true));
        const reached = (seconds) => reachedCount(words, { tries, timedSeconds: seconds });
        expect(reached(timedSeconds + 1)).toBeGreaterThanOrEqual(reached(timedSeconds));
      }),
    );
  });
});

describe('in a recording', async () => {
  const [boat, rittle, goat] = await Promise.all(
    ['docs/samples/right.wav', 'docs/samples/rittle.wav', 'test/fixtures/goat.flac'].map(samplesOf),
  );
  const plain = await assess(boat, BOAT);
  const timesOf = ({ words }, word) => words.find(({ spoken }) => spoken === word);
  const miscues = ({ words }) => words.flatMap(({ spoken, miscue }) => (miscue ? `${spoken} ${miscue}` : []));
  const PASSAGE = `${BOAT} ${GOAT} ${'The wind had dropped by then, and the gulls were quiet. '.repeat(20)}`;

  test('a reader who is stopped loses nothing for the rest, and is rated on the whole time', async () => {
    const timed = await assess(boat, PASSAGE, { timedSeconds: 60 });
    expect(timed.reading).toEqual({ ...plain.reading, errors: 0, wordsCorrectPerMinute: 12, seconds: 60 });
    expect(timed.scores).toEqual(plain.scores);
    expect(new Set(timed.words.slice(12).map(({ verdict, score }) => `${verdict} ${score}`))).toEqual(
      new Set(['unreached null']),
    );
    expect((await assess(boat, BOAT, { timedSeconds: 60 })).reading).toEqual(plain.reading);
  });

  test('the clock starts at the first word, and what is read after it stops is not counted', async () => {
    const timedSeconds = (timesOf(plain, 'sail').start + timesOf(plain, 'sail').end) / 2 - plain.words[0].start;
    const { words, reading, scores, delivery } = await assess(join(silence(4), boat), BOAT, { timedSeconds });
    expect(words.map(({ verdict }) => verdict)).toEqual([...Array(7).fill('correct'), ...Array(5).fill('unreached')]);
    expect([reading.wordsCorrect, scores.completeness, scores.judged]).toEqual([7, 100, 100]);
    expect(delivery.wordsPerMinute).toBeGreaterThan(100);
  });

  test('a false start takes time and costs fluency, as a wait there would', async () => {
    const { start } = timesOf(plain, 'little');
    const stalled = await assess(join(cut(boat, 0, start), silence(5), cut(boat, start)), BOAT);
    const restarted = await assess(join(cut(boat, 0, start), silence(5), boat), BOAT);
    expect(stalled.scores.fluency).toBeLessThan(plain.scores.fluency - 20);
    expect(restarted.scores.fluency).toBeLessThanOrEqual(stalled.scores.fluency);
    expect(restarted.reading.seconds).toBeGreaterThan(stalled.reading.seconds);
  });

  test.each([
    ["the passage's first words and then talk", () => [cut(boat, 0, timesOf(plain, 'boat').end), silence(0.5), goat]],
    ['the whole sentence', () => [boat]],
  ])('a teacher who says %s does not start the clock', async (_, introduction) => {
    const { reading, scores } = await assess(join(...introduction(), silence(1), boat), BOAT);
    expect(reading.seconds).toBeCloseTo(plain.reading.seconds, 0);
    expect(scores.fluency).toBeGreaterThan(plain.scores.fluency - 3);
  });

  test('a skip and a long wait are errors at any strictness, and a repeat is none', async () => {
    const audio = join(boat, boat, silence(4), goat);
    const text = `${BOAT.replace('little', 'little purple')} ${GOAT}`;
    const [lenient, strict] = [
      await assess(audio, text, { strictness: 'lenient' }),
      await assess(audio, text, { strictness: 'strict' }),
    ];
    expect(miscues(lenient)).toEqual(['purple skipped', 'my late']);
    expect([strict.reading, miscues(strict)]).toEqual([lenient.reading, miscues(lenient)]);
  });

  test('a word that is mended at once is a self-correction', async () => {
    const start = cut(rittle, 0, timesOf(await assess(rittle, BOAT), 'little').end);
    const again = cut(boat, timesOf(plain, 'little').start);
    const mended = await assess(join(start, silence(0.5), again), BOAT);
    expect(miscues(mended)).toEqual(['little selfCorrected']);
    expect(mended.reading).toMatchObject({ wordsCorrect: 12, errors: 0, selfCorrections: 1 });
  });

  test('so is another word altogether, after which the reader breaks off', async () => {
    const sister = timesOf(await assess(goat, GOAT), 'sister');
    const { start } = timesOf(plain, 'boat');
    const audio = join(cut(boat, 0, start), cut(goat, sister.start, sister.end), silence(0.5), cut(boat, start));
    expect((await assess(audio, BOAT)).reading).toMatchObject({ selfCorrections: 1 });
  });
});
