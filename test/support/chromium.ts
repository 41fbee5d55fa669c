import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';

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

let shared: ReturnType<typeof chromium.launch> | undefined;
afterAll(async () => (await shared)?.close());

/** One browser for all of a file's tests. */
export function sharedBrowser(args) {
  shared ??= chromium.launch({ executablePath, args });
  return shared;
}
