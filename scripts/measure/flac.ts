// FLAC of one constant value: a few bytes a frame, however many samples it holds. RFC 9639.

const BLOCK = 32_768;

interface SilentFlac {
  rate: number;
  channels: number;
  seconds: number;
  /** Whether the header gives the length. By default it does. */
  stated?: boolean;
}

function crc(bytes: number[], bits: number, polynomial: number): number {
  let value = 0;
  for (const byte of bytes) {
    value ^= byte << (bits - 8);
    for (let i = 0; i < 8; i++) value = ((value << 1) ^ (value >> (bits - 1) ? polynomial : 0)) & (2 ** bits - 1);
  }
  return value;
}

export function silentFlac({ rate, channels, seconds, stated = true }: SilentFlac): Uint8Array {
  const count = Math.floor((seconds * rate) / BLOCK);
  const info = new DataView(new ArrayBuffer(34));
  info.setUint16(0, BLOCK);
  info.setUint16(2, BLOCK);
  const shape = (BigInt(rate) << 44n) | (BigInt(channels - 1) << 41n) | (15n << 36n);
  info.setBigUint64(10, shape | BigInt(stated ? count * BLOCK : 0));
  const frames = Array.from({ length: count }, (_, index) => {
    // A frame's number is coded as UTF-8 codes a character.
    const number = new TextEncoder().encode(String.fromCharCode(index));
    const header = [0xff, 0xf8, 0xf0, ((channels - 1) << 4) | 8, ...number];
    const frame = [...header, crc(header, 8, 0x07), ...Array(3 * channels).fill(0)];
    const check = crc(frame, 16, 0x8005);
    return [...frame, check >> 8, check & 255];
  });
  return Uint8Array.from([0x66, 0x4c, 0x61, 0x43, 0x80, 0, 0, 34, ...new Uint8Array(info.buffer), ...frames.flat()]);
}
