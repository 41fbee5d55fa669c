// Artifacts as MessagePack. A typed array is its little-endian bytes, under extension type 0, 1 or 2.

import { decode, ExtensionCodec, encode } from '@msgpack/msgpack';

const extensionCodec = new ExtensionCodec();
[Int16Array, Int32Array, Float32Array].forEach((Kind, type) => {
  extensionCodec.register({
    type,
    encode: (value) =>
      value instanceof Kind ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength) : null,
    decode: (bytes) => new Kind(new Uint8Array(bytes).buffer),
  });
});

export function pack(artifact: object): Uint8Array {
  return encode(artifact, { extensionCodec, ignoreUndefined: true });
}

export function unpack<T>(bytes: Uint8Array): T {
  return decode(bytes, { extensionCodec }) as T;
}
