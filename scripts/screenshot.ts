// Renews the README's picture of the page, from a real assessment of the sample. It needs ffmpeg.
// Usage: npm run build && npx node scripts/screenshot.ts PATH_TO_CHROMIUM

import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { startWorker } from '../clients/cli/local-worker.ts';
import { Phonemark } from '../clients/library/index.ts';

const key = crypto.randomUUID();
const worker = await startWorker({ secrets: { PHONEMARK_API_KEY: key, PHONEMARK_TOKEN_SECRET: crypto.randomUUID() } });
const browser = await chromium.launch({ executablePath: process.argv[2] });
try {
  const { origin } = await worker.ready;
  const { token } = await new Phonemark({ url: origin, key }).createToken({ subject: 'screenshot' });
  const page = await browser.newPage({ viewport: { width: 1080, height: 600 } });
  await page.goto(`${origin}/#token=${token}`);
  await page.locator('#record').waitFor();
  await page.locator('#file').setInputFiles('docs/samples/rittle.wav');
  await page.getByRole('button', { name: 'little, mispronounced' }).waitFor();
  // A palette makes the file a third of the size.
  const filter = 'split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none';
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', '-', '-vf', filter, 'docs/images/page.png'], {
    input: await page.screenshot({ fullPage: true }),
  });
} finally {
  await browser.close();
  await worker.dispose();
}
