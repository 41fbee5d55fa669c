// What only its place on a line tells from text: footers, credits, a worksheet's fields, and a play's entrances.

import type { Span } from '../../../shared/assessment.ts';

function anyOf(patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join('|'), 'gm');
}

const FURNITURE = anyOf([
  // Footers.
  /^(?:[^\n.!?]{0,40}©|(?:Copyright|\([cC]\)) (?:19|20)\d\d\b).{0,120}$|\bAll rights reserved\b/,
  /\bPage \d+ of \d+(?! [a-z])\b|^\[?(?:Turn over|TURN OVER)(?=\W{0,4}$)(?![.!])/,
  // The head of a worksheet, and its marks: "Name ____", "____ / 10", "Total: 10 marks".
  /(?:Name|Date|Class|Score|Total)(?<=(?:^|[_.\t] {0,20})[A-Za-z]{4,5})(?= {0,4}(?:_{3}|\.{5}))/,
  /\/(?<=(?:__|\.{4}) ?\/) ?\d{1,3}(?= *$)|^Total:? \d+ (?:marks|points)(?= *$)/,
  // Answers to circle, after their statement.
  /(?:T[ /]{1,5}F|True[ /]{1,5}False|TRUE[ /]{1,5}FALSE|Yes ?\/ ?No)(?<=[.?][ \t_]{1,40}[A-Z][A-Za-z /]{2,13})(?= *$)/,
  // The word that a blank is to be made from: "It was a ____ day. BEAUTY".
  /\b[A-Z]{2,20}(?= *$)(?<=(?:___|\.{5}).{0,200}(?:[.?!] |\t| {2})[A-Z]+)(?<=[a-z].{0,200})/,
  // A running head with its page's number, and a publisher's address.
  /^(?:\d{1,3} \| [A-Z][^\n|.!?]{3,60}|Page \d{1,3}|(?:https?:\/\/|www\.)\S{1,200})(?= *$)/,
  // A reading test's length, and a poem's first stanza.
  /^(?:Word [Cc]ount|Total [Ww]ords):? \d+(?= *$)|^I\.?(?= *\n)(?=[\s\S]{1,2000}\nII\.? *\n)/,
  // A news story's dateline, byline, times and credits.
  /^[A-Z]{3}[A-Za-z .,]{0,40}\([A-Z][A-Za-z ]{1,20}\)(?= ?[-–—])/,
  /^(?:[Bb]y|(?:Written|Retold|Illustrated|Translated) by)(?: [A-Z][\w.'-]{0,20}){2,4}(?: [|·].{0,80})?(?= *$)/,
  /^(?:Published|Posted|(?:Last u|U)pdated):?(?=.{0,24}\d)(?: (?:[A-Z\d|·][^ \n]{0,12}|on|at|[ap]\.?m\.?|\w{3,6}s? ago)){2,9}(?= *$)|(?<=^|[|·] )\d\d?[ -]min(?:ute)? read(?= *$)/,
  /^(?:Advertisement|ADVERTISEMENT|Share this(?: article| story)?|Skip to (?:main )?content|Image caption,?)(?= *$)/,
  /^(?:(?:Photo(?:graph)?|Image|Picture)(?: credit)?:|Image source,|Credit:|Source:)(?: ?[A-Z\d(][^ \n]{0,30}(?![^ \n])){1,6}(?= *$)/,
  // An email's header, and what follows a signature.
  /^(?:(?:From|Sent|To|C[Cc]|Bcc|Date|Subject):.{0,200}(?:\n|$)){2,}|^Sent from my \w+(?= *$)/,
  /\b(?:x{1,5}|(?:xo){2,3})(?= *$)(?<=(?:[!.] |^|(?:,\s|Love\n)[A-Z][a-z]{1,20} )[xo]+)(?<=[a-z][\s\S]{3,200})/,
  // A script's directions.
  /^(?:(?:Enter|Re-enter|Exit) [A-Z]{3}|Exeunt\b|(?:INT|EXT)\. [A-Z]).{0,80}$|^(?:CUT TO|FADE (?:IN|OUT))\b/,
]);
/** Without speakers around them, these are instructions: "Enter Room 4". */
const IN_PLAY = /^(?:(?:Enter|Re-enter|Exit) [A-Z][^\n!?]{0,80}|Exit\.?|Curtain\.?|Blackout\.?)$/gm;

export function findFurniture(text: string, labels: readonly Span[]): Span[] {
  const hasSpeakers = labels.some((span) => /^\D+$/.test(text.slice(...span)));
  const found = [...text.matchAll(FURNITURE), ...(hasSpeakers ? text.matchAll(IN_PLAY) : [])];
  return found.map(({ index, 0: written }) => [index, index + written.length]);
}
