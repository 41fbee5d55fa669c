import data from './word-classes.json' with { type: 'json' };

type WordClass = Exclude<keyof typeof data, 'about'>;

const classes = new Map(Object.entries(data).map(([name, words]) => [name, new Set(words.split(' '))]));

export function isIn(wordClass: WordClass, word = ''): boolean {
  return classes.get(wordClass)!.has(word.toLowerCase());
}

/** The word that a text ends with, before one space. */
export function lastWord(before: string): string {
  return /\b([a-z]+) $/i.exec(before)?.[1] ?? '';
}

/** The word that a text begins with, after one space. */
export function firstWord(after: string): string {
  return /^\s([a-z]+)/i.exec(after)?.[1] ?? '';
}

/** Whether a noun may come next, as it does after "5 km" in "5 km race" and "5 km long road". */
export function beginsWithNoun(after: string): boolean {
  if (/^[\n\t][A-Z]/.test(after)) return false;
  const word = firstWord(after.replace(/^-/, ' '));
  // What may describe a noun is none itself: "$5 online" and "$5 saved", but "$5 online voucher".
  if (isIn('modifiers', word) || /^[a-z]{2,}[a-df-z]ed$(?<!bed|shed|sled)/.test(word))
    return beginsWithNoun(after.slice(word.length + 1));
  return (
    word.length > 1 && !isIn('functionWords', word) && !isIn('notNouns', word) && !/^[a-z]{4,}(?<!fami)ly$/.test(word)
  );
}
