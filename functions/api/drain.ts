import { MIB } from '../../shared/limits.ts';

const MOST_BYTES = 100 * MIB;
const LONGEST_MS = 1000;

/**
 * Reads and drops what is left of a refused request's body, for a moment. Many clients read no answer until they have
 * sent everything, and would see a broken connection in place of the cause.
 */
export async function drain({ body }: Request): Promise<void> {
  if (!body || body.locked) return;
  const reader = body.getReader();
  const stop = (): Promise<void> => reader.cancel().catch(() => {});
  const timer = setTimeout(stop, LONGEST_MS);
  try {
    for (let bytes = 0; bytes < MOST_BYTES; ) {
      const { done, value } = await reader.read();
      if (done) return;
      bytes += value.length;
    }
  } catch {
    // The caller has gone, or the time is up.
  } finally {
    clearTimeout(timer);
  }
}
