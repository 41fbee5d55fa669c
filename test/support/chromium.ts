import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { onTestFinished } from 'vitest';

const executablePath = [
  process.env.CHROMIUM,
  '/usr/bin/chromium',
  '/usr/bin/chromium-browser',
  chromium.executablePath(),
].find((path) => path && existsSync(path));

/** CI installs Chromium. Elsewhere `npm test` needs nothing but Node. */
export const lacksChromium = !executablePath && !process.env.CI;

/** A browser, until the test ends. */
export async function launch(args) {
  const browser = await chromium.launch({ executablePath, args });
  onTestFinished(() => browser.close());
  return browser;
}
