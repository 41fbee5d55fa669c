// The caller's own pronunciations, which replace the lexicon's.

import type { Span } from '../../shared/assessment.ts';
import { MAX_WORD_LETTERS } from '../../shared/limits.ts';
import { formatSounds, isPhone, isVowel, parseSounds, type Sound } from '../../shared/phones.ts';
import { Problem, quote } from '../../shared/problem.ts';
import type { Pronunciations } from '../../shared/pronunciations.ts';
import type { PromptPart, PromptWord } from '../artifacts.ts';
import type { AccentTag } from './accents.ts';
import { foldWord } from './text/characters.ts';
import { promptWord } from './word.ts';

const MOST_JOINED_PARTS = 12;

function parseAccepted(word: string, written: string): Sound[] {
  const symbols = written.trim().toUpperCase().split(/\s+/);
  const unknown = symbols.find((symbol) => !isPhone(symbol.replace(/[012]$/, '')));
  if (unknown !== undefined) {
    throw new Problem(
      'invalid_pronunciation',
      `${quote(unknown)} in the pronunciation of ${quote(word)} is not an ARPAbet phone. Write phones apart, as in "L IH1 V".`,
    );
  }
  if (symbols.length > MAX_WORD_LETTERS) {
    throw new Problem(
      'invalid_pronunciation',
      `A pronunciation of ${quote(word)} has more than ${MAX_WORD_LETTERS} phones.`,
    );
  }
  return parseSounds(symbols.join(' ')).map(({ phone, stress }) => ({ phone, stress: isVowel(phone) ? stress : null }));
}

/** Sounds given without stress digits take those of the lexicon's pronunciation with the same phones. */
function withStress(sounds: Sound[], listed: readonly string[]): string {
  const given = formatSounds(sounds);
  return listed.find((pronunciation) => pronunciation.replace(/\d/g, '') === given) ?? given;
}

function key(word: string): string {
  return foldWord(word)
    .toLowerCase()
    .replace(/^[\s'"]+|[\s'".,!?;:]+$/g, '');
}

/** Makes one part of each run that is written as one of these names, such as "well-known". */
function joinParts(text: string, parts: PromptPart[], names: ReadonlySet<string>): void {
  for (let first = 0; first < parts.length; first++) {
    const start = key(parts[first]!.text);
    if (![...names].some((name) => name !== start && name.startsWith(start))) continue;
    for (let count = MOST_JOINED_PARTS; count > 1; count--) {
      const run = parts.slice(first, first + count);
      const span: Span = [run[0]!.span[0], run.at(-1)!.span[1]];
      const written = text.slice(...span);
      if (run.length > 1 && names.has(key(written)))
        parts.splice(first, count, { text: written, span, readings: [], optional: false });
    }
  }
}

/** Told of an entry whose word the prompt lacks. Without one, the problem is thrown. */
export type OnAbsent = (entry: Pronunciations[number], problem: Problem) => void;

/** Changes `parts` in place. An entry names a part as it is written ("Dr.", "1987"), or failing that a word as it is spoken. */
export function applyPronunciations(
  text: string,
  parts: PromptPart[],
  { entries, accents, onAbsent }: { entries: Pronunciations; accents: readonly AccentTag[]; onAbsent?: OnAbsent },
): void {
  if (entries.length === 0) return;
  joinParts(text, parts, new Set(entries.map(({ word }) => key(word))));
  const written = Map.groupBy(parts, (part) => key(part.text));
  const seen = new Set<string>();
  // An entry for one occurrence overrides one for all of them, whichever comes first.
  for (const entry of entries.toSorted((a, b) => (b.occurrence ?? 0) - (a.occurrence ?? 0))) {
    const { word, occurrence, accept } = entry;
    const name = key(word);
    if (seen.has(`${occurrence} ${name}`)) {
      throw new Problem(
        'invalid_pronunciation',
        `${quote(word)} has two entries. Put every pronunciation in one "accept" list.`,
      );
    }
    seen.add(`${occurrence} ${name}`);
    const accepted = accept.map((written) => parseAccepted(word, written));
    const found =
      written.get(name) ?? parts.filter((part) => part.readings.flat().some(({ spoken }) => spoken === name));
    if (found.length < (occurrence ?? 1)) {
      if (entry.optional) continue;
      const times = found.length
        ? `only ${found.length} time${found.length > 1 ? 's' : ''}, so it has no occurrence ${occurrence}`
        : 'nowhere';
      const problem = new Problem(
        'invalid_pronunciation',
        `${quote(word)} has a pronunciation, but stands in the prompt ${times}.`,
      );
      if (!onAbsent) throw problem;
      onAbsent(entry, problem);
      continue;
    }
    const replaced = (spoken: string, listed: string[]): PromptWord => {
      const phones = accepted.map((sounds) => withStress(sounds, listed));
      return promptWord(spoken, accents, () => phones);
    };
    for (const part of occurrence ? [found[occurrence - 1]!] : found.filter((_, i) => !seen.has(`${i + 1} ${name}`))) {
      if (key(part.text) === name) {
        const single = part.readings.find((reading) => reading.length === 1)?.[0];
        part.readings = [[replaced(single?.spoken ?? name, single?.pronunciations ?? [])]];
      } else {
        part.readings = part.readings.map((reading) =>
          reading.map((one) => (one.spoken === name ? replaced(one.spoken, one.pronunciations) : one)),
        );
      }
    }
  }
}
