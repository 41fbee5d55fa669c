/** A file's bytes, gzipped by scripts/build/engine.js. */
declare module '*?gzip' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
