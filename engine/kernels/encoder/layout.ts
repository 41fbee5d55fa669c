// The sizes that every model shares, and the memory for one run's working values. The weights follow it.

export const BANDS = 80;
/** The most that one run takes. */
export const FRAMES = 320;
/** Frames that go through a step together, so that what lies between two products stays in the cache. */
export const BLOCK = 32;

let top: usize = (__heap_base + 63) & ~63;

/** Memory is handed out once, when the sizes are known, and never freed. */
export function reserve(bytes: usize): usize {
  const address = top;
  top += (bytes + 63) & ~63;
  return address;
}
