import fc from 'fast-check';
import { expect, test } from 'vitest';
import { markPrompt } from '../../shared/marked-prompt.ts';

const typed = (piece) => (piece.words ? piece.before + piece.text + piece.after : piece);

test('a written word keeps its punctuation, and has the worst verdict of its spoken words', () => {
  const words = [
    { span: null, verdict: 'inserted' },
    { span: [4, 8], verdict: 'correct' },
    { span: null, verdict: 'inserted' },
    { span: [4, 8], verdict: 'mispronounced' },
    { span: [9, 13], verdict: 'omitted' },
  ];
  expect(markPrompt({ text: '1. "U.S.-made," \n', words })).toEqual([
    { before: '', text: '', after: '', words: [0], verdict: 'inserted' },
    '1. ',
    { before: '"', text: 'U.S.', after: '-', words: [1, 3], verdict: 'mispronounced' },
    { before: '', text: '', after: '', words: [2], verdict: 'inserted' },
    { before: '', text: 'made', after: ',"', words: [4], verdict: 'omitted' },
    ' \n',
  ]);
});

test('the pieces give back any text exactly, and hold each word once', () => {
  const gap = fc.string({ unit: fc.constantFrom(' ', '\n', ',', '"'), maxLength: 4 });
  const part = fc.record({ gap, spoken: fc.array(fc.boolean(), { maxLength: 3 }) });
  fc.assert(
    fc.property(fc.array(part), gap, (parts, ending) => {
      let text = '';
      const words = parts.flatMap(({ gap, spoken }) => {
        text += `${gap}word`;
        return spoken.map((isAdded) => ({ span: isAdded ? null : [text.length - 4, text.length], verdict: 'correct' }));
      });
      const pieces = markPrompt({ text: text + ending, words });
      expect(pieces.map(typed).join('')).toBe(text + ending);
      expect(pieces.flatMap((piece) => piece.words ?? []).sort((a, b) => a - b)).toEqual([...words.keys()]);
    }),
  );
});
