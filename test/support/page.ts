// The page, served by `phonemark serve`, in one browser whose microphone says "rittle".

import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, onTestFinished } from 'vitest';
import wavefile from 'wavefile';
import { Phonemark } from '../../clients/library/index.ts';
import { sharedBrowser } from './chromium.ts';
import { RITTLE, write } from './cli.ts';
import { sharedServer } from './server.ts';
import { join, silence, wav } from './sound.ts';

export function samplesOf(path) {
  return new wavefile.WaveFile(readFileSync(path)).getSamples(false, Int16Array);
}

/** It plays from the moment that it is opened, so it waits a second for the page, as a reader does. */
const MICROPHONE = write('microphone.wav', wav(join(silence(1), samplesOf(RITTLE))));
const FLAGS = [
  '--use-fake-device-for-media-stream',
  `--use-file-for-fake-audio-capture=${MICROPHONE}%noloop`,
  '--deny-permission-prompts',
];

/** A phone's screen, unless `options` has another. The test fails on an uncaught error, or a request to elsewhere. */
export async function open(options) {
  const [server, browser] = await Promise.all([sharedServer(), sharedBrowser(FLAGS)]);
  const context = await browser.newContext({
    viewport: { width: 360, height: 640 },
    permissions: ['microphone'],
    ...options,
  });
  const page = await context.newPage();
  const strays = [];
  page.on('request', (request) => request.url().includes(server.url) || strays.push(request.url()));
  page.on('console', (message) => /Content.Security/i.test(message.text()) && strays.push(message.text()));
  page.on('pageerror', (error) => strays.push(error.message));
  onTestFinished(async () => {
    await context.close();
    expect(strays).toEqual([]);
  });
  const service = new Phonemark({ url: server.url, key: server.key });
  const subject = crypto.randomUUID();
  const button = (name) => page.getByRole('button', { name, exact: true });
  const linkFor = async (grant) => `${server.url}/#token=${(await service.createToken({ subject, ...grant })).token}`;
  return {
    ...server,
    page,
    service,
    subject,
    button,
    linkFor,
    async enter(grant, more = '') {
      await page.goto((await linkFor(grant)) + more);
      await button('Record').waitFor();
    },
    heading: (name) =>
      expect
        .poll(() => page.locator('main :is(h2, h3, [role=alert]):visible').allTextContents())
        .toContainEqual(expect.stringContaining(name)),
    trouble: () => expect.poll(() => page.locator('#trouble').textContent()),
    /** `file` is a path, or bytes. */
    choose(file) {
      const buffer = typeof file === 'string' ? readFileSync(file) : Buffer.from(file);
      return page.locator('#file').setInputFiles({ name: 'take.wav', mimeType: 'audio/wav', buffer });
    },
    async expectAccessible() {
      const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(page.viewportSize().width);
    },
  };
}

/** Wholly within the screen, and under nothing else. */
export function isInSight(locator) {
  return locator.evaluate((element) => {
    const { top, bottom, left, width, height } = element.getBoundingClientRect();
    const uppermost = document.elementFromPoint(left + width / 2, top + height / 2);
    return top >= 0 && bottom <= innerHeight && element.contains(uppermost);
  });
}
