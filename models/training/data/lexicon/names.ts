// Foreign names with no settled English form. A dictionary's one guess at them would flag whoever says them rightly.

import { commonestWords } from './sources.ts';

const PINYIN =
  /^(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:[iu]?(?:ang|an|ao|ai)|i?ong|eng|ing|[eiu]n|ei|ou|i[aeu]|u[aeio]|[aeiou])){1,3}$/;
/** What Pinyin has and English names have not. */
const CHINESE = /zh|^x[iu]|[ng]x[iu]|q(?!u[aeio])|^c(?:ai|ao|ui|un|i)$|iao|iu|uo|ang|iong|ao$|eng|[aeiou]n?j[iu]/;
/** Spellings of Vietnamese, Korean, Polish, Irish, Arabic and the languages of India. */
const FOREIGN = /^ng|nh$|uyen|uong|eo(?:ng|k)|^(?:hy|ky|my|by)u|sz|cz|[ptk]rz|aoi|[bmd]h$|^[bdk]h|q(?!u)/;
/** Spellings of Japanese and of Europe's languages. The common names among these are settled: Mario, Tokyo, Schmidt. */
const FOREIGN_IF_RARE =
  /...[iou]$|(?:sky|[ei]v|ov|vi[ct][chz]?|ez|eaux?|oux|ault|ois|sen|ei?sh)$|sch|tz|[^aeiou]j|j[^aeiou]|aa|uu|ii/;
const SETTLED =
  /^(?:iraq|nasdaq|compaq|qatar|khan|khaki|buddh|delhi|gandhi|czech|bhutan|dhaka|mao|tao|duo|quo|taiwan|bengali|riyadh|khrush|khmer|beijing|shanghai|fiji|benji)/;

const common = new Set(commonestWords());

/** Ask only of a word that no dictionary lists as a common word. `isListed`: one of them has it as a name. */
export function isUnsettledName(word: string, isListed: (name: string) => boolean): boolean {
  const name = word.replace(/'s?$/, '');
  if (SETTLED.test(name)) return false;
  if (PINYIN.test(name) && CHINESE.test(name)) return true;
  if (!/[aeiouy]/.test(name) || name.length < 4) return false;
  return FOREIGN.test(name) || (FOREIGN_IF_RARE.test(name) && !common.has(name) && !isListed(name));
}
