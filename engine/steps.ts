/** Long work that yields wherever other requests could have the thread. */
export type Steps<T> = Generator<void, T>;

export function atOnce<T>(steps: Steps<T>): T {
  for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
}

export async function withPauses<T>(steps: Steps<T>, pause: () => Promise<void>): Promise<T> {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    await pause();
  }
}

/** Few enough that a step over a passage's words takes about as long as one window of the acoustic model. */
const WORDS_A_STEP = 200;

/** `words.map(use)`, in steps. A sentence takes one. */
export function* mapInSteps<Word, T>(words: readonly Word[], use: (word: Word, index: number) => T): Steps<T[]> {
  const results: T[] = [];
  for (const [index, word] of words.entries()) {
    results.push(use(word, index));
    if (results.length % WORDS_A_STEP === 0) yield;
  }
  return results;
}
