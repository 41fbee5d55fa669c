// Pronounces a word that the dictionary lacks from words that it has: by American spelling, affixes and compounds.

/** Gives a word's listed pronunciations. */
export interface Dictionary {
  lookUp(word: string): string[];
}

const AMERICAN_SPELLINGS: [RegExp, string][] = [
  [/(?<=..)our(?=$|s|ed|ing|er|ite|ab|ful|less|hood|ly|al|y)/, 'or'],
  [/(?<=...[iy])s(?=(e|es|ed|er|ers|ing|able|ation|ations|ational)$)/, 'z'],
  [/(?<=[tbg])re(?=s?$)/, 'er'],
  [/(?<=[tb])red$/, 'ered'],
  [/(?<=...)ll(?=(ed|ing|er|ers|or|ors|ous|ist)$)/, 'l'],
  [/(?<=..[aeiou])l(?=(s|ment|ments|ful|fully)?$)/, 'll'],
  [/(?<=[fct])ence(?=s?$|less)/, 'ense'],
  [/ogue(?=s?$)/, 'og'],
  [/mme(?=s?$)/, 'm'],
  [/oeuvr(e(?=s?$))?/, 'euver'],
  [/(?<=^(h|p|an|f|orthop|encyclop|gyn|leuk|diarrh|medi|))[ao]e(?=[mdstcav].)/, 'e'],
  [/(?<=ti)s(?=(e|es|ed|ing)$)/, 'c'],
  [/llery$/, 'lry'],
  [/^nought/, 'naught'],
  [/^pyj/, 'paj'],
  [/^scept/, 'skept'],
  [/^yoghurt/, 'yogurt'],
  [/^omelette/, 'omelet'],
  [/^liquorice/, 'licorice'],
  [/^mollusc/, 'mollusk'],
  [/^artefact/, 'artifact'],
  [/^gaol/, 'jail'],
  [/^plough/, 'plow'],
  [/^tyre/, 'tire'],
  [/^kerb/, 'curb'],
  [/^cosy/, 'cozy'],
  [/(?<=^s?m)oul(?=[dt])/, 'ol'],
];

/** The pronunciations of a letter's name. */
export function letterName(letter: string, dictionary: Dictionary): string[] {
  return dictionary.lookUp(`${letter.toLowerCase()}.`);
}

type Ending = (stem: string) => string;

export const plural: Ending = (stem) =>
  stem + (/\b(S|Z|SH|ZH|CH|JH)$/.test(stem) ? ' IH0 Z' : /\b(P|T|K|F|TH)$/.test(stem) ? ' S' : ' Z');
export const past: Ending = (stem) =>
  stem + (/\b[TD]$/.test(stem) ? ' IH0 D' : /\b(P|K|F|TH|S|SH|CH)$/.test(stem) ? ' T' : ' D');
const adverb: Ending = (stem) => stem + (stem.endsWith(' L') ? ' IY0' : ' L IY0');
const clitic =
  (phone: string): Ending =>
  (stem) =>
    `${stem}${/\d$/.test(stem) ? '' : ' AH0'} ${phone}`;
const plus =
  (phones: string): Ending =>
  (stem) =>
    `${stem} ${phones}`;

/** These may follow a name too. */
export const INFLECTIONS: [string, Ending][] = [
  ["'s", plural],
  ["'", (stem) => stem],
  ["'ll", clitic('L')],
  ["'d", clitic('D')],
  ["'ve", clitic('V')],
  ["'re", plus('ER0')],
];

export const SUFFIXES: [string, Ending][] = [
  ['s', plural],
  ['es', plural],
  ['ed', past],
  ['ing', plus('IH0 NG')],
  ["in'", plus('IH0 N')],
  ['er', plus('ER0')],
  ['est', plus('AH0 S T')],
  ['ly', adverb],
  ['ness', plus('N AH0 S')],
  ['less', plus('L AH0 S')],
  ['ful', plus('F AH0 L')],
  ['ment', plus('M AH0 N T')],
  ['able', plus('AH0 B AH0 L')],
  ['some', plus('S AH0 M')],
  ['ish', plus('IH0 SH')],
  ['ship', plus('SH IH2 P')],
  ['hood', plus('HH UH2 D')],
];

