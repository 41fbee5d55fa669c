// A tenant's key is "pm_", its id, "_" and 192 random bits. Only its digest is stored, which for so many random bits
// needs no salt.

import { digest, randomHex } from './digest.ts';

export function idOfKey(key: string): string | undefined {
  return /^pm_([0-9a-f]{16})_[0-9a-f]{48}$/.exec(key)?.[1];
}

export async function newKey(): Promise<{ id: string; key: string; hash: string }> {
  const id = randomHex(8);
  const key = `pm_${id}_${randomHex(24)}`;
  return { id, key, hash: await digest(key) };
}
