// Two aligners that judge nothing, each on one thread. Each gives the milliseconds that it took, or NaN if it failed.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import soundSwallower from 'soundswallower';
import { ROOT } from '../../clients/cli/root.ts';
import { SAMPLE_RATE } from '../../shared/limits.ts';
import type { Recording } from './recordings.ts';

export type Timer = (recording: Recording) => Promise<number>;

export async function startSoundSwallower(): Promise<Timer> {
  const { Decoder } = await soundSwallower();
  const decoder = new Decoder({
    hmm: `${ROOT}/node_modules/soundswallower/model/en-us`,
    samprate: SAMPLE_RATE,
    loglevel: 'FATAL',
  });
  await decoder.initialize();
  return async ({ samples, text }) => {
    const floats = Float32Array.from(samples, (sample) => sample / 32_768);
    const started = performance.now();
    try {
      decoder.set_align_text(text);
      decoder.start();
      decoder.process_audio(floats, false, true);
      decoder.stop();
      decoder.get_alignment({ align_level: 1 });
      return performance.now() - started;
    } catch {
      return Number.NaN;
    }
  };
}

/** Through uv, or the Python in PHONEMARK_PYTHON. It ends when this process does. */
export async function startPocketSphinx(): Promise<Timer> {
  const own = process.env.PHONEMARK_PYTHON;
  const script = `${import.meta.dirname}/time_pocketsphinx.py`;
  const inputs = own ? [script] : ['run', '--quiet', '--no-project', '--with', 'pocketsphinx==5.1.1', script];
  const child = spawn(own ?? 'uv', inputs, { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(child, 'spawn').catch(() => {
    throw new Error('PocketSphinx needs uv, or in PHONEMARK_PYTHON a Python that has it.');
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async ({ samples, text }) => {
    child.stdin.write(`${JSON.stringify({ text, samples: Buffer.from(samples.buffer).toString('base64') })}\n`);
    return Number((await lines.next()).value);
  };
}
