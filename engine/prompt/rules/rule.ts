/**
 * A way of reading a stretch of the folded text. In a reading, a capital letter stands for that letter's name, and
 * "/th/" for that spelling's sound. An empty reading means that the stretch may go unread.
 */
export interface Rule {
  /** Sticky. */
  pattern: RegExp;
  /** Given the text on either side. No readings: the rule does not apply after all. */
  read(groups: string[], before: string, after: string): string[];
}

export function rule(source: string, read: Rule['read'], flags = ''): Rule {
  return { pattern: new RegExp(source, `y${flags}`), read };
}

/** A table of abbreviations.json. */
export function table(entries: Record<string, string>): Map<string, string[]> {
  return new Map(Object.entries(entries).map(([key, readings]) => [key, readings.split('|')]));
}
