// The prompt as it was typed, cut into the pieces that a page or a report marks.

import type { AssessedWord, Assessment } from './assessment.ts';

/** A written word. "$4.50" and "U.S." are one each, though several words are spoken. Added speech has no text. */
export interface MarkedWord {
  /** The punctuation that touches it on each side, which must stay on its line. */
  before: string;
  text: string;
  after: string;
  /** Indexes of the assessment's `words`. */
  words: number[];
  /** The worst of those words' verdicts. */
  verdict: AssessedWord['verdict'];
}

const WORST_FIRST: string[] = ['mispronounced', 'omitted', 'unjudged', 'correct', 'unreached'];

interface Group {
  start: number;
  end: number;
  words: number[];
  /** Inserted words that came within it or next after it. */
  added: number[];
}

/** The first group is empty, and holds the speech that was added before any word. */
function groupsOf(words: readonly AssessedWord[]): Group[] {
  const groups: Group[] = [{ start: 0, end: 0, words: [], added: [] }];
  for (const [index, { span }] of words.entries()) {
    const last = groups.at(-1)!;
    if (!span) last.added.push(index);
    else if (span[0] >= last.end) groups.push({ start: span[0], end: span[1], words: [index], added: [] });
    else {
      last.words.push(index);
      last.end = Math.max(last.end, span[1]);
    }
  }
  return groups;
}

/** Strings are what stands between the words. Joined in order, the pieces give back the text exactly. */
export function markPrompt({ text, words }: Pick<Assessment, 'text' | 'words'>): (string | MarkedWord)[] {
  const groups = groupsOf(words);
  const pieces: (string | MarkedWord)[] = [];
  let before = '';
  for (const [at, group] of groups.entries()) {
    const next = groups[at + 1];
    const gap = text.slice(group.end, next?.start).split(/(\s+)/);
    const after = at ? gap.shift()! : '';
    if (at) {
      const verdicts = group.words.map((index) => words[index]!.verdict);
      const verdict = verdicts.sort((a, b) => WORST_FIRST.indexOf(a) - WORST_FIRST.indexOf(b))[0]!;
      pieces.push({ before, text: text.slice(group.start, group.end), after, words: group.words, verdict });
    }
    if (group.added.length) pieces.push({ before: '', text: '', after: '', words: group.added, verdict: 'inserted' });
    before = (next && gap.pop()) || '';
    pieces.push(gap.join(''));
  }
  return pieces.filter(Boolean);
}
