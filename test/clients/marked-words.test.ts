import { expect, test } from 'vitest';
import { readMarkedWords } from '../../clients/cli/fit/marked-words.ts';
import { write } from '../support/cli.ts';

const path = write('takes/a.wav', '');
const read = (text) => readMarkedWords(write('words.csv', text));

test.each([
  'audio,speaker,word,wrong\ntakes/a.wav,007,"Yes,",0\ntakes/a.wav,007,think,1\n',
  '\ufeffSpeaker;Note;Audio;Word;WRONG\r\n007;;takes\\a.wav;Yes,;\r\n;;;;\r\n007;loud;takes\\a.wav; think ;TRUE\r\n',
  'audio\tspeaker\tword\twrong\rtakes/a.wav\t007\tYes,\rtakes/a.wav\t007\tthink\tx',
])('%j is one recording of two words', async (text) => {
  const words = [
    { text: 'Yes,', wrong: false },
    { text: 'think', wrong: true },
  ];
  expect(await read(text)).toMatchObject([{ path, speaker: '007', words }]);
});

test.each([
  ['Our marks\naudio,speaker,word,wrong', 'must name the columns'],
  ['audio,speaker,word,wrong\ntakes/a.wav,1,go,maybe', 'Line 2 .* "maybe"'],
  ['audio,speaker,word,wrong\ntakes/a.wav,1,Yes,,1', 'more cells'],
  ['audio,speaker,word,wrong\ntakes/b.wav,1,go,0', 'b.wav, which is not there'],
  ['audio,speaker,word,wrong\ntakes/a.wav,1,go,0\ntakes/a.wav,2,on,0', 'Line 3 .* second speaker'],
])('%j is refused', async (text, cause) => {
  await expect(read(text)).rejects.toThrow(new RegExp(cause));
});
