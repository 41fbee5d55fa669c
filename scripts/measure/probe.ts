// The Worker with one more route, for the benchmark and the load test. It collects garbage, and gives what the inspector
// omits: the size of the WebAssembly memories.

import worker from '../../functions/index.ts';

export * from '../../functions/index.ts';

/** There with V8's --expose-gc. */
declare function gc(): void;

const memories: WeakRef<WebAssembly.Memory>[] = [];

// onnxruntime-web makes its own memory; the decoder and the kernels export theirs.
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
    if (!request.url.endsWith('/probe')) return worker.fetch(request, env, context);
    gc();
    return Response.json({
      wasmBytes: memories.reduce((bytes, memory) => bytes + (memory.deref()?.buffer.byteLength ?? 0), 0),
    });
  },
} satisfies ExportedHandler<Cloudflare.Env>;
