// Foreign names with no settled English form. A dictionary's one guess at them would flag whoever says them rightly.

const PINYIN =
  /^(?:(?:[zcs]h|[bpmfdtnlgkhjqxrzcsyw])(?:[iu]?(?:ang|an|ao|ai)|i?ong|eng|ing|[eiu]n|ei|ou|i[aeu]|u[aeio]|[aeiou])){1,3}$/;
/** What Pinyin has and English names have not. */
const CHINESE = /zh|^x[iu]|[ng]x[iu]|q(?!u[aeio])|^c(?:ai|ao|ui|un|i)$|iao|iu|uo|[iu]ang|iong|ao$|eng/;
/** Spellings of Vietnamese, Korean, Polish, Irish, Arabic and the languages of India. */
const FOREIGN = /^ng|nh$|uyen|uong|eo(?:ng|k)|^(?:hy|ky|my|by)u|sz|cz|[ptk]rz|aoi|[bmd]h$|^[bdk]h|q(?!u)/;
const SETTLED =
  /^(?:iraq|nasdaq|compaq|qatar|khan|khaki|buddh|delhi|gandhi|czech|bhutan|dhaka|mao|tao|duo|quo|taiwan|bengali|riyadh|khrush|khmer)/;

/** Ask only of a word that no dictionary lists as a common word. */
export function isUnsettledName(word: string): boolean {
  const name = word.replace(/'s?$/, '');
  if (SETTLED.test(name)) return false;
  return (PINYIN.test(name) && CHINESE.test(name)) || (/[aeiouy]/.test(name) && name.length > 3 && FOREIGN.test(name));
}
