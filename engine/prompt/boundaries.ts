import type { Boundary, PromptPart } from '../artifacts.ts';

/** Marks each part that is followed by punctuation at which a reader may pause. */
export function markBoundaries(text: string, parts: readonly PromptPart[]): void {
  parts.slice(1).forEach((next, index) => {
    const part = parts[index]!;
    const boundary = boundaryIn(text.slice(part.span[1], next.span[0]).normalize('NFKC'));
    if (boundary) part.boundary = boundary;
  });
}

function boundaryIn(between: string): Boundary | undefined {
  if (/[\p{Sentence_Terminal}\n\r\t\u2028\u2029]/u.test(between)) return 'sentence';
  return /[\p{Terminal_Punctuation}()[\]"“”—–/|]|--|\s-/u.test(between) ? 'clause' : undefined;
}
