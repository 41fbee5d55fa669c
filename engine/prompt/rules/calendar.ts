// Dates and times.

import { isCounting } from './agreement.ts';
import { cardinal, digitByDigit, join, ordinal, pair, quantity, SCALE, year } from './numerals.ts';
import { type Rule, rule } from './rule.ts';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
export const MONTH = `(?:${MONTHS.flatMap((month) => [month, `${month.slice(0, 3)}\\.?`]).join('|')}|sept\\.?)`;
const WEEKDAY = String.raw`(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|tues?|weds?|thur?s?|fri|sat|sun)\.?)`;
const DAY = String.raw`(?:3[01]|[12]\d|0?[1-9])(?: ?(?:st|nd|rd|th))?`;
const UNTIL = ' ?(?:[-–]|to|and|or) ?';
const YEAR = String.raw`(?:10[1-9]\d|(?:1[1-9]|20)\d\d)`;
const YEAR_END = String.raw`(?![\w%°]|[.,-]\d)`;
/** A bare "and" or "to" joins numbers in a sum too: "Add 1234 and 1567". */
const UNTIL_YEAR = String.raw`(?: ?[-–] ?| to (?<=[Ff]rom \d{4} to )| and (?<=[Bb]etween \d{4} and ))`;
const IN_SERIES = `(?:${MONTH}|${WEEKDAY})`;
const BETWEEN = String.raw`[\s,/&|]+(?:(?:and|or|to) )?`;
const CALENDAR_NAME = new RegExp(`^${IN_SERIES}$`, 'i');
const CALENDAR_BEFORE = new RegExp(String.raw`\b(?:${IN_SERIES}${BETWEEN}|(?:on|in|every|next|last|until) )$`, 'i');
const CALENDAR_AFTER = new RegExp(`^${BETWEEN}${IN_SERIES}(?![a-z])`, 'i');

function counted(count: number, unit: string): string[] {
  return join(cardinal(count), count === 1 ? unit : `${unit}s`);
}

function relativeTime(hour: number, minute: number): string[] {
  const gap = Math.min(minute, 60 - minute);
  const named = gap === 15 ? ['quarter', 'a quarter'] : gap % 5 ? [] : cardinal(gap);
  const gaps = [...named, ...counted(gap, 'minute')];
  if (minute === 30) return join('half past', face(hour));
  return minute < 30 ? join(gaps, ['past', 'after'], face(hour)) : join(gaps, 'to', face(hour + 1));
}

function face(hour: number): string[] {
  return cardinal(hour % 12 || 12);
}

function time([, hours = '', minutes = '', seconds]: (string | undefined)[]): string[] {
  const hour = Number(hours);
  const minute = Number(minutes);
  const named = [...cardinal(hour), ...(hours.startsWith('0') ? [pair(hour)] : []), ...face(hour)];
  if (seconds) {
    const last = counted(Number(seconds), 'second');
    const length = join(counted(hour, 'hour'), counted(minute, 'minute'), ['and', ''], last);
    return [
      ...join(named, minute ? pair(minute) : "o'clock", [pair(Number(seconds)), ...join('and', last)]),
      ...length,
    ];
  }
  if (minute) return [...join(named, pair(minute)), ...relativeTime(hour, minute)];
  const noon = hour % 12 ? [] : hour === 12 ? ['noon', 'twelve noon'] : ['midnight'];
  return [
    ...join(face(hour), ["o'clock", '']),
    ...named,
    ...join(hours.length > 1 ? named.slice(0, -1) : [], 'hundred'),
    ...noon,
  ];
}

/** None unless the month and day can be. */
export function date(month: number, day: number, written?: string): string[] {
  const name = MONTHS[month - 1];
  if (!name || day < 1 || day > 31) return [];
  const days = [...join(name, ['', 'the'], ordinal(day)), ...join(['the', ''], ordinal(day), 'of', name)];
  if (written === undefined) return days;
  const value = Number(written);
  return join(days, written.length === 4 ? year(value).slice(0, 3) : [pair(value), ...year(2000 + value).slice(0, 1)]);
}

function day(written: string, before: string, ending: string[]): string[] {
  const value = Number.parseInt(written, 10);
  const named = join(/\bthe $/i.test(before) ? '' : ['', 'the'], ordinal(value), ending);
  return /\d$/.test(written) ? [...named, ...cardinal(value)] : named;
}

/** A year is never "one thousand nine hundred", nor its digits. */
function onlyYear(value: number): string[] {
  return year(value).filter((reading) => !/^(one|a) /.test(reading));
}

/** Whether two numbers span years. "1200–1500" and "1250–1750 words" may be amounts, and "1987 - 1234" is a sum. */
function spansYears(first: number, last: number, after: string): boolean {
  return first < last && (first % 50 > 0 || last % 50 > 0) && !isCounting(after);
}

