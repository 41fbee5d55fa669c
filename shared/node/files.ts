import { readFile } from 'node:fs/promises';
import { UsageError } from './usage-error.ts';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

export async function readBytes(path: string): Promise<Buffer<ArrayBuffer>> {
  try {
    return await readFile(path);
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new UsageError(`Cannot read ${path}: ${CAUSES[code] ?? message}.`);
  }
}

export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path);
  try {
    // UTF-16 without a byte-order mark is valid UTF-8, full of zeros.
    if (!bytes.includes(0)) return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {}
  throw new UsageError(`${path} is not UTF-8 text. Save it again with the encoding UTF-8.`);
}

/** The lines that have anything on them, trimmed, each with its number. */
export function linesOf(text: string): { line: string; number: number }[] {
  const lines = text.split(/\r\n|\r|\n/);
  return lines.map((line, index) => ({ line: line.trim(), number: index + 1 })).filter(({ line }) => line);
}

export async function readLines(path: string): Promise<ReturnType<typeof linesOf>> {
  return linesOf(await readText(path));
}

export function parseJson(json: string, where: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new UsageError(`${where} is not JSON: ${(error as Error).message}`);
  }
}
