// Yang's (2015) baseline: the word's identity alone, with the two classes weighted equally. With no other feature,
// that flags a phone in each word where the training speakers got it wrong more often than they did that phone overall.

import { mean } from '../../engine/numbers.ts';
import { isMispronounced, MISPRONOUNCED } from './agreement.ts';
import type { CorpusWord, Utterance } from './corpus.ts';
import type { Pair } from './metrics.ts';

function phonesOf(word: CorpusWord): { phone: string; inWord: string; wrong: number }[] {
  return word.phones.map((symbol, at) => {
    const phone = symbol.replace(/\d/, '');
    return { phone, inWord: `${word.text} ${phone}`, wrong: Number(word['phones-accuracy'][at]! < MISPRONOUNCED) };
  });
}

export function wordIdentityBaseline(
  training: readonly Utterance[],
  utterances: readonly Utterance[],
): Record<'phones' | 'words', Pair[]> {
  const seen = training.flatMap(({ scores }) => scores.words.flatMap(phonesOf));
  const rates = (key: 'phone' | 'inWord'): Map<string, number> =>
    new Map([...Map.groupBy(seen, (one) => one[key])].map(([name, all]) => [name, mean(all.map((one) => one.wrong))]));
  const overall = rates('phone');
  const inWords = rates('inWord');

  const pairs = { phones: [] as Pair[], words: [] as Pair[] };
  for (const { speaker, scores } of utterances) {
    for (const word of scores.words) {
      const phones = phonesOf(word).map(({ phone, inWord, wrong }) => ({
        speaker,
        ours: Number((inWords.get(inWord) ?? 0) > (overall.get(phone) ?? 0)),
        truth: wrong,
      }));
      pairs.phones.push(...phones);
      pairs.words.push({
        speaker,
        ours: Number(phones.some(({ ours }) => ours)),
        truth: Number(isMispronounced(word)),
      });
    }
  }
  return pairs;
}
