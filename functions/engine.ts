import { env } from 'cloudflare:workers';
import { workerdHost } from '../engine/hosts/workerd.ts';
import { createEngine } from '../engine/index.ts';

/** The isolate's one engine. Its requests share the loaded models. */
export const engine = createEngine(workerdHost(env.ASSETS));
