// `phonemark/engine` as it is built, in Node and in a Web Worker.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Phonemark } from '../../clients/library/index.ts';
import { lacksChromium, launch } from '../support/chromium.ts';
import { BOAT, RITTLE, scratch } from '../support/cli.ts';
import { faults, GOAT } from '../support/prompts.ts';
import { start } from '../support/server.ts';
import { silence, wav } from '../support/sound.ts';

const { createEngine, ModelError, Problem } = await import('phonemark/engine');
const engine = await createEngine();
const rittle = readFileSync(RITTLE);
const TYPES = { '': 'text/plain', '.html': 'text/html', '.js': 'text/javascript' };

/** Between them they use the decoder, the speller, each field that shapes a judgement, and a refusal to score. */
const REQUESTS = [
  { audio: rittle, text: BOAT, practice: { firstLanguage: 'ko' } },
  { audio: readFileSync('test/fixtures/recordings/safari.mp4'), text: BOAT, accent: 'en-GB', strictness: 'strict' },
  { audio: readFileSync('test/fixtures/numbers.flac'), text: 'Dr. Zalmora paid $4.50 in 2015.' },
  {
    audio: readFileSync('test/fixtures/goat.flac'),
    text: GOAT.replace('white', 'small white'),
    pronunciations: [{ word: 'goat', accept: ['G OW1 T S'] }],
  },
  { audio: wav(silence(1)), text: BOAT },
];

async function inTurn(assess) {
  const assessments = [];
  for (const request of REQUESTS) assessments.push(await assess(request));
  return assessments;
}

const inNode = await inTurn(engine.assess);

/** A page of the checkout, from a plain file server. `cut` stops the server and takes the browser offline. */
async function open(path) {
  const server = createServer(async ({ url }, response) => {
    const body = await readFile(`.${new URL(url, 'http://files').pathname}`).catch(() => undefined);
    response
      .writeHead(body ? 200 : 404, { 'Content-Type': TYPES[extname(url)] ?? 'application/octet-stream' })
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const context = await (await launch()).newContext();
  const requests = [];
  context.on('request', (request) => requests.push(request.url()));
  const page = await context.newPage();
  const origin = `http://127.0.0.1:${server.address().port}`;
  await page.goto(origin + path);
  return { page, origin, requests, cut: () => context.setOffline(true).then(stop) };
}

/** Runs `script` as a Worker's module, and gives the first message that it posts. */
function inWorker(page, script) {
  return page.evaluate(
    (source) =>
      new Promise((resolve, reject) => {
        const worker = new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })), {
          type: 'module',
        });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      }),
    script,
  );
}

test('the service gives what the engine in Node gives, and only adds its id, dates and usage', async () => {
  const { url, key } = await start();
  const client = new Phonemark({ url, key });
  const served = await inTurn((request) => client.assess(request));
  expect(served.map(({ id, createdAt, expiresAt, usage, ...rest }) => rest)).toEqual(inNode);
  expect(inNode.map(({ status }) => status)).toEqual(['scored', 'scored', 'scored', 'scored', 'unscorable']);
  expect(faults(inNode[0])).toEqual(['little:mispronounced']);
});

test('the example for Node in the docs runs', () => {
  const [, script] = /```js\n([\s\S]*?)```/.exec(readFileSync('docs/on-device.md', 'utf8'));
  const env = { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined };
  const printed = execFileSync(process.execPath, ['--input-type=module', '--eval', script], { env, encoding: 'utf8' });
  expect(printed).toBe("scored [ 'little' ]\n");
});

test('audio may be any view of bytes or a Blob, and requests may overlap', async () => {
  const { audio, ...fields } = REQUESTS[0];
  const padded = new Uint8Array([0, ...audio, 0]);
  const forms = [padded.subarray(1, -1), padded.buffer.slice(1, -1), new Blob([audio])];
  const assessments = await Promise.all(forms.map((form) => engine.assess({ ...fields, audio: form })));
  expect(assessments).toEqual(forms.map(() => inNode[0]));
  await expect(engine.assess({ ...fields, audio: 'take.wav' })).rejects.toThrow("a file's bytes");
});

test.each([
  ['audio_unreadable', { audio: new TextEncoder().encode('Dear teacher') }],
  ['audio_empty', { audio: new Uint8Array() }],
  ['audio_too_large', { audio: new Uint8Array(60e6) }],
  ['prompt_empty', { text: '!' }],
  ['invalid_request', { strictness: 'harsh' }],
])("bad input rejects with the service's %s", async (code, fields) => {
  const error = await engine.assess({ audio: rittle, text: BOAT, ...fields }).catch((thrown) => thrown);
  expect([error instanceof Problem, error.code]).toEqual([true, code]);
});

test('a folder without models is refused at the start, by name', async () => {
  const error = await createEngine({ models: pathToFileURL(scratch) }).catch((thrown) => thrown);
  expect([error instanceof ModelError, error.message]).toEqual([true, expect.stringContaining(`from ${scratch}:`)]);
});

describe.skipIf(lacksChromium)('in Chromium', () => {
  test('the example scores with the network cut, and gives what Node gives', async () => {
    const { page, origin, requests, cut } = await open('/docs/example/index.html');
    await page.getByText('Ready.').waitFor({ timeout: 90_000 });
    await cut();
    const loaded = [...requests];
    expect(loaded).toContain(`${origin}/models/assets/manifest.json`);
    expect(loaded.filter((url) => !url.startsWith(origin))).toEqual([]);

    await page.getByLabel('Recording').setInputFiles(RITTLE);
    const shown = () => expect.poll(() => page.getByRole('status').textContent(), { timeout: 60_000 });
    await shown().toContain('little: mispronounced');
    await page.getByLabel('Recording').setInputFiles('package.json');
    await shown().toContain('not audio');

    const [worker] = page.workers();
    const assessments = await inTurn(({ audio, ...fields }) =>
      worker.evaluate(
        ([bytes, fields]) =>
          new Promise((resolve) => {
            self.postMessage = ({ assessment, error }) => resolve(assessment ?? error);
            dispatchEvent(new MessageEvent('message', { data: { ...fields, audio: bytes } }));
          }),
        [new Uint8Array(audio), fields],
      ),
    );
    expect(assessments).toEqual(inNode);
    expect(requests).toEqual(loaded);
  });

  test('without relaxed SIMD, and with models from a function, the result is the same', async () => {
    const { page, origin } = await open('/LICENSE');
    const { audio: _, ...fields } = REQUESTS[0];
    const script = `
      import { createEngine } from '${origin}/dist/browser/engine.js';
      let refusals = 0;
      const { validate } = WebAssembly;
      // onnxruntime's own checks are a few bytes long. The only real module to be checked is the relaxed encoder.
      WebAssembly.validate = (bytes) => (bytes.length > 1000 ? !++refusals : validate(bytes));
      const read = async (path) => (await fetch('${origin}/' + path)).arrayBuffer();
      const lost = await createEngine({ models: '/lost' }).catch((error) => error.message);
      const engine = await createEngine({ models: (name) => read('models/assets/' + name) });
      const assessment = await engine.assess({ ...${JSON.stringify(fields)}, audio: await read('docs/samples/rittle.wav') });
      postMessage({ assessment, lost, refusals });`;
    expect(await inWorker(page, script)).toEqual({
      assessment: inNode[0],
      lost: 'Cannot load manifest.json from /lost: The server answered 404.',
      refusals: 1,
    });
  });
});
