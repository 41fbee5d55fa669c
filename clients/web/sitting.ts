// Which of a link's texts the reader is on, and how many tries are left.

import type { Access } from './access.ts';

/** A token's copy of a text may differ from the link's in white space. */
function wordsOf(text: string): string {
  return text.trim().split(/\s+/).join(' ');
}

export class Sitting {
  /** Empty where the reader may type any text. */
  readonly texts: string[];
  /** The token says what may be read, whether or not it shows it. */
  readonly isSet: boolean;
  index = 0;
  readonly #access: Access;
  readonly #tried = new Set<number>();

  constructor(access: Access) {
    const { status, texts } = access;
    this.#access = access;
    this.isSet = status.fixed.includes('text') || status.fixed.includes('choices');
    this.texts = status.texts ?? (this.isSet || texts.length > 1 ? texts : []);
  }

  get text(): string | undefined {
    return this.texts[this.index];
  }

  get isTried(): boolean {
    return this.#tried.has(this.index);
  }

  get isOver(): boolean {
    return this.texts.length > 0 && this.index >= this.texts.length;
  }

  /** Which of the token's counts is this text's. There is none where the link has only some of its token's texts. */
  get #counter(): number {
    const length = this.#access.status.attemptsLeft?.length;
    if (length === 1) return 0;
    return length === this.texts.length ? this.index : -1;
  }

  get triesLeft(): number {
    return this.#access.status.attemptsLeft?.[this.#counter] ?? Infinity;
  }

  /** Goes back to where the reader left off, in this tab or any other. They may want another try at that text. */
  async resume(): Promise<void> {
    const { service, status } = this.#access;
    const scored = new Set<string>();
    let cursor: string | undefined;
    if (this.texts.length < 2) return;
    do {
      const page = await service.list({ tokenId: status.tokenId, limit: 100, cursor });
      for (const { text, scores } of page.assessments) if (scores) scored.add(wordsOf(text));
      cursor = page.cursor ?? undefined;
    } while (cursor);
    const last = this.texts.findLastIndex((text) => scored.has(wordsOf(text)));
    this.#tried.add(last);
    this.index = Math.max(last, 0);
    if (!this.triesLeft) this.advance();
  }

  advance(): void {
    do this.index++;
    while (!this.isOver && !this.triesLeft);
  }

  countTry(): void {
    this.#tried.add(this.index);
    if (this.triesLeft < Infinity) this.#access.status.attemptsLeft![this.#counter] = Math.max(this.triesLeft - 1, 0);
  }

  /** The service alone knows whether a try that was cut short has counted. */
  async recount(): Promise<void> {
    const { service, status } = this.#access;
    if (status.attemptsLeft) status.attemptsLeft = (await service.checkToken()).attemptsLeft;
  }
}
