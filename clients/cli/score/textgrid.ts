// An assessment as a Praat TextGrid, in its long text format.

import type { AssessedPhone, AssessedWord, Assessment } from '../../../shared/assessment.ts';
import { printable } from '../../../shared/node/terminal.ts';
import { faultOf, isFlagged } from '../../../shared/verdicts.ts';

type Interval = [start: number, end: number, text: string];

function quoted(text: string): string {
  return `"${printable(text).replaceAll('"', '""')}"`;
}

/** A tier's intervals must cover all its time, and each must last. So what was not said has none. */
function intervals<T extends AssessedWord | AssessedPhone>(
  items: T[],
  duration: number,
  label: (item: T) => string,
): Interval[] {
  const found: Interval[] = [];
  let at = 0;
  for (const item of items) {
    const start = Math.max(item.start ?? 0, at);
    const end = Math.min(item.end ?? 0, duration);
    if (end <= start) continue;
    if (start > at) found.push([at, start, '']);
    found.push([start, end, label(item)]);
    at = end;
  }
  return at < duration ? [...found, [at, duration, '']] : found;
}

export function textGrid({ audio: { durationSeconds }, words }: Assessment): string {
  const phones = words.flatMap((word) => word.phones);
  const tiers = Object.entries({
    words: intervals(words, durationSeconds, (word) => word.spoken || '(added)'),
    verdicts: intervals(words, durationSeconds, (word) => `${word.verdict} ${word.score ?? ''}`.trim()),
    phones: intervals(phones, durationSeconds, (phone) => phone.ipa),
    errors: intervals(phones.filter(isFlagged), durationSeconds, faultOf),
  });
  const span = (start: number, end: number, indent: string): string[] => [
    `${indent}xmin = ${start}`,
    `${indent}xmax = ${end}`,
  ];
  const lines = tiers.flatMap(([name, own], tier) => [
    `    item [${tier + 1}]:`,
    '        class = "IntervalTier"',
    `        name = ${quoted(name)}`,
    ...span(0, durationSeconds, '        '),
    `        intervals: size = ${own.length}`,
    ...own.flatMap(([start, end, text], index) => [
      `        intervals [${index + 1}]:`,
      ...span(start, end, '            '),
      `            text = ${quoted(text)}`,
    ]),
  ]);
  const head = [
    'File type = "ooTextFile"',
    'Object class = "TextGrid"',
    '',
    ...span(0, durationSeconds, ''),
    'tiers? <exists>',
    `size = ${tiers.length}`,
    'item []:',
  ];
  return `${[...head, ...lines].join('\n')}\n`;
}
