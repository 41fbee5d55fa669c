// What the benchmark's parts share: recordings, a Worker on loopback, and the engine in this process.

import { createEngine, type Engine } from '../../clients/engine/node.ts';
import { Phonemark } from '../../clients/library/index.ts';
import { Inspector } from './inspector.ts';
import { KEY, startProbedWorker } from './probed-worker.ts';
import { corpusRecordings, type Recording, SAMPLES } from './recordings.ts';
import { usualSentence } from './sizes.ts';
import { requireScored } from './timing.ts';

export interface Setting {
  sentences: Recording[];
  /** One of them, of about five seconds. */
  sentence: Recording;
  engine: Engine;
  url: string;
  client: Phonemark;
  /** Uploads a recording, which must be scored. */
  score(recording: Recording): Promise<void>;
  /** From the first call on, the Worker runs with its inspector attached. */
  inspect(): Promise<Inspector>;
  close(): Promise<void>;
}

export async function setUp(corpus?: string): Promise<Setting> {
  const sentences = corpus ? await corpusRecordings(corpus) : SAMPLES;
  const engine = await createEngine();
  const worker = await startProbedWorker();
  const url = (await worker.ready).href;
  const client = new Phonemark({ url, key: KEY, retries: 0 });
  let inspector: Inspector | undefined;
  return {
    sentences,
    sentence: await usualSentence(sentences, engine),
    engine,
    url,
    client,
    score: async ({ audio, text }) => requireScored(await client.assess({ audio, text })),
    async inspect() {
      inspector ??= await Inspector.attach(await worker.getInspectorURL(), url);
      return inspector;
    },
    close: () => worker.dispose(),
  };
}
