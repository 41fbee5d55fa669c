// Finds the layout of a page: what stands beside the text, and which a reader may read aloud or pass over.

import type { Span } from '../../../shared/assessment.ts';
import { findAsides, findFootnoteMarks } from './asides.ts';
import { findFurniture } from './furniture.ts';
import { findLabels } from './labels.ts';
import { findMarginNumbers } from './margins.ts';
import { findMarkers } from './markers.ts';

/** A marker numbers an item or a footnote. A label names a speaker or a question. An aside stands in brackets or at a page's edge. */
export type Layout = 'marker' | 'label' | 'aside';

/** The kind of layout at each character of a plain text, if any. */
export function layoutOf(text: string): (Layout | undefined)[] {
  const layout = new Array<Layout | undefined>(text.length);
  const mark = (kind: Layout, spans: Span[]): void => {
    for (const span of spans) layout.fill(kind, ...span);
  };
  const markers = findMarkers(text);
  // What follows a marker begins a line: "1 Tom: Hello".
  const characters = text.split('');
  for (const span of markers) characters.fill('\n', ...span);
  const lines = characters.join('');
  const labels = findLabels(lines);
  mark('label', labels);
  mark('aside', [...findAsides(text, labels), ...findFurniture(text, labels)]);
  mark('marker', [...markers, ...findFootnoteMarks(text), ...findMarginNumbers(text)]);
  return layout;
}
