import fc from 'fast-check';
import { expect, test } from 'vitest';
import { differences } from '../../engine/evidence/differences.ts';
import { formsOf, rivalsOf } from '../../engine/evidence/rivals.ts';
import smallWords from '../../engine/evidence/small-words.json' with { type: 'json' };
import { WordScorer } from '../../engine/evidence/word-scorer.ts';
import { phonesIn } from '../../engine/prompt/accents.ts';
import { CLASSES, isVowel, SILENCE } from '../../shared/phones.ts';
import { engine } from '../support/engine.ts';

const rivals = (spoken, pronunciation) =>
  rivalsOf(spoken, phonesIn(pronunciation)).map(({ phones }) => phones.join(' '));

test.each([
  ['cat', 'K AE T', ['K AE T S', 'K AE T IH D']],
  ['dogs', 'D AO G Z', ['D AO G']],
  ['horses', 'HH AO R S IH Z', ['HH AO R S']],
  ['sofas', 'S OW F AH Z', ['S OW F AH']],
  ['wanted', 'W AA N T IH D', ['W AA N T']],
  ['bed', 'B EH D', ['B EH D Z', 'B EH D IH D']],
  ['glass', 'G L AE S', ['G L AE S IH Z', 'G L AE S T']],
  ['teacher', 'T IY CH AH', ['T IY CH', 'T IY CH AH Z', 'T IY CH AH D']],
  ['king', 'K IH NG', ['K IH NG Z', 'K IH NG D']],
  ["didn't", 'D IH D AH N T', ['D IH D']],
  ['by', 'B AY', ['B IY', 'B AY Z']],
])('the rivals of "%s"', (spoken, pronunciation, expected) => {
  expect(rivals(spoken, pronunciation)).toEqual(['', ...expected]);
});

test('the table has the words of its groups, as the lexicon says them', async () => {
  const words = [...new Set(smallWords.groups.join(' ').split(' '))].sort();
  expect(Object.keys(smallWords.sounds)).toEqual(words);
  for (const spoken of words) {
    const [{ readings }] = await engine.readPrompt({ text: `${spoken} books` });
    const listed = readings.flatMap(([word]) => word.pronunciations.map(phonesIn));
    expect(listed, spoken).toEqual(expect.arrayContaining(formsOf(spoken)));
  }
});

test('"of" is "for" with its F dropped and a V added, since a vowel never stands for a consonant', () => {
  expect(differences(['F', 'ER'], ['AH', 'V'])).toEqual([
    { index: 0, said: null },
    { index: 1, said: 'AH' },
    { index: 2, added: 'V' },
  ]);
});

test('the differences turn the one word into the other, and leave alone what they begin with', () => {
  const word = fc.array(fc.constantFrom('AH', 'IH', 'IY', 'T', 'D', 'S'), { maxLength: 5 });
  fc.assert(
    fc.property(word, word, word, (stem, ending, otherEnding) => {
      const own = [...stem, ...ending];
      const other = [...stem, ...otherEnding];
      const found = differences(own, other);
      const changed = found.reduceRight(
        (phones, { index, added, said }) => phones.toSpliced(index, added ? 0 : 1, ...[added ?? said ?? []].flat()),
        own,
      );
      expect(changed).toEqual(other);
      expect(found.filter(({ index }) => index < stem.length)).toEqual([]);
      expect(found.filter(({ index, said }) => said && isVowel(said) !== isVowel(own[index]))).toEqual([]);
    }),
  );
});

test("a word's score is the best of every way to share the frames among its phones and their neighbours", () => {
  const FRAMES = 6;
  const logs = fc.float32Array({
    min: -9,
    max: 0,
    noNaN: true,
    minLength: FRAMES * CLASSES,
    maxLength: FRAMES * CLASSES,
  });
  const slot = fc.tuple(fc.nat(3), fc.boolean()).map(([id, mayBeEmpty]) => (mayBeEmpty ? [id, SILENCE] : [id]));
  fc.assert(
    fc.property(logs, fc.array(slot, { maxLength: 4 }), (sounds, slots) => {
      const from = (frame, [ids, ...rest]) => {
        if (!ids) return frame === FRAMES ? 0 : -Infinity;
        let best = ids.includes(SILENCE) ? from(frame, rest) : -Infinity;
        for (let end = frame, total = 0; end < FRAMES; end++) {
          total += sounds[end * CLASSES + ids[0]];
          best = Math.max(best, total + from(end + 1, rest));
        }
        return best;
      };
      const neighbours = [
        { id: 4, startFrame: 0, endFrame: 2 },
        { id: 5, startFrame: 4, endFrame: FRAMES },
      ];
      const scorer = new WordScorer(sounds, neighbours, neighbours);
      expect(scorer.score(slots)).toBeCloseTo(from(0, [[4], ...slots, [5]]), 6);
      expect(scorer.score(slots)).toBeLessThanOrEqual(scorer.perfect() + 1e-6);
    }),
  );
});
