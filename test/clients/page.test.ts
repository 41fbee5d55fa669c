import { readFileSync } from 'node:fs';
import { AxeBuilder } from '@axe-core/playwright';
import { describe, expect, test } from 'vitest';
import { lacksChromium, launch } from '../support/chromium.ts';
import { BOAT, RITTLE } from '../support/cli.ts';
import { sharedServer } from '../support/server.ts';
import { silence, wav } from '../support/sound.ts';

const WAIT = { timeout: 30_000 };

/** The link that `npm start` prints, in a browser whose microphone says "rittle". */
async function open(options, microphone = '--use-fake-ui-for-media-stream') {
  const server = await sharedServer();
  const args = ['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${RITTLE}%noloop`, microphone];
  const browser = await launch(args);
  const page = await (await browser.newContext(options)).newPage();
  const strays = [];
  page.on('request', (request) => request.url().startsWith(server.url) || strays.push(request.url()));
  page.on('console', (message) => /Content.Security/i.test(message.text()) && strays.push(message.text()));
  page.on('pageerror', (error) => strays.push(error.message));
  return { ...server, page, strays, link: /http\S+#token=\S+/.exec(server.printed())[0] };
}

const violations = async (page) =>
  (await new AxeBuilder({ page }).analyze()).violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
const choose = (page, bytes) =>
  page.locator('#file').setInputFiles({ name: 'take.wav', mimeType: 'audio/wav', buffer: Buffer.from(bytes) });
const trouble = (page) => expect.poll(() => page.getByRole('alert').textContent(), WAIT);

describe.skipIf(lacksChromium)('the page', () => {
  test('records, marks the word, and opens it, by keyboard alone', async () => {
    const { page, link, url, strays } = await open();
    await page.goto(link);
    expect([page.url(), await violations(page)]).toEqual([`${url}/`, []]);
    for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await expect.poll(() => page.getByRole('meter').evaluate((meter) => meter.value), WAIT).toBeGreaterThan(20);
    await page.getByText('0:05').waitFor();
    await page.keyboard.press('Enter');

    await page.getByRole('heading', { name: '1 word to work on' }).waitFor();
    const detail = page.locator('#detail');
    expect(await detail.textContent()).toMatch(/little \/ˈlɪtəl\/.*\/ɹ\/ was said for \/l\/\.Hold the tip/);
    expect(await page.getByRole('button', { name: 'little, mispronounced' }).textContent()).toBe('little✕');
    for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    expect(await detail.locator('svg text').allTextContents()).toEqual(['θ', 'ɪ', 'ŋ', 'k']);

    await page.evaluate(() => {
      AudioBufferSourceNode.prototype.start = (_, ...stretch) => Object.assign(window, { stretch });
    });
    for (const key of ['Tab', 'Enter', 'Escape']) await page.keyboard.press(key);
    expect((await page.evaluate(() => window.stretch))[1]).toBeCloseTo(0.45, 0);
    expect(await page.locator(':focus').getAttribute('aria-label')).toBe('think, correct');
    expect([await violations(page), strays]).toEqual([[], []]);
  });

  test('on a small dark screen, takes a pasted token and a dropped file, and keeps a prompt as text', async () => {
    const { page, link, url, key, strays } = await open({ viewport: { width: 320, height: 640 }, colorScheme: 'dark' });
    expect((await page.goto(url)).headers()['content-security-policy']).toMatch(/^default-src 'none'/);
    await choose(page, readFileSync(RITTLE));
    await trouble(page).toContain('access token');
    for (const pasted of [key, ` ${link}\n`]) {
      expect(await page.evaluate(() => sessionStorage.length)).toBe(0);
      await page.getByLabel('Access token').fill(pasted);
      await page.keyboard.press('Enter');
    }
    await page.locator('#prompt').fill(`<b>${BOAT}</b>`);
    await page.getByLabel('first language').selectOption('Korean');
    const dataTransfer = await page.evaluateHandle(
      (bytes) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(bytes)], 'take.wav'));
        return transfer;
      },
      [...readFileSync(RITTLE)],
    );
    await page.dispatchEvent('body', 'drop', { dataTransfer });
    await page.getByRole('button', { name: 'little, mispronounced' }).waitFor();
    expect(await page.locator('#words').textContent()).toMatch(/^<b>I think/);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    expect([await violations(page), strays]).toEqual([[], []]);
  });

  test('says what to do about a denied microphone, silence, a file that is not audio and a bad token', async () => {
    const { page, link } = await open({}, '--deny-permission-prompts');
    await page.goto(link);
    await page.getByRole('button', { name: 'Record' }).click();
    await trouble(page).toContain('microphone is blocked');
    await choose(page, wav(silence(1)));
    await trouble(page).toContain('no speech');
    await choose(page, 'Dear teacher');
    await trouble(page).toContain('not audio');
    await page.goto(`${link}x&text=Good+morning`);
    await expect.poll(() => page.locator('#prompt').inputValue()).toBe('Good morning');
    await choose(page, wav(silence(1)));
    await trouble(page).toContain('new link');
    expect([await page.getByLabel('Access token').isVisible(), await violations(page)]).toEqual([true, []]);
  });
});
