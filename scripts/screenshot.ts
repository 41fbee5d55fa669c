// Renews the pictures of the page and of a class's report, from real assessments of the samples. It needs ffmpeg.
// Usage: npm run build && npx node scripts/screenshot.ts PATH_TO_CHROMIUM

import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium, type Page } from 'playwright-core';
import { startWorker } from '../clients/cli/local-worker.ts';
import { temporaryFolder } from '../clients/cli/static-assets.ts';
import { Phonemark } from '../clients/library/index.ts';

async function save(page: Page, name: string): Promise<void> {
  // A palette makes the file a third of the size.
  const filter = 'split[a][b];[a]palettegen=max_colors=128[p];[b][p]paletteuse=dither=none';
  execFileSync('ffmpeg', ['-v', 'error', '-y', '-i', '-', '-vf', filter, `docs/images/${name}.png`], {
    input: await page.screenshot({ fullPage: true }),
  });
}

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
  await save(page, 'page');

  const report = join(temporaryFolder(), 'report.html');
  const options = ['--manifest', 'docs/samples/class.csv', '--timed-seconds', '60', '--out', report];
  execFileSync(process.execPath, ['clients/cli/main.ts', 'score', ...options]);
  await page.setViewportSize({ width: 860, height: 600 });
  await page.goto(pathToFileURL(report).href);
  await save(page, 'class-report');
} finally {
  await browser.close();
  await worker.dispose();
}
