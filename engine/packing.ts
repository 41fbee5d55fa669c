// Artifacts as MessagePack. A typed array is its little-endian bytes, under extension type 0, 1 or 2.

import { decode, ExtensionCodec, encode } from '@msgpack/msgpack';
import { sum } from './numbers.ts';

const extensionCodec = new ExtensionCodec();
[Int16Array, Int32Array, Float32Array].forEach((Kind, type) => {
  extensionCodec.register({
    type,
    encode: (value) =>
      value instanceof Kind ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : null,
    decode: (bytes) => new Kind(new Uint8Array(bytes).buffer),
  });
});

/** The encoder's buffer doubles when it is full, which five minutes of samples must not bring about. */
export function pack(artifact: object): Uint8Array {
  const arrayBytes = sum(Object.values(artifact).map((value) => value?.byteLength ?? 0));
  const initialBufferSize = Math.ceil(1.1 * arrayBytes) + 16_384;
  return encode(artifact, { extensionCodec, ignoreUndefined: true, initialBufferSize });
}

export function unpack<T>(bytes: Uint8Array): T {
  return decode(bytes, { extensionCodec }) as T;
}
