// Inline SVG for the report. `html` escapes every value.

import { html } from 'hono/html';

export type Markup = ReturnType<typeof html>;

export interface Point {
  x: number;
  y: number;
  label?: string;
}

const TICKS = [0, 0.25, 0.5, 0.75, 1];

/** A curve in the unit square, with labelled points beside it. */
export function curvePlot(
  title: string,
  axes: [x: string, y: string],
  curve: Point[],
  marks: Point[],
  diagonal = false,
): Markup {
  const x = (value: number): number => Math.round(55 + 320 * value);
  const y = (value: number): number => Math.round(335 - 320 * value);
  return html`<svg viewBox="0 0 400 385" role="img" aria-label="${title}">
    ${TICKS.map(
      (tick) => html`<path class="grid" d="M${x(tick)} ${y(0)}V${y(1)}M${x(0)} ${y(tick)}H${x(1)}"/>
      <text x="${x(tick)}" y="353" text-anchor="middle">${tick}</text><text x="48" y="${y(tick) + 4}" text-anchor="end">${tick}</text>`,
    )}
    <text x="215" y="377" text-anchor="middle">${axes[0]}</text>
    <text transform="translate(12 175) rotate(-90)" text-anchor="middle">${axes[1]}</text>
    ${diagonal ? html`<path class="guide" d="M${x(0)} ${y(0)}L${x(1)} ${y(1)}"/>` : ''}
    <polyline class="curve" points="${curve.map((point) => `${x(point.x)},${y(point.y)}`).join(' ')}"/>
    ${marks.map(
      (mark, i) => html`<circle cx="${x(mark.x)}" cy="${y(mark.y)}" r="4"/>
      <text x="${x(mark.x) + (i % 2 ? 8 : -8)}" y="${y(mark.y) + (i % 2 ? -6 : 16)}" text-anchor="${i % 2 ? 'start' : 'end'}">${mark.label}</text>`,
    )}
  </svg>`;
}

/** Columns from 0 to 1, each with a name and a note under it. */
export function columnPlot(title: string, columns: { name: string; note: number; value: number }[]): Markup {
  const step = 780 / Math.max(columns.length, 10);
  const y = (value: number): number => Math.round(210 - 200 * value);
  return html`<svg viewBox="0 0 820 250" role="img" aria-label="${title}">
    ${TICKS.map((tick) => html`<path class="grid" d="M38 ${y(tick)}H820"/><text x="32" y="${y(tick) + 4}" text-anchor="end">${tick}</text>`)}
    ${columns.map(
      (
        { name, note, value },
        i,
      ) => html`<g transform="translate(${40 + (i + 0.5) * step})" class="small" text-anchor="middle">
      <rect x="${-0.38 * step}" y="${y(value)}" width="${0.76 * step}" height="${y(0) - y(value)}"><title>${name}: ${value.toFixed(2)}</title></rect>
      <text y="225">${name}</text><text y="240">${note}</text></g>`,
    )}
  </svg>`;
}

/** Values with their intervals around zero, and a limit on either side. */
export function gapPlot(
  title: string,
  rows: { name: string; value: number; interval: [number, number] }[],
  limit: number,
): Markup {
  const reach = Math.max(3 * limit, ...rows.flatMap((row) => row.interval.map(Math.abs)));
  const x = (value: number): number => Math.round(470 + (330 * value) / reach);
  const bottom = 28 * rows.length + 10;
  return html`<svg viewBox="0 0 820 ${bottom + 24}" role="img" aria-label="${title}">
    ${[-limit, 0, limit].map(
      (tick) => html`<path class="${tick ? 'guide' : 'grid'}" d="M${x(tick)} 0V${bottom}"/>
      <text x="${x(tick)}" y="${bottom + 16}" text-anchor="middle">${tick}</text>`,
    )}
    ${rows.map(
      (
        { name, value, interval },
        i,
      ) => html`<g transform="translate(0 ${28 * i + 18})"><text x="120" y="4" text-anchor="end">${name}</text>
      <path class="curve" d="M${x(interval[0])} 0H${x(interval[1])}"/><circle cx="${x(value)}" r="4"/></g>`,
    )}
  </svg>`;
}