/** Whether "Sun" is Sunday or "Jan" January, as it is after "on" or beside another day or month. */
export function isInCalendar(word: string, before: string, after: string): boolean {
  return CALENDAR_NAME.test(word) && (CALENDAR_BEFORE.test(before) || CALENDAR_AFTER.test(after));
}

/** "7.30" is a time in a timetable, and a number in a sum. */
export const DOTTED_TIME = rule(String.raw`([01]?\d|2[0-4])\.([0-5]\d)(?![\d%]|\.\d)`, (groups, before, after) => {
  if (/^ ?[ap]\.?m\b/i.test(after)) return time(groups);
  const isIntroduced = /\b(at|by|from|to|till|until|before|after|around|about|is|it's|and) $|\d[-–]$/i.test(before);
  const isRound = /^(?!0\.).*[05]$/.test(groups[0]!) && !isCounting(after) && !new RegExp(`^ ${SCALE}`).test(after);
  return isIntroduced || isRound ? [...quantity(groups[0]!), ...time(groups)] : [];
});

export const CALENDAR_RULES: Rule[] = [
  rule(String.raw`(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)`, ([, y, , m, d]) => date(Number(m), Number(d), y)),
  rule(String.raw`(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)`, ([, a, , b, y]) => [
    ...date(Number(a), Number(b), y),
    ...date(Number(b), Number(a), y),
  ]),
  rule(String.raw`(1[5-9]\d\d|20\d\d)/(\d{4}|\d\d)(?!\d)`, ([, first, second]) =>
    join(year(Number(first)).slice(0, 2), ['', 'to', 'slash'], year(Number(second)).slice(0, 2)),
  ),
  rule(String.raw`([01]?\d|2[0-4]):([0-5]\d)(?::([0-5]\d))?(?!\d|,\d{3})`, time),
  DOTTED_TIME,
  rule(String.raw`(0\d)([0-5]\d)(?= ?(?:hours|hrs)\b)`, (groups) => [...time(groups), ...digitByDigit(groups[0]!)]),
  rule(
    String.raw`(?<=\d ?)(?:([ap])\.m\b\.?|([ap])m\b)`,
    ([, dotted, plain]) => [`${(dotted ?? plain)!.toUpperCase()} M`],
    'i',
  ),
  rule(
    String.raw`(${YEAR})(?=${UNTIL_YEAR}(${YEAR}|(?<=[-–])\d\d)${YEAR_END}(.{0,40}))`,
    ([, first = '', last = '', rest = '']) =>
      spansYears(Number(first), Number(last.padStart(4, first)), rest) ? onlyYear(Number(first)) : [],
  ),
  rule(
    String.raw`(?:${YEAR}|\d\d(?<=[-–]\d\d))(?<=\b(${YEAR})${UNTIL_YEAR}\d+)${YEAR_END}`,
    ([written = '', first = ''], _, after) => {
      const last = Number(written.padStart(4, first));
      if (!spansYears(Number(first), last, after)) return [];
      return [...(written.length === 2 ? [pair(last % 100)] : []), ...onlyYear(last)];
    },
  ),
  // "In 1500 cases" has no year.
  rule(
    String.raw`(?<=\b(?:in|since|until|till|during|year|early|late|circa|AD|(?:spring|summer|autumn|winter|class|war|census) of|${MONTH}(?: ${DAY})?,?) )${YEAR}${YEAR_END}`,
    ([written], _, after) =>
      isCounting(after) || /^ (of|[a-z])\b(?<! [ai])/.test(after) ? [] : onlyYear(Number(written)),
    'i',
  ),
  // These words may lead to an amount too, as in "divide by 1250", but seldom at the start of a sentence.
  rule(String.raw`(?<=\b(?:By|From|Before|After|Around) )${YEAR}${YEAR_END}`, ([written], _, after) =>
    /^(,| (the|an?|he|she|it|they|we|I|there|onwards?)\b)/.test(after) ? onlyYear(Number(written)) : [],
  ),
  rule(`${DAY}(?=[ -]${MONTH}(?![a-z]))`, ([written = ''], before) => day(written, before, ['of', '']), 'i'),
  rule(
    String.raw`(?<=\b${MONTH} (?:${DAY}${UNTIL})?)${DAY}(?![\w:]|[.,]\d)|${DAY}(?=${UNTIL}${DAY} ${MONTH}(?![a-z]))`,
    ([written = ''], before) => day(written, before, ['']),
    'i',
  ),
  rule(
    String.raw`[-–](?<=(?:\b${IN_SERIES}(?: ${DAY})?|\d ?(?:[ap]\.?m|B\.?C\.?E?|A\.?D|CE|o'clock)\.?|\bnoon) ?.)(?= ?(?:\d|(?:${IN_SERIES}|AD|noon|midnight)(?![a-z])))`,
    () => ['to', 'through', 'until', ''],
    'i',
  ),
];
