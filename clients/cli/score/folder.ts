// What the files of a folder are. Their bytes decide: a recording may have any name.

import { open, readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { beginsAsRecording } from '../../../engine/audio/containers/headers.ts';

export interface FolderFile {
  /** Its path from the folder. */
  name: string;
  /** `unknown` may be a recording that we cannot read, so it is tried and gets a row. */
  kind: 'recording' | 'unknown' | 'text' | 'document' | 'hidden';
}

const HEAD_BYTES = 4096;
/** A file with such a name was meant as a recording, whatever it holds. */
const AUDIO_ENDING = /\.(3g[p2]|aac|aif[fc]?|amr|caf|flac|m4a|mka|mkv|mov|mp[34]|og[ag]|opus|wave?|web[am]|wma)$/i;
/** It has a letter, so the ".2027" of "Take 3.1.2027" is none. */
const ANY_ENDING = /\.(?=\d*[a-z])[a-z\d]{2,5}$/i;
const TEXT_ENDING = /\.(txt|lab|[ct]sv|jsonl?|ndjson|textgrid|html?|md|log|rtf|xml|srt|vtt|ya?ml)$/i;
const OFFICE_ENDING = /\.(docx?|xls[xm]?|pptx?|od[tsp]|pages|numbers)$/i;
/** PDF, PNG, JPEG, GIF, WebP and HEIC. */
const PICTURE = /^(%PDF-|\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP|.{4}ftyp(hei[cx]|mif1|avif))/s;
/** What macOS, Windows and Office leave in folders by themselves. */
const CLUTTER = /^(\._.*|\.DS_Store|__MACOSX|Icon\r|Thumbs\.db|desktop\.ini|~\$.*|\.~lock\..*)$/is;

async function readHead(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

function kindOf(name: string, head: Buffer): FolderFile['kind'] {
  if (AUDIO_ENDING.test(name)) return 'recording';
  if (PICTURE.test(head.toString('latin1'))) return 'document';
  if (beginsAsRecording(head)) return 'recording';
  if (OFFICE_ENDING.test(name)) return 'document';
  const isText = head.length > 0 && head.every((byte) => byte >= 9 && byte !== 0xff);
  return isText || hasTextEnding(name) ? 'text' : 'unknown';
}

/** Whether the name says that a text file is one, and so not a broken recording. */
export function hasTextEnding(name: string): boolean {
  return TEXT_ENDING.test(name);
}

/** What a recording may be called without its ending, the likeliest first. The ".Smith" of "J.Smith" may be none. */
export function stemsOf(name: string): [string, string] {
  return AUDIO_ENDING.test(name) ? [name.replace(AUDIO_ENDING, ''), name] : [name, name.replace(ANY_ENDING, '')];
}

/** Every file in a folder and its subfolders. Links are followed, and each folder is entered once. */
export async function listFolder(folder: string): Promise<FolderFile[]> {
  const files: FolderFile[] = [];
  const entered = new Set<string>();
  const visit = async (name: string): Promise<void> => {
    const path = join(folder, name);
    const entry = await stat(path);
    if (!entry.isDirectory()) {
      files.push({ name, kind: entry.isFile() ? kindOf(name, await readHead(path)) : 'document' });
      return;
    }
    const real = await realpath(path);
    if (entered.has(real)) return;
    entered.add(real);
    for (const child of await readdir(path)) {
      const inner = join(name, child);
      if (CLUTTER.test(child)) continue;
      if (child.startsWith('.')) files.push({ name: inner, kind: 'hidden' });
      // Reading it again, to score it, gives its row the cause.
      else await visit(inner).catch(() => files.push({ name: inner, kind: hasTextEnding(child) ? 'text' : 'unknown' }));
    }
  };
  await visit('');
  const { compare } = new Intl.Collator('en', { numeric: true });
  return files.sort((a, b) => compare(a.name, b.name));
}
