/** docs/samples/right.wav and rittle.wav */
export const BOAT = 'I think the little boat will sail across the water before dark.';
/** test/fixtures/goat.flac */
export const GOAT = 'My sister keeps a white goat in her garden.';

/** Each word that is not correct, as "spoken:verdict". */
export function faults({ status, reason, words, detail }) {
  if (status !== 'scored') return [detail ?? reason ?? status];
  return words.filter((word) => word.verdict !== 'correct').map((word) => `${word.spoken}:${word.verdict}`);
}
