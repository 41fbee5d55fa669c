// The numbers and letters of a list's items, of questions, and of lines.

import type { Span } from '../../../shared/assessment.ts';
import { MONTH } from '../rules/calendar.ts';
import { romanValue } from '../rules/numerals.ts';
import { isIn } from '../word-classes.ts';

/** "1", "2.3", "4b", "c" or "iv", with any bracket before it and any mark after it. */
const CANDIDATE =
  /(?:(\()|(?<![^\s|·\])]))(\d{1,3}(?:\.\d{1,2}){0,3}[a-h]?|[ivx]{2,5}|[IVX]{2,5}|[A-Za-z])(\.?\)|\.(?![\d,]|[a-z]\.)|、|:(?!\d)| ?[-–—](?= )|(?=[\s(]))/g;
const LONGEST_STEP_BETWEEN_LINE_NUMBERS = 5;

interface Candidate {
  span: Span;
  /** Markers of one list have the same style. */
  style: string;
  /** "i" may be the first or the ninth. */
  values: number[];
  /** It is a marker even if no other item is near. */
  isSure: boolean;
  /** It is a marker if it continues a list, and may start one. */
  mayStart: boolean;
  mayContinue: boolean;
}

function valuesOf(name: string): number[] {
  if (/^\d/.test(name)) return [Number(/(\d+)[a-h]?$/.exec(name)![1])];
  const letter = name.length === 1 ? [Number.parseInt(name, 36) - 9] : [];
  return /^[ivx]+$/i.test(name) ? [...letter, romanValue(name.toUpperCase())] : letter;
}

/** A number with no mark after it: "1 The cat sat", "2.3 Reading", "15<tab>and so on", or a page's number. */
function isBareMarker(name: string, before: string, after: string): boolean {
  if (/^\t+[^\t\d]/.test(after)) return true;
  if (!/^\d/.test(name)) return false;
  if (/^\d\.\d\.\d$/.test(name)) return /^ [a-z]/i.test(after);
  const isPage = /(\w+\W+){4}$/.test(before.slice(-40)) && /^ *\n\s*([a-z]+[ ,]+){3}/i.test(after);
  if (isPage || /^( {2,}\W?[a-z]| ?\([a-h]\)| [A-Z]\w*:| (the|he|she|it|we|they|you) )/i.test(after)) return true;
  // "20 Americans", "3 May" and "5 GB" count something.
  const [, word = ''] = /^ ["“']?([A-Z][a-z]+|[AI])\b/.exec(after) ?? [];
  const isCounted = /[^s]s$|illion$/.test(word) && !isIn('functionWords', word) && /^(?!1$)\d+(\.5)?$/.test(name);
  return word !== '' && !isCounted && !new RegExp(`^${MONTH}$`, 'i').test(word);
}

function candidateOf({ 0: written, 1: bracket, 2: name = '', 3: mark = '', index, input }: RegExpExecArray): Candidate {
  const before = input.slice(Math.max(index - 80, 0), index);
  const after = input.slice(index + written.length, index + written.length + 80);
  const beginsLine = /(^|[\n\t|·])[ ]*(\(?\w{1,3}[.)] +)?$/.test(before);
  const beginsSentence = beginsLine || /([.!?:;]["”']?|[_\]]| ) $/.test(before);
  const isNumber = /^\d/.test(name);
  const values = valuesOf(name);
  const candidate = {
    span: [index, index + written.length] as Span,
    style: `${isNumber ? 1 : name === name.toLowerCase() ? 'a' : 'A'}${mark.trim()}`,
    values,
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
    const hasText = /^[ \t]+["“'(_]*[a-z]/i.test(after);
    // In "A cat sat. I ran." the letters are words, and "1 cup, 2 eggs" counts things.
    const mayContinue =
      hasText &&
      (isNumber
        ? beginsSentence && /^\s+\W*[A-Z_]/.test(after)
        : beginsLine && name !== 'I' && !after.startsWith(' is '));
    return {
      ...candidate,
      isSure: beginsLine && isBareMarker(name, before, after),
      mayStart: mayContinue,
      mayContinue,
    };
  }
  // "J. K. Rowling" begins with initials, and "5 - 3" is a sum.
  const isText = mark === '.' ? !isNumber && /^ ?[A-Z]\.(?! ?[a-z_])/.test(after) : !/^\s*["“'(_]*[a-z]/i.test(after);
  const isEarly = isNumber || Math.min(...values) <= 8 || name.length > 1;
  const isSure = !isText && isEarly && (mark === '.' ? beginsSentence && (beginsLine || /\w/.test(after)) : beginsLine);
  const isFirst = values.includes(1) && mark === '.' && /^ ?[a-z]/.test(after);
  return { ...candidate, isSure, mayStart: isSure || isFirst, mayContinue: !isText };
}

function continues(earlier: Candidate, later: Candidate): boolean {
  const steps = earlier.values.flatMap((from) => later.values.map((to) => to - from));
  return steps.includes(1) || (later.style === '1' && steps.includes(LONGEST_STEP_BETWEEN_LINE_NUMBERS));
}

export function findMarkers(text: string): Span[] {
  const markers = new Set<Candidate>();
  const lastOfStyle = new Map<string, Candidate>();
  for (const match of text.matchAll(CANDIDATE)) {
    const candidate = candidateOf(match);
    const last = lastOfStyle.get(candidate.style);
    if (candidate.isSure) markers.add(candidate);
    if (last && candidate.mayContinue && continues(last, candidate)) markers.add(last).add(candidate);
    if (candidate.mayStart || markers.has(candidate)) lastOfStyle.set(candidate.style, candidate);
  }
  return [...markers].map(({ span }) => span);
}
