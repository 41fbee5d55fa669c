// The Worker with one more route, for the benchmark. It collects garbage, and gives the size of its WebAssembly
// memories, which the inspector omits. onnxruntime-web makes its own; the decoder and the kernels export theirs.

import app from '../functions/index.ts';

export * from '../functions/index.ts';

/** There with V8's --expose-gc. */
declare function gc(): void;

const memories: WeakRef<WebAssembly.Memory>[] = [];

for (const name of ['Memory', 'Instance'] as const) {
  const watched = new Proxy(WebAssembly[name], {
    construct(original, inputs) {
      const made = Reflect.construct(original, inputs);
      memories.push(new WeakRef(name === 'Memory' ? made : made.exports.memory));
      return made;
    },
  });
  Object.assign(WebAssembly, { [name]: watched });
}

export default {
  fetch(request, env, context) {
    if (!request.url.endsWith('/wasm-bytes')) return app.fetch(request, env, context);
    gc();
    return Response.json(memories.reduce((bytes, memory) => bytes + (memory.deref()?.buffer.byteLength ?? 0), 0));
  },
} satisfies ExportedHandler<Cloudflare.Env>;
