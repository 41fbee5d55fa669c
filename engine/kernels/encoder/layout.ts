// The model's sizes, and the room for one run's working values. The weights follow it in memory.

export const BANDS = 80;
export const CHANNELS = 192;
export const WIDTH = 384;
export const HIDDEN = 2 * WIDTH;
export const HEAD = 64;
export const LAYERS = 4;
/** Posteriors, stress and the embedding, rounded up to whole strips. */
export const OUTPUTS = 144;
export const FRAMES = 320;
/** Frames that go through a step together, so that what lies between two products stays in the cache. */
export const BLOCK = 32;
export const ROW = WIDTH * 4;

let top: usize = (__heap_base + 63) & ~63;

export function reserve(bytes: usize): usize {
  const address = top;
  top += (bytes + 63) & ~63;
  return address;
}
