import { quantile } from '../../engine/numbers.ts';

export function median(values: readonly number[]): number {
  return quantile(values, 0.5);
}

export async function timeMs(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Of runs one after another, each of which gives its own figure. */
export async function medianOf(runs: number, run: () => Promise<number>): Promise<number> {
  const figures = [];
  while (figures.length < runs) figures.push(await run());
  return median(figures);
}

export function medianMs(runs: number, work: () => Promise<unknown>): Promise<number> {
  return medianOf(runs, () => timeMs(work));
}

/** A refusal is quick, and must not be timed as if it were a result. */
export function requireScored({ status, reason }: { status: string; reason?: string }): void {
  if (status !== 'scored') throw new Error(`A recording was not scored: ${reason ?? status}.`);
}
