import { engine } from './engine.ts';

export const read = (text, fields = {}) => engine.readPrompt({ text, ...fields });

export async function phonesOf(text, part = 0, fields = {}) {
  return (await read(text, fields))[part].readings.flatMap(([word]) => word.pronunciations);
}

/** Whether these words, parted by spaces, are a right way to read the parts. */
export function accepts([part, ...rest], said) {
  if (!part) return said === '';
  if (part.optional && accepts(rest, said)) return true;
  const readings = part.readings.map((words) => words.map((word) => word.spoken).join(' '));
  return readings.some(
    (reading) => `${said} `.startsWith(`${reading} `) && accepts(rest, said.slice(reading.length + 1)),
  );
}

/** The words that a reader may not leave out. */
export async function required(text) {
  const parts = (await read(text)).filter(({ optional }) => !optional);
  return parts.flatMap(({ readings }) => readings[0].map(({ spoken }) => spoken)).join(' ');
}
