// The built engine in Chromium, on a page from loopback.

import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { chromium } from 'playwright-core';
import { ROOT, SHIPPED_MODELS } from '../../clients/cli/root.ts';
import { requireScored } from './timing.ts';

const PAGE = `<script type="module">
  import { createEngine } from '/engine.js';
  const loading = createEngine({ models: '/models/' });
  globalThis.assess = async (file, text) => {
    const [engine, audio] = await Promise.all([loading, fetch('/takes/' + file).then((got) => got.arrayBuffer())]);
    const started = performance.now();
    const { status, reason } = await engine.assess({ audio, text });
    return { status, reason, ms: performance.now() - started };
  };
</script>`;

/** On the page. */
declare function assess(file: string, text: string): Promise<{ status: string; reason?: string; ms: number }>;

/** `timeMs` takes the path of a file in `folder`. */
export async function openInChromium(folder: string) {
  const server = createServer(async ({ url = '' }, response) => {
    if (url === '/') return void response.setHeader('Content-Type', 'text/html').end(PAGE);
    const from = { models: SHIPPED_MODELS, takes: folder }[url.split('/')[1]!] ?? join(ROOT, 'dist/browser');
    const body = await readFile(join(from, basename(url))).catch(() => undefined);
    response.writeHead(body ? 200 : 404, url.endsWith('.js') ? { 'Content-Type': 'text/javascript' } : {}).end(body);
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
  return {
    async timeMs(path: string, text: string): Promise<number> {
      const result = await page.evaluate((asked) => assess(asked.file, asked.text), { file: basename(path), text });
      requireScored(result);
      return result.ms;
    },
    close: () => browser.close().then(() => void server.close()),
  };
}
