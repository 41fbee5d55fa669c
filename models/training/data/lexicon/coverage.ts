// `npm run lexicon:coverage`: which of the commonest English words, as wordfreq ranks them, would be guessed.

import { nodeHost } from '../../../../engine/hosts/node.ts';
import { createEngine } from '../../../../engine/index.ts';
import { ACCENTS } from '../../../../engine/prompt/accents.ts';
import { commonestWords } from './sources.ts';

const words = commonestWords();
const engine = createEngine(nodeHost());

for (const accent of ACCENTS) {
  const guessed: string[] = [];
  for (const text of words) {
    const parts = await engine.readPrompt({ text, accent });
    if (parts.some(({ readings }) => readings[0]!.some((word) => word.guessed))) guessed.push(text);
  }
  const share = ((100 * guessed.length) / words.length).toFixed(1);
  console.log(`${accent}: ${guessed.length} of ${words.length} words (${share}%) are guessed:\n${guessed.join(' ')}\n`);
}
