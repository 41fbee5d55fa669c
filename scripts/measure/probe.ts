// The Worker with one more route, for the benchmark and the load test. It collects garbage, and gives what the inspector
// omits: the size of the WebAssembly memories, and the rows, requests and storage that Cloudflare would bill.

import { env } from 'cloudflare:workers';
import worker, { AssessmentChain as Chain } from '../../functions/index.ts';

export * from '../../functions/index.ts';

/** There with V8's --expose-gc. */
declare function gc(): void;

const memories: WeakRef<WebAssembly.Memory>[] = [];
const counts = { rows: 0, objectRequests: 0, objectBytes: 0 };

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

function watch<Result>(prototype: object, names: string[], seen: (result: Result) => void): void {
  for (const name of names) {
    const original = Reflect.get(prototype, name);
    Reflect.set(prototype, name, function (this: object, ...inputs: unknown[]) {
      const result = original.apply(this, inputs);
      seen(result);
      return result;
    });
  }
}

function addRows(count: number): void {
  counts.rows += count;
}

let watching = false;

export class AssessmentChain extends Chain {
  constructor(context: DurableObjectState, bindings: Cloudflare.Env) {
    super(context, bindings);
    if (watching) return;
    watching = true;
    watch(Object.getPrototypeOf(context.storage.kv), ['put', 'delete'], (deleted) =>
      addRows(Number(deleted !== false)),
    );
    watch(Object.getPrototypeOf(context.storage), ['setAlarm', 'deleteAll'], () => addRows(1));
  }

  override async advance(...inputs: Parameters<Chain['advance']>): ReturnType<Chain['advance']> {
    const answer = await super.advance(...inputs);
    counts.objectBytes = this.ctx.storage.sql.databaseSize;
    return answer;
  }
}

watch(Chain.prototype, ['submit', 'advance', 'alarm'], () => counts.objectRequests++);
watch<Promise<D1Result[]>>(Object.getPrototypeOf(env.DB), ['batch'], async (results) => {
  for (const { meta } of await results) addRows(meta.rows_written);
});

export default {
  fetch(request, env, context) {
    if (!request.url.endsWith('/probe')) return worker.fetch(request, env, context);
    gc();
    return Response.json({
      ...counts,
      wasmBytes: memories.reduce((bytes, memory) => bytes + (memory.deref()?.buffer.byteLength ?? 0), 0),
    });
  },
} satisfies ExportedHandler<Cloudflare.Env>;
