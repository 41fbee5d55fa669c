// An evaluation as one HTML file that needs nothing else.

import { html, raw } from 'hono/html';
import type { Evaluation } from './evaluation.ts';
import { columnPlot, curvePlot, gapPlot, type Markup, type Point } from './plots.ts';
import { headline, type Section, sectionsOf } from './summary.ts';

const GAP_LIMIT = 0.1;

const STYLE = `
  body { font: 16px/1.5 system-ui, sans-serif; color: #1c2430; background: #fff; max-width: 52rem; margin: 2rem auto; padding: 0 1rem }
  h2 { font-size: 1.15rem; margin: 2.2rem 0 .4rem }
  table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
  th, td { padding: .25rem .5rem; text-align: right; border-bottom: 1px solid #dde2e8; font-weight: normal }
  thead th, figcaption { color: #556070; font-size: .9rem }
  tbody th { text-align: left; width: 42% }
  figure { margin: 1rem 0; flex: 1 1 18rem }
  .pair { display: flex; flex-wrap: wrap; gap: 0 1.5rem }
  svg text { font-size: 13px; fill: #1c2430 } svg .small text { font-size: 10px }
  circle, rect { fill: #1f5fa8 } .grid { stroke: #dde2e8 } .guide { stroke: #556070; stroke-dasharray: 4 }
  .curve { fill: none; stroke: #1f5fa8; stroke-width: 2 }`;

function section({ title, rows: [heading = [], ...rows] }: Section): Markup {
  return html`<h2>${title}</h2><table>
    <thead><tr>${heading.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead>
    <tbody>${rows.map(([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
  </table>`;
}

function figure(plot: Markup, caption: string): Markup {
  return html`<figure>${plot}<figcaption>${caption}</figcaption></figure>`;
}

function plots({ figures: { phonePrecision, phoneRecall }, curves, fairness = [] }: Evaluation): Markup {
  if (!curves) return html``;
  const mark = (label: string, x?: number | null, y?: number | null): Point[] => (x && y ? [{ x, y, label }] : []);
  const marks = [
    ...mark('Phonemark', phoneRecall?.value, phonePrecision?.value),
    ...mark('one expert', phoneRecall?.experts?.value, phonePrecision?.experts?.value),
  ];
  const tradeOff = curves.precisionRecall.map((point) => ({ x: point.recall, y: point.precision }));
  const calibration = curves.calibration.map((bin) => ({ x: bin.probability, y: bin.observed }));
  const phones = curves.phones.map(({ phone, errors, f1 }) => ({ name: phone, note: errors, value: f1 }));
  const gaps = fairness.flatMap(({ groups }) =>
    groups.flatMap(({ name, gap: { value, interval } }) =>
      value === null || !interval ? [] : [{ name, value, interval }],
    ),
  );
  return html`<h2>Phones</h2><div class="pair">
    ${figure(curvePlot('Precision against recall', ['recall', 'precision'], tradeOff, marks), 'Mispronounced phones, as the threshold on errorProbability moves. The point is the default.')}
    ${figure(curvePlot('Calibration', ['errorProbability', 'share that the experts call wrong'], calibration, calibration, true), 'Ten bins of equal width. On the diagonal, the probability is exact.')}
    </div>
    ${figure(columnPlot('F1 of each phone', phones), "F1 of each phone, with the number of the experts' errors under it.")}
    ${gaps.length ? html`<h2>Groups</h2>${figure(gapPlot('Gap for each group', gaps, GAP_LIMIT), `Our overall score less the experts', in standard deviations, with 95% intervals. The dashed limits are ±${GAP_LIMIT}.`)}` : ''}`;
}

export async function renderReport(evaluation: Evaluation, source: string): Promise<string> {
  return String(
    await html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Phonemark evaluation</title><style>${raw(STYLE)}</style></head>
<body><main><h1>Phonemark on ${source}</h1>
<p>${headline(evaluation)} Intervals come from resampling speakers. "One expert" is each expert against the mean of the others.</p>
${plots(evaluation)}${sectionsOf(evaluation).map(section)}
</main></body></html>`,
  );
}
