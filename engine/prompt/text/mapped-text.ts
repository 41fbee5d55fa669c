import type { Span } from '../../../shared/assessment.ts';

/** A text that is being tidied, with a map back to what was typed. */
export class MappedText {
  readonly text: string;
  /** For each UTF-16 unit of `text`, the offsets in the typed text that it came from. */
  readonly #starts: number[];
  readonly #ends: number[];

  private constructor(text: string, starts: number[], ends: number[]) {
    this.text = text;
    this.#starts = starts;
    this.#ends = ends;
  }

  static of(typed: string): MappedText {
    const starts = Array.from({ length: typed.length }, (_, index) => index);
    const ends = starts.map((start) => start + 1);
    return new MappedText(typed, starts, ends);
  }

  spanOf(start: number, end: number): Span {
    return [this.#starts[start]!, this.#ends[end - 1]!];
  }

  /** A replacement as long as its match keeps each character's place. Any other comes from the whole match. */
  replace(pattern: RegExp, replacer: string | ((match: RegExpExecArray) => string)): MappedText {
    return this.#edit(
      Array.from(this.text.matchAll(pattern), (match) => ({
        start: match.index,
        end: match.index + match[0].length,
        text: typeof replacer === 'string' ? replacer : replacer(match),
      })),
    );
  }

  /** Removes what the pattern's groups match, and keeps the rest of each match. It needs the flags `d` and `g`. */
  eraseGroups(pattern: RegExp): MappedText {
    const groups = [...this.text.matchAll(pattern)].flatMap((match) => match.indices!.slice(1));
    return this.#edit(groups.flatMap((group) => (group ? [{ start: group[0], end: group[1], text: '' }] : [])));
  }

  #edit(edits: { start: number; end: number; text: string }[]): MappedText {
    if (edits.length === 0) return this;
    const starts: number[] = [];
    const ends: number[] = [];
    let edited = '';
    let done = 0;
    const keepUntil = (end: number): void => {
      for (; done < end; done++) {
        starts.push(this.#starts[done]!);
        ends.push(this.#ends[done]!);
      }
    };
    for (const { start, end, text } of edits) {
      edited += this.text.slice(done, start) + text;
      keepUntil(text.length === end - start ? end : start);
      while (starts.length < edited.length) {
        starts.push(this.#starts[start]!);
        ends.push(this.#ends[end - 1]!);
      }
      done = end;
    }
    edited += this.text.slice(done);
    keepUntil(this.text.length);
    return new MappedText(edited, starts, ends);
  }
}
