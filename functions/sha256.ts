import { hex } from '../shared/digest.ts';

/** Of bytes that are too many to join. */
export async function sha256(pieces: Iterable<Uint8Array>): Promise<string> {
  const stream = new crypto.DigestStream('SHA-256');
  const writer = stream.getWriter();
  for (const piece of pieces) await writer.write(piece);
  await writer.close();
  return hex(await stream.digest);
}
