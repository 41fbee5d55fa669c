// An acoustic model's file: "PMAC", then seven little-endian u32 (the version and the sizes), then the weights in the
// order in which kernels/encoder/index.ts takes them.

const MAGIC = 'PMAC';
const VERSION = 3;
const HEADER_BYTES = 32;
/** The kernels' products take this much depth at a time. */
const RUN = 64;
const LARGEST_SIZE = 4096;
/** The file has 16 places for the mix's weights, and a model needs two more than it has layers. */
const MOST_LAYERS = 14;

export interface Sizes {
  channels: number;
  width: number;
  hidden: number;
  heads: number;
  layers: number;
  outputs: number;
}

function checkSizes(sizes: Sizes): void {
  const { channels, width, hidden, heads, layers } = sizes;
  const rules = {
    [`every size must be from 1 to ${LARGEST_SIZE}`]: Object.values(sizes).every(
      (size) => size >= 1 && size <= LARGEST_SIZE,
    ),
    [`channels and width must be multiples of ${RUN}`]: channels % RUN === 0 && width % RUN === 0,
    'hidden must be a multiple of width': hidden % width === 0,
    "a head's width must be a multiple of 8": width % (8 * heads) === 0,
    [`there may be ${MOST_LAYERS} layers`]: layers <= MOST_LAYERS,
  };
  const broken = Object.entries(rules).find(([, holds]) => !holds)?.[0];
  if (broken) throw new Error(`The kernels cannot run an acoustic model of ${JSON.stringify(sizes)}: ${broken}.`);
}

export function readWeights(file: Uint8Array): { sizes: Sizes; body: Uint8Array } {
  const header = new DataView(file.buffer, file.byteOffset, file.byteLength);
  const field = (index: number): number => header.getUint32(4 * index, true);
  if (file.length < HEADER_BYTES || String.fromCharCode(...file.subarray(0, 4)) !== MAGIC || field(1) !== VERSION)
    throw new Error(`This is not an acoustic model of version ${VERSION}. Make the folder again with this release.`);
  const sizes = {
    channels: field(2),
    width: field(3),
    hidden: field(4),
    heads: field(5),
    layers: field(6),
    outputs: field(7),
  };
  checkSizes(sizes);
  return { sizes, body: file.subarray(HEADER_BYTES) };
}