const PREFIXES = Object.entries({
  un: 'AH0 N',
  re: 'R IY0',
  dis: 'D IH0 S',
  mis: 'M IH0 S',
  non: 'N OH2 N',
  pre: 'P R IY0',
  out: 'AW2 T',
  sub: 'S AH2 B',
  over: 'OW2 V ER0',
  under: 'AH2 N D ER0',
  anti: 'AE2 N T IY0',
  semi: 'S EH2 M IY0',
  multi: 'M AH2 L T IY0',
  micro: 'M AY2 K R OW0',
  super: 'S UW2 P ER0',
});

/** Half of a compound has four letters or more, or is one of these: CMUdict's other short entries are mostly names. */
const SHORT_HALVES =
  'air bag bed box boy bus cap car cup day dog egg eye fly hat ice jam jar key man men net pan pen pie pin pot sea sky sun tea top toy way web zoo'.split(
    ' ',
  );

/** How the stem may have been spelled before the suffix changed it: happi-ness, hop-ing, hopp-ing. */
export function stemSpellings(base: string, suffix: string): string[] {
  if (suffix.startsWith("'")) return [base];
  if (base.length < 3) return [];
  if (suffix === 's') return base.endsWith('s') ? [] : [base];
  const restored = base.endsWith('i') ? [`${base.slice(0, -1)}y`] : [];
  if (suffix === 'es') return /(s|x|z|ch|sh|o)$/.test(base) ? [base] : restored;
  if (!/^[aeiou]/.test(suffix)) return [...restored, base];
  if (base.endsWith('ick')) return [base, base.slice(0, -1)];
  if (/([^aeiou])\1$/.test(base)) return [base, base.slice(0, -1), `${base}e`];
  return [
    ...restored,
    ...(/[^aeiou][aeiou][^aeiouwxy]$|[cgsvz]$/.test(base) ? [`${base}e`, base] : [base, `${base}e`]),
  ];
}

/** The R that some accents leave out of "star" comes back in "starring". */
export function beforeSuffix(phones: string, spelling: string, suffix: string): string {
  const comesBack = /^(?!e[sd]$)[aeiouy]/.test(suffix) && /re?$/.test(spelling) && /(AA|AO|AH)\d$/.test(phones);
  return comesBack ? `${phones} R` : phones;
}

function firstFound<T>(candidates: Iterable<T>, pronounce: (candidate: T) => string[]): string[] {
  for (const candidate of candidates) {
    const found = pronounce(candidate);
    if (found.length) return found;
  }
  return [];
}

/**
 * The dictionary's pronunciations of a word, or those derived from its stem; none if there is no stem.
 * A name takes only an apostrophe's endings: that "Remora" looks like re-mora says nothing of its sound.
 */
export function pronounce(word: string, lexicon: Dictionary, isName = false, depth = 3): string[] {
  const listed = lexicon.lookUp(word);
  if (listed.length || depth === 0) return listed;
  const stem = (spelling: string): string[] => pronounce(spelling, lexicon, isName, depth - 1);
  const suffixed = ([suffix, ending]: [string, Ending], stemOf = stem): string[] =>
    firstFound(word.endsWith(suffix) ? stemSpellings(word.slice(0, -suffix.length), suffix) : [], (spelling) =>
      stemOf(spelling).map((phones) => ending(beforeSuffix(phones, spelling, suffix))),
    );

  const american = (): string[] =>
    firstFound(AMERICAN_SPELLINGS, ([british, spelling]) =>
      british.test(word) ? lexicon.lookUp(word.replace(british, spelling)) : [],
    );
  const prefixed = (): string[] =>
    firstFound(PREFIXES, ([prefix, phones]) =>
      word.startsWith(prefix) && word.length >= prefix.length + 4
        ? stem(word.slice(prefix.length)).map((rest) => `${phones} ${rest}`)
        : [],
    );
  const compound = (): string[] =>
    firstFound([...word].keys(), (cut) => {
      if ([word.slice(0, cut), word.slice(cut)].some((half) => half.length < 4 && !SHORT_HALVES.includes(half)))
        return [];
      return lexicon
        .lookUp(word.slice(0, cut))
        .flatMap((head) => lexicon.lookUp(word.slice(cut)).map((tail) => `${head} ${tail.replaceAll('1', '2')}`));
    });

  // First, or "buffaloes" would be the plural of a buff aloe.
  const ofListedStem = (): string[] => firstFound(SUFFIXES, (one) => suffixed(one, (base) => lexicon.lookUp(base)));

  const ways = [american, () => firstFound(INFLECTIONS, suffixed)];
  if (!isName) ways.push(ofListedStem, () => firstFound(SUFFIXES, suffixed), prefixed, compound);
  return firstFound(ways, (way) => way());
}
