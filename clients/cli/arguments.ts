import { InvalidArgumentError, Option } from 'commander';
import { accentSchema } from '../../shared/assessment.ts';
import { parseJson } from '../../shared/node/files.ts';
import { accentNamed } from '../../shared/requests.ts';

export function accentOption(description: string): Option {
  return new Option('--accent <accent>', description).choices(accentSchema.options).argParser((tag) => {
    const accent = accentNamed(tag);
    if (!accent) throw new InvalidArgumentError(`Allowed choices are ${accentSchema.options.join(', ')}.`);
    return accent;
  });
}

/** A JSON list, or texts with bars between them. */
export function parseChoices(text: string, where: string): unknown {
  return text.trimStart().startsWith('[') ? parseJson(text, where) : text.split('|').map((choice) => choice.trim());
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (!/^\d+$/.test(text) || Number(text) < least || Number(text) > most)
      throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
    return Number(text);
  };
}

export function numberFrom(least: number, most: number): (text: string) => number {
  return (text) => {
    if (!(Number(text) >= least && Number(text) <= most))
      throw new InvalidArgumentError(`It must be a number from ${least} to ${most}.`);
    return Number(text);
  };
}
