// Units of measure.

import { beginsWithNoun, firstWord, isIn } from '../word-classes.ts';
import tables from './abbreviations.json' with { type: 'json' };
import { agreeing, isCounting, plural, singular } from './agreement.ts';
import { join, SCALE } from './numerals.ts';
import { type Rule, rule, table } from './rule.ts';

const units = table(tables.units);
/** Units that are no word and no letter, and so are read as units wherever they stand. */
const UNMISTAKABLE = /^(kms?|cm|kgs?|mg|ml|lbs?|oz|hrs?|yrs?|mph|kph|km\/hr?|° ?[CF]|kwh|kcal|tb?sp)$/i;
/** With a capital these are no units: "In 2015 Ms Lee". */
const NAMES = /^(Ms|Mg|Cal|Min|Mi|Ha|Gal|St|ST|PCs|GM|TN|TBS|Cl)$/;
const WEIGHT_OR_VOLUME = /^((kilo|milli)?(gram|liter)|ounce|pound|(tea|table)spoon)\(/;
const DETERMINER = /\b(an?|the|this|my|your|his|her|our|their|each|one)( [a-z]+)? $/i;
const AMOUNT_BEFORE = new RegExp(String.raw`((?:\d[\d.,/]*(?: ?[-–] ?| to ))?[\d.,/]*\d[⁰¹²³⁴-⁹⁻]*(?: ${SCALE})?) ?$`);

/** In "10%-20%" and "5 km to 8 km", the unit may be said once. */
function orUnread(readings: string[], written: string, after: string): string[] {
  const [range] = /^ ?(?:[-–~x×]|to|and|or|by) ?-?[\d.,]+ ?/.exec(after) ?? [];
  return range && after.startsWith(written, range.length) ? [...readings, ''] : readings;
}

function namesOf(names: readonly string[], before: string, after: string): string[] {
  if (/([-/]|\bper )$/.test(before)) return names.map(singular);
  const match = AMOUNT_BEFORE.exec(before);
  if (!match) return names.flatMap((name) => [plural(name), singular(name)]);
  // Natives do say "six foot two" and "ten foot by twelve".
  const foot =
    names[0] === 'foot/feet' &&
    (/^ (\d|tall|high|long|wide|deep)/.test(after) || /(x|×|by) ?$/.test(before.slice(0, match.index)))
      ? ['foot']
      : [];
  const amount = { amount: match[1]!, before: before.slice(0, match.index), after };
  const readings = [...names.flatMap((name) => agreeing(name, amount)), ...foot];
  if (!WEIGHT_OR_VOLUME.test(names[0]!) || !beginsWithNoun(after)) return readings;
  // A recipe's "200 g flour" is "grams (of) flour", and no compound like "a 200 g bar" or "200 g bars".
  const alone = names.flatMap((name) => agreeing(name, { ...amount, after: '' }));
  const mayBeCompound = DETERMINER.test(amount.before) || isIn('containers', firstWord(after)) || isCounting(after);
  return [...(mayBeCompound ? readings : alone), ...join(alone, 'of')];
}

function unit([written = '', area, name = '', power]: string[], before: string, after: string): string[] {
  const key = name.replace(/[ .]/g, '');
  const found = units.get(key) ?? (key.length > 1 && !NAMES.test(key) ? units.get(key.toLowerCase()) : undefined);
  const isCounted = /\d-$|\d ?[a-z]*\/$/.test(before) || AMOUNT_BEFORE.test(before);
  if (!found || !(isCounted || (UNMISTAKABLE.test(name) && !/^Yr \d/.test(name + after)) || area)) return [];
  if (!area && !power) return orUnread(namesOf(found, before, after.replace(/^\.(?= [a-z\d])/, '')), written, after);
  const names = namesOf(found.slice(0, 1), before, after);
  const [adjective, participle] = /[3³]$/.test(written) ? ['cubic', 'cubed'] : ['square', 'squared'];
  return [...join(adjective, names), ...join([...names, ...found.filter((one) => /^[A-Z]/.test(one))], participle)];
}

function inches([written = '']: string[], before: string, after: string): string[] {
  return orUnread(namesOf(['inch(es)'], before, after), written, after);
}

export const UNIT_RULES: Rule[] = [
  rule(
    String.raw`(?:(?<![A-Za-z'])|(?=°))(sq\.? ?)?(km/hr?|m/s|[mk]\.p\.h\.?|fl\.? ?oz|° ?[CFNSEW]|[A-Za-zµ]{1,4}|[°¢Ω])([²³]|(?<=m)(?:\^?[23]))?(?:(?![\w']|\.[A-Z]\.)|(?<=m|ft)(?=x\d))`,
    unit,
  ),
  rule(
    String.raw`(?<=\d ?)in(?=\.? ?(?:long|wide|tall|high|deep|thick|x|by)\b|\.| ?×)|(?<=\d|ft\.? \d\d? |[x×] ?\d{1,3} )in\b`,
    (groups, before, after) => [...inches(groups, before, after), ...(before.endsWith(' ') ? ['in'] : [])],
  ),
  rule(
    String.raw`(?<=\d {1,2})(?:cup|(?:tea|table)spoon|gram|ounce|pound|pint|clove|slice|can|tin)s?\b`,
    ([name = ''], _, after) => (beginsWithNoun(after) ? [name, `${name} of`] : []),
  ),
  rule(String.raw`(?<=\d ?)A(?=[.,;)]|$| (?:at|of|is|and|flows|current|fuse)\b)`, (_, before, after) => [
    'A',
    ...namesOf(['amp(s)', 'ampere(s)'], before, after),
  ]),
  rule(String.raw`(?<=degrees? )[CF]\b`, ([scale = '']) => [
    scale,
    ...(scale === 'C' ? ['celsius', 'centigrade'] : ['fahrenheit']),
  ]),
  rule(String.raw`(?<=\d)(?:″|′′)`, inches),
  rule(String.raw`(?<=\d)["”]`, (groups, before, after) =>
    /^[^"“]*$/.test(before.replace(/\d"/g, '')) ? [...inches(groups, before, after), ''] : [],
  ),
  rule(String.raw`(?<=(?<!'\w*)\d)['′](?= ?[x×] ?\d)|(?<=\d['′] ?[x×] ?\d{1,3})['′]`, () => ['feet', 'foot', '']),
  rule('%', ([sign = ''], _, after) => orUnread(['percent'], sign, after)),
];
