/** Apart from the parts themselves, so that the command line's help loads none of them. */
export const PART_NAMES = [
  'pairs',
  'prefixes',
  'slips',
  'scores',
  'experts',
  'candidates',
  'miscues',
  'natives',
  'accents',
  'stress',
  'passages',
  'choices',
  'reading',
] as const;

export type PartName = (typeof PART_NAMES)[number];

/** The folders in a folder of corpora. */
export const SET_NAMES = [
  'speechocean762',
  'librispeech',
  'speech-commands',
  'art4apps',
  'rhyme-test',
  'accent-archive',
  'planted',
] as const;

export type SetName = (typeof SET_NAMES)[number];
