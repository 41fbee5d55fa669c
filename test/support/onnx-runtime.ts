// Stands for the import of onnxruntime's 15 MB of wasm in tests under workerd (vitest.config.ts). The vitest plugin would
// send it as a JSON array, which costs each test file seconds. The tests of `serve` load it as a deployed Worker does.

import { env } from 'cloudflare:workers';

const response = await env.FILES.fetch('http://files/node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm');
export default env.__VITEST_POOL_WORKERS_UNSAFE_EVAL.newWasmModule(await response.bytes());
