/** Apart from the parts themselves, so that the command line's help loads none of them. */
export const PART_NAMES = [
  'pairs',
  'prefixes',
  'scores',
  'experts',
  'miscues',
  'natives',
  'accents',
  'stress',
  'passages',
] as const;

export type PartName = (typeof PART_NAMES)[number];
