export function hex(bytes: ArrayBuffer | Uint8Array): string {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** SHA-256 of some values as JSON. Two spellings of one accented letter are the same. */
export async function digest(...values: unknown[]): Promise<string> {
  return hex(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(JSON.stringify(values).normalize())));
}

export function randomHex(bytes: number): string {
  return hex(crypto.getRandomValues(new Uint8Array(bytes)));
}

/** A form rewrites line ends, so white space does not count. */
export function promptDigest(text: string): Promise<string> {
  return digest(text.trim().split(/\s+/));
}
