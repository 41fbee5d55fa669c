// Compares two transcriptions of a word, and passes over what is only a dictionary's habit.

/** What one has where the other has something else. An empty side: nothing. */
export interface Difference {
  from: string;
  to: string;
}

const HABITS: [RegExp, string][] = [
  [/ER[02]/g, 'AH0 R'],
  [/ER1( R)?/g, 'ER1 R'],
  [/AH\d W (?=[AEIOU])/g, 'UW0 '],
  [/\bM P (?=(T|S|SH|F)\b)/g, 'M '],
  [/\bNG K (?=(T|S|SH|TH)\b)/g, 'NG '],
  [/IY([12]) R\b/g, 'IH$1 R'],
  [/UW([12]) R\b/g, 'UH$1 R'],
  [/(?:AE|EY)(\d) R\b/g, 'EH$1 R'],
  [/OW(\d) R\b/g, 'AO$1 R'],
  [/(?:AO|OH)(\d)(?! R\b)/g, 'AA$1'],
  [/\bNG (?=[KG]\b)/g, 'N '],
  [/HH W\b/g, 'W'],
  [/\bN T (?=S\b)/g, 'N '],
  [/\bN CH\b/g, 'N SH'],
  [/\b([A-Z]+) \1(?= |$)/g, '$1'],
];

export const isVowel = (symbol: string): boolean => /^[AEIOU]/.test(symbol);
const isWeak = (symbol: string): boolean => /^((AH|IH|IY|UH|UW|EH)0|I[HY]2)$/.test(symbol);
const phoneOf = (symbol: string): string => symbol.replace(/\d/, '');

function plain(transcription: string): string[] {
  return HABITS.reduce((phones, [pattern, to]) => phones.replace(pattern, to), transcription).split(' ');
}

function changeCost(a: string, b: string): number {
  if (phoneOf(a) === phoneOf(b) || (isWeak(a) && isWeak(b))) return 0;
  return isVowel(a) === isVowel(b) ? 1 : 1.9;
}

/** A weak vowel may be there or not before a sonorant: ev(e)ry, fi(e)r. */
function gapCost(symbols: readonly string[], index: number): number {
  return symbols[index] === 'AH0' && /^[RLNM]$/.test(symbols[index + 1] ?? '') ? 0 : 1;
}

/** The fewest changes that make one transcription the other. */
export function differences(first: string, second: string): Difference[] {
  if (first === second) return [];
  const a = plain(first);
  const b = plain(second);
  type Path = { cost: number; last?: Difference; before?: Path };
  const step = (before: Path, cost: number, from = '', to = ''): Path =>
    cost ? { cost: before.cost + cost, last: { from, to }, before } : before;
  let row: Path[] = [{ cost: 0 }];
  for (const [j, to] of b.entries()) row.push(step(row[j]!, gapCost(b, j), '', to));
  a.forEach((from, i) => {
    const next = [step(row[0]!, gapCost(a, i), from)];
    b.forEach((to, j) => {
      const ways = [
        step(row[j]!, changeCost(from, to), from, to),
        step(row[j + 1]!, gapCost(a, i), from),
        step(next[j]!, gapCost(b, j), '', to),
      ];
      next.push(ways.reduce((best, way) => (way.cost < best.cost ? way : best)));
    });
    row = next;
  });
  const found: Difference[] = [];
  for (let path: Path | undefined = row.at(-1); path?.last; path = path.before) found.unshift(path.last);
  return found;
}

export function agrees(first: string, second: string): boolean {
  return differences(first, second).length === 0;
}

/** How many vowels come before the main stress. */
export function stressPlace(transcription: string): number {
  return transcription.split('1')[0]!.match(/\d/g)?.length ?? 0;
}
