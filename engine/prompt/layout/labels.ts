// Labels that name a speaker ("Tom:", "Shop assistant:", "ROMEO.") or a question ("Q3.", "Exercise 2").

import type { Span } from '../../../shared/assessment.ts';
import { isIn } from '../word-classes.ts';

const TITLE = '(?:Mrs?|Ms|Dr|Prof|St|MRS?|MS|DR)\\.';
const LINE = String.raw`(?<=(?:^|[\n\t|])[ ·]{0,8})`;
const LINE_OR_SENTENCE = String.raw`(?:${LINE}|(?<=(?:(?<!\b${TITLE})(?<=[.!?])["”']?|[\])_]| ) ))`;
const NAME = String.raw`(?:${TITLE}|[A-Za-z][\w'-]{0,24})(?:(?:,? | ?[&/] ?)(?:${TITLE}|#?[\w'-]{1,25})){0,4}`;
const SENTENCE = String.raw`["“]?[A-Z][^\n\t–—]{0,200}?(?:(?<![A-Z])[.!?,]| [a-z]+ [a-z])`;
const DIRECTION = String.raw`(?: ?[([][^()[\]\n]{1,80}[)\]])?`;

const WITH_COLON = new RegExp(String.raw`${LINE_OR_SENTENCE}(${NAME})${DIRECTION} ?:(?![\d/])`, 'g');
/** A play sets its speakers in capitals; some books put a dash or a tab after them. */
const WITHOUT_COLON = new RegExp(
  String.raw`${LINE}(?:(?:${TITLE} )?[A-Z]{2,}(?: [A-Z]{2,}){0,2}${DIRECTION}(?:\.\s|\n| {2}|\t)(?=\s{0,8}\W?[A-Z](?:'|[,!]? ?[a-z]))|(?:${TITLE} )?[A-Z][a-z]+(?: ?[–—] ?| - |\t)(?=${SENTENCE}))`,
  'g',
);
/** Its speech may follow on the same line, after a mere space: "FIRST WITCH When shall we meet?" */
const IN_CAPITALS = new RegExp(
  String.raw`${LINE}((?:${TITLE} )?[A-Z]{3,}(?: [A-Z]{2,}){0,2})(${DIRECTION})(?= \W?([A-Z][a-z]*)(?:[.,!?']| [a-z]| I\b))`,
  'g',
);
/** A textbook sets its speakers in bold, which pasting loses: "Tom Where are you?" */
const UNMARKED = new RegExp(
  String.raw`${LINE}((?:(?:Mrs?|Ms|Miss|Dr)\.? )?[A-Z][A-Za-z]{0,24})(?=\s{1,3}(?=${SENTENCE})["“]?([A-Za-z]+))`,
  'g',
);
const NUMBER = String.raw`(?:#? ?\d{1,3}(?:\.\d{1,2})?[a-h]?| (?:[A-H]|[IVX]{1,4}))\b`;
const HEADING = new RegExp(
  String.raw`(?:${LINE_OR_SENTENCE}|(?<=${LINE}[A-Z][A-Za-z]{1,8} \d{1,3},? )(?=[A-Z]))(?:([A-Za-z]{1,9})\.?${NUMBER}|(#)\d{1,3}|(Q|Ans)(?=\.))(?=\s{0,2}[.:)–—-](?!\d)|[\n\t]|( \W?[A-Za-z]))`,
  'g',
);

/** "Old man" and "Tom and Mary" name speakers. "She said" and "Here are the rules" are text. */
function namesSpeaker(name: string, timesUsed: number): boolean {
  const words = name
    .replace(/ \d$/, '')
    .split(/[, &/]+/)
    .filter((word) => word !== 'and');
  if (words.length === 1) return true;
  if (words.some((word) => isIn('sayingVerbs', word))) return false;
  const isGrammar = (word: string): boolean =>
    word.length > 1 && isIn('functionWords', word) && !/^(the|may|will|one)$/i.test(word);
  // "Man in shop", "Woman at the desk".
  if (isIn('roles', words[0]) && /^(in|at|on|with)$/.test(words[1]!)) return true;
  if (words.some(isGrammar) || /^(I|Dear)$/.test(words[0]!)) return false;
  const isRole = words.length <= 3 && (isIn('roles', words.at(-1)) || (words.length === 2 && isIn('roles', words[0])));
  return isRole || timesUsed > 1 || words.every((word) => /^[A-Z\d#]/.test(word));
}

function opensSpeech(word?: string): boolean {
  return isIn('functionWords', word) || isIn('greetings', word);
}

/** "NASA Scientists found" and "BBC One is" name no speaker. A name that opens one speech opens all its lines. */
function speakersInCapitals(text: string): RegExpExecArray[] {
  const lines = [...text.matchAll(IN_CAPITALS)].filter(
    ([, name = '']) => !opensSpeech(name) && !isIn('initialisms', name) && /[AEIOUY]/.test(name),
  );
  const isSpeech = ([, , direction = '', next]: RegExpExecArray): boolean =>
    /[a-z]/.test(direction) || (opensSpeech(next) && next!.length > 1);
  return [...Map.groupBy(lines, ([, name]) => name).values()].filter((turns) => turns.some(isSpeech)).flat();
}

/** A name does not run on into "Where" or "Hello". One that does, and opens several lines, shows that this is a dialogue. */
function unmarkedSpeakers(text: string): RegExpExecArray[] {
  const lines = [...text.matchAll(UNMARKED)].filter(([name]) => !opensSpeech(name));
  const speakers = [...Map.groupBy(lines, ([name]) => name).values()].filter((turns) =>
    turns.some(([, , next]) => opensSpeech(next)),
  );
  const isDialogue = speakers.some((turns) => turns.length > 1 && turns.some(([, , next]) => next !== 'I'));
  return isDialogue ? speakers.flat() : [];
}

function isHeading([written, word, sign, short, runsOn]: RegExpExecArray): boolean {
  if (sign || short || (/^(Q|A(?=\d+$))/.test(written) && word?.length === 1)) return true;
  // "Part 2 is harder" is a sentence, and "No. I am" an answer.
  if (/^no\b\D+$/i.test(written)) return false;
  return isIn('headings', word) && !/[a-z]$/.test(runsOn ?? '');
}

export function findLabels(text: string): Span[] {
  const withColon = [...text.matchAll(WITH_COLON)];
  const uses = Map.groupBy(withColon, ([, name]) => name);
  return [
    ...withColon.filter(([, name = '']) => namesSpeaker(name, uses.get(name)!.length)),
    ...text.matchAll(WITHOUT_COLON),
    ...speakersInCapitals(text),
    ...unmarkedSpeakers(text),
    ...[...text.matchAll(HEADING)].filter(isHeading),
  ].map(({ index, 0: written }) => [index, index + written.length]);
}
