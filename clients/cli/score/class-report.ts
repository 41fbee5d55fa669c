// A class's readings as one HTML file that needs nothing else: a table, and each pupil's marked passage.

import { html, raw } from 'hono/html';
import { mean, round } from '../../../engine/numbers.ts';
import type { AssessedWord, Assessment, Miscue, Reading } from '../../../shared/assessment.ts';
import { type MarkedWord, markPrompt } from '../../../shared/marked-prompt.ts';
import { printable, printableLine } from '../../../shared/node/terminal.ts';
import { choiceLine, faultsOf, notScored } from '../render.ts';
import { isProblem } from '../service.ts';
import { STYLE } from './class-report-style.ts';
import { stemsOf } from './folder.ts';
import { endedEarly, wrongWords } from './reading.ts';
import type { Result } from './takes.ts';

type Markup = ReturnType<typeof html>;
type Mark = Miscue | 'accented' | 'added' | 'unreached' | 'unjudged';

/** In the order of the key. Each can be told without its colour, as on a printed page. */
const MARKS: Record<Mark, { meaning: string; sign?: string }> = {
  misread: { meaning: 'misread: an error' },
  skipped: { meaning: 'skipped: an error' },
  late: { meaning: 'begun after 3 seconds: an error', sign: '3s' },
  selfCorrected: { meaning: 'self-corrected', sign: 'sc' },
  accented: { meaning: 'correct, with a sound to work on' },
  added: { meaning: 'something added or repeated', sign: '+' },
  unjudged: { meaning: 'not in the dictionary: taken as correct', sign: '?' },
  unreached: { meaning: 'not reached' },
};
const MOST_HARD_WORDS = 12;

interface Pupil {
  id: string;
  name: string;
  reference?: string;
  /** There if it was scored. Otherwise `note` says why not. */
  scored?: Assessment & { reading: Reading };
  note?: string;
}

function pupilOf({ take, answer }: Result, index: number): Pupil {
  const name = printableLine(take.subject ?? stemsOf(take.name)[0]);
  const pupil = { id: `pupil-${index + 1}`, name, reference: take.reference && printableLine(take.reference) };
  if (isProblem(answer)) return { ...pupil, note: `Not scored: ${printable(answer.detail)}` };
  if (!answer.reading) return { ...pupil, note: [notScored(answer), ...choiceLine(answer)].join(' ') };
  return { ...pupil, scored: { ...answer, reading: answer.reading }, note: endedEarly(answer) };
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

function median(values: readonly number[]): number {
  const middle = (values.length - 1) / 2;
  return Math.round(mean(values.toSorted((a, b) => a - b).slice(Math.floor(middle), Math.ceil(middle) + 1)));
}

function percentCorrect({ wordsCorrect, errors }: Reading): string {
  return `${Math.round((100 * wordsCorrect) / (wordsCorrect + errors))}%`;
}

function tableRow({ id, name, reference, scored, note }: Pupil, fastest: number): Markup {
  const heading = html`<th scope="row"><a href="#${id}">${name}</a> <small>${reference}</small></th>`;
  if (!scored)
    return html`<tr>${heading}<td colspan="6" class="note">Not scored: <a href="#${id}">see why</a></td></tr>`;
  const { reading, scores } = scored;
  const width = Math.round((100 * reading.wordsCorrectPerMinute) / fastest);
  const cells = [
    reading.wordsCorrect,
    reading.errors,
    reading.selfCorrections,
    percentCorrect(reading),
    scores!.accuracy,
  ];
  return html`<tr>${heading}
<td><div class="rate"><b>${reading.wordsCorrectPerMinute}</b><em class="note">${note && '*'}</em><span><i style="width:${width}%"></i></span></div></td>
${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`;
}

/** The words that two or more pupils got wrong, the commonest first. */
function hardWords(pupils: readonly Pupil[]): Markup | undefined {
  const missed = pupils.flatMap(({ scored }) =>
    scored ? [...new Set(wrongWords(scored).map((word) => word.toLowerCase()))] : [],
  );
  const hard = [...Map.groupBy(missed, (word) => word)]
    .filter(([, { length }]) => length > 1)
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, MOST_HARD_WORDS);
  if (hard.length === 0) return undefined;
  return html`<h2>Words that several got wrong</h2>
<ul class="hard">${hard.map(([word, { length }]) => html`<li><b>${printable(word)}</b> ${length} readings</li>`)}</ul>`;
}

