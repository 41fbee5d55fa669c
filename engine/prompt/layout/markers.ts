// The numbers and letters of a list's items, of questions, and of lines.

import type { Span } from '../../../shared/assessment.ts';
import { sum } from '../../numbers.ts';
import { beginsWithUnit, isCounting, isPlural } from '../rules/agreement.ts';
import { MONTH } from '../rules/calendar.ts';
import { romanValue } from '../rules/numerals.ts';
import { firstWord, isIn } from '../word-classes.ts';

/** "1", "2.3", "4b", "c" or "iv", with any bracket before it and any mark after it. */
const CANDIDATE =
  /(?:(\()|(?<![^\s|·\])]))(\d{1,3}(?:\.\d{1,2}){0,3}[a-h]?|\d\d?[A-C]|[ivx]{2,5}|[IVX]{2,5}|[A-Za-z])(\.?\)|\.(?![\d,]|[a-z]\.)|、|:(?!\d)| ?[-–—](?= )|(?<=\d)(?:\/(?= [A-Z])|-(?=[A-Z][a-z]))|(?=[\s(]))/g;
/** A symbol, a box for the answer or another marker may come first. */
const LINE_START = /(^|[\n\t|·])([ \p{So}]|\( *\))*(\(?\w{1,3}[.)] +)?$/u;
/** An item so short that the next may share its line: "A make B do C have". */
const SHORT_ITEM = /^( [A-Za-z'-]{2,}| [aI](?= \w\w)| [$£€]?\d[\d.,:/]*%?){1,3} $/;
/** A web page puts a marker on the line above its sentence. One word there is a chart's: "A", "Apple". */
const SENTENCE_BELOW = /^ *\n\s*["“']?[A-Z][\w']*,? [\w']+,? \w/;
const BOUND_TO_NUMBER =
  /^ (x|times|plus|minus|divided|and|past|o'clock|[ap]\.?m|percent|hundred|thousand|\w+illion|(to|of|in) \d+)\b/;
const TIMESTAMP = /^\d\d?:\d\d(?::\d\d)?(?=\s)/gm;
const LONGEST_STEP_BETWEEN_LINE_NUMBERS = 5;

interface Candidate {
  span: Span;
  /** Markers of one list have the same style. */
  style: string;
  /** "i" may be the first or the ninth. */
  values: number[];
  /** It is a marker even if no other item is near. */
  isSure: boolean;
  mayStart: boolean;
  mayContinue: boolean;
  /** Candidates in sequence are a list if their weights come to 2. */
  weight: number;
}

function valuesOf(name: string): number[] {
  if (/^\d/.test(name)) return [Number(/(\d+)\D?$/.exec(name)![1])];
  const letter = name.length === 1 ? [Number.parseInt(name, 36) - 9] : [];
  return /^[ivx]+$/i.test(name) ? [...letter, romanValue(name.toUpperCase())] : letter;
}

/** A number with no mark after it: "1 The cat sat", "2.3 Reading", "15<tab>and so on", or a page's number. */
function isBareMarker(name: string, before: string, after: string): boolean {
  if (/^\t+[^\t\d]/.test(after)) return true;
  if (!/^\d/.test(name)) return false;
  if (/^\d\.\d\.\d$/.test(name)) return /^ [a-z]/i.test(after);
  const isPage = /(\w+\W+){4}$/.test(before.slice(-40)) && /^ *\n\s*([a-z]+[ ,]+){2}[a-z]/i.test(after);
  if (isPage || /^( {2,}\W?[a-z]| ?\([a-h]\)| [A-Z]\w*:| (the|he|she|it|we|they|you) )/i.test(after)) return true;
  if (/^ a [A-Z]/.test(after)) return true;
  // "20 Americans", "3 May" and "5 GB" count something.
  const [, word = ''] = /^ ["“']?([A-Z][a-z]+|[A-Z]{4,}|[AI])\b/.exec(after) ?? [];
  const isCounted = /[^s]s$|illion$/.test(word) && !isIn('functionWords', word) && /^(?!1$)\d+(\.5)?$/.test(name);
  return word !== '' && !isCounted && !beginsWithUnit(after) && !new RegExp(`^${MONTH}$`, 'i').test(word);
}

/** "2 eggs" is an amount unless it is one of a long sequence, and "1 eggs" is no amount at all. */
function bareWeight(name: string, after: string, isPlaced: boolean): number {
  const isNumber = /^\d/.test(name);
  if (isNumber && (BOUND_TO_NUMBER.test(after) || beginsWithUnit(after))) return 0;
  if (name === '1') return isPlural(firstWord(after)) ? 1.5 : 1;
  if (isNumber && isCounting(after)) return 0.4;
  return isPlaced ? 1 : 0.5;
}

function candidateOf({ 0: written, 1: bracket, 2: name = '', 3: mark = '', index, input }: RegExpExecArray): Candidate {
  const before = input.slice(Math.max(index - 80, 0), index);
  const after = input.slice(index + written.length, index + written.length + 80);
  const beginsLine = LINE_START.test(/^a$/i.test(name) ? before.replace(/\d+ $/, '') : before);
  const beginsSentence = beginsLine || /([.!?:;]["”']?|[_\]]| ) $/.test(before);
  const isNumber = /^\d/.test(name);
  const values = valuesOf(name);
  const candidate = {
    span: [index, index + written.length] as Span,
    style: `${isNumber ? 1 : name === name.toLowerCase() ? 'a' : 'A'}${mark.trim()}`,
    values,
    weight: 1,
  };
  if (mark.endsWith(')')) {
    // "student(s)", "f(x)" and "(555) 0199" are no items, nor is the end of "(see page 5)".
    const isSure = bracket
      ? !/[a-z]$/i.test(before) && !(name.length === 3 && /^ ?\d/.test(after))
      : !/\([^()]*$/.test(before);
    return { ...candidate, isSure, mayStart: isSure, mayContinue: isSure };
  }
  if (bracket) return { ...candidate, isSure: false, mayStart: false, mayContinue: false };
  if (mark === '') {
    const isAmountOption = !isNumber && /^[ \t]+[-−$£€]?\d/.test(after);
    const hasText = /^[ \t]+["“'(_]*[a-z]/i.test(after) || isAmountOption || (beginsLine && SENTENCE_BELOW.test(after));
    const isCapitalised = /^\s+\W*[A-Z_]/.test(after);
    // In "A cat sat. I ran." the letters are words.
    const isPlaced = isNumber
      ? beginsLine || before.endsWith('  ') || (beginsSentence && isCapitalised)
      : (beginsLine || before.endsWith('  ')) && name !== 'I' && !after.startsWith(' is ');
    return {
      ...candidate,
      isSure: beginsLine && isBareMarker(name, before, after),
      mayStart: hasText && isPlaced,
      mayContinue: hasText && isPlaced,
      weight: bareWeight(name, after, isPlaced),
    };
  }
  // "J. K. Rowling" begins with initials, and "5 - 3" is a sum.
  const isText = mark === '.' ? !isNumber && /^ ?[A-Z]\.(?! ?[a-z_])/.test(after) : !/^\s*["“'(_]*[a-z]/i.test(after);
  const isEarly = isNumber || Math.min(...values) <= 8 || name.length > 1;
  const isSure = !isText && isEarly && (mark === '.' ? beginsSentence && (beginsLine || /\w/.test(after)) : beginsLine);
  const isFirst = values.includes(1) && mark === '.' && /^ ?[a-z]/.test(after);
  return { ...candidate, isSure, mayStart: isSure || isFirst, mayContinue: !isText };
}

function continues(earlier: Candidate, later: Candidate, text: string): boolean {
  const steps = earlier.values.flatMap((from) => later.values.map((to) => to - from));
  const isNext = steps.includes(1) || (later.style === '1' && steps.includes(LONGEST_STEP_BETWEEN_LINE_NUMBERS));
  const isBeside = later.weight < 1 && steps.includes(1) && SHORT_ITEM.test(text.slice(earlier.span[1], later.span[0]));
  return isBeside || (isNext && later.mayContinue);
}

/** A transcript's times start from zero, or have lines of their own. A timetable's do neither. */
function findTimestamps(text: string): Span[] {
  const times = [...text.matchAll(TIMESTAMP)];
  const hasOwnLine = ({ index, 0: written }: RegExpExecArray): boolean => text[index + written.length] === '\n';
  const isTranscript = times.length > 1 ? /^0?0:/.test(times[0]![0]) || times.every(hasOwnLine) : /^0:/.test(text);
  if (!isTranscript) return [];
  return times.map(({ index, 0: written }) => [index, index + written.length]);
}

export function findMarkers(text: string): Span[] {
  const sequences: Candidate[][] = [];
  const lastOfStyle = new Map<string, Candidate[]>();
  for (const match of text.matchAll(CANDIDATE)) {
    const candidate = candidateOf(match);
    const sequence = lastOfStyle.get(candidate.style);
    if (sequence && continues(sequence.at(-1)!, candidate, text)) {
      sequence.push(candidate);
    } else if (candidate.isSure || candidate.mayStart) {
      sequences.push([candidate]);
      lastOfStyle.set(candidate.style, sequences.at(-1)!);
    }
  }
  const markers = sequences.flatMap((sequence) =>
    sum(sequence.map(({ weight }) => weight)) >= 2 ? sequence : sequence.filter(({ isSure }) => isSure),
  );
  return [...markers.map(({ span }) => span), ...findTimestamps(text)];
}