function markOf({ verdict }: MarkedWord, { miscue }: AssessedWord): Mark | undefined {
  const byVerdict = { mispronounced: 'accented', inserted: 'added', unjudged: 'unjudged' } as const;
  return miscue ?? byVerdict[verdict as keyof typeof byVerdict];
}

function marked(text: string | Markup, mark: Mark): Markup {
  const { meaning, sign } = MARKS[mark];
  return html`<span class="${mark}" title="${meaning}">${text}${sign && html`<sup>${sign}</sup>`}</span>`;
}

function passage(assessment: Assessment): Markup {
  const pieces = markPrompt(assessment);
  const markup = pieces.map((piece) => {
    if (typeof piece === 'string') return printable(piece);
    const mark = markOf(piece, assessment.words[piece.words[0]!]!);
    const text = printable(piece.text);
    return html`${printable(piece.before)}${mark ? marked(text, mark) : text}${printable(piece.after)}`;
  });
  const stop = pieces.findIndex((piece) => typeof piece === 'object' && piece.verdict === 'unreached');
  const rest = stop < 0 ? undefined : marked(html`${markup.splice(stop)}`, 'unreached');
  return html`<p class="passage">${markup}${rest}</p>`;
}

function sounds({ words }: Assessment): Markup | undefined {
  const lines = words
    .filter(({ verdict }) => verdict === 'mispronounced')
    .map(
      (word) =>
        html`<li><b>${printable(word.spoken)}</b> at ${word.start!.toFixed(1)} s: ${faultsOf(word).join('; ')}</li>`,
    );
  return lines.length
    ? html`<details><summary>What was heard in ${counted(lines.length, 'word')}</summary><ul>${lines}</ul></details>`
    : undefined;
}

function figures(assessment: Assessment & { reading: Reading }): Markup {
  const { wordsCorrectPerMinute, wordsCorrect, seconds, errors, selfCorrections } = assessment.reading;
  return html`<p><b>${wordsCorrectPerMinute} words correct per minute</b>: ${counted(wordsCorrect, 'word')} correct in ${round(seconds, 1)} s, with
${counted(errors, 'error')} and ${counted(selfCorrections, 'self-correction')}. ${choiceLine(assessment).join('')}</p>`;
}

function section({ id, name, reference, scored, note }: Pupil): Markup {
  return html`<section id="${id}"><h3>${name} <small>${reference}</small></h3>
${scored && figures(scored)}${note && html`<p class="note">${note}</p>`}${scored && [passage(scored), sounds(scored)]}</section>`;
}

export function classReport(results: readonly Result[], title: string): string {
  const pupils = results.map(pupilOf);
  const scored = pupils.flatMap((pupil) => pupil.scored ?? []);
  const rates = scored.map(({ reading }) => reading.wordsCorrectPerMinute);
  const fastest = Math.max(1, ...rates);
  const headings = [
    'Words correct per minute',
    'Words correct',
    'Errors',
    'Self-corrections',
    'Read correctly',
    'Pronunciation',
  ];
  const key = Object.entries(MARKS).map(
    ([mark, { meaning }]) => html`<li>${marked(mark === 'added' ? '' : 'word', mark as Mark)} ${meaning}</li>`,
  );
  return String(html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Reading report: ${printableLine(title)}</title><style>${raw(STYLE)}</style></head>
<body><main><h1>Reading report: ${printableLine(title)}</h1>
<p>${scored.length} of ${counted(pupils.length, 'recording')} scored. ${rates.length > 2 && `The median is ${median(rates)} words correct per minute.`}</p>
<div class="scroll" role="region" aria-label="The class" tabindex="0"><table>
<thead><tr><th scope="col">Pupil</th>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
<tbody>${pupils.map((pupil) => tableRow(pupil, fastest))}</tbody></table></div>
${pupils.some((pupil) => pupil.scored && pupil.note) && html`<p class="aside note">* The recording ends before the clock does, so the rate may be too low.</p>`}
<p class="aside">Pronunciation is a score from 0 to 100. A machine made these marks, and some will be wrong: listen to a recording before you act on it.</p>
${hardWords(pupils)}
<h2>Each reading</h2><ul class="key">${key}</ul>
${pupils.map(section)}
<p class="aside">Made by Phonemark on ${new Date().toLocaleDateString('en-GB', { dateStyle: 'long' })}${scored[0] && `, with the model ${scored[0].model}`}.</p>
</main></body></html>
`);
}
