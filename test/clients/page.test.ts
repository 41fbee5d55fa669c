import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { lacksChromium } from '../support/chromium.ts';
import { BOAT, RIGHT, RITTLE } from '../support/cli.ts';
import { isInSight, open, samplesOf } from '../support/page.ts';
import { GOAT } from '../support/prompts.ts';
import { cut, join, silence, wav } from '../support/sound.ts';

const SINK = 'docs/samples/sink.wav';
const UPLOAD = '**/v1/assessments';
const REST = ` "It's far to the U.S.," I said, and paid $4.50 (in coins).\n${`${GOAT} `.repeat(5)}The end.`;

const withText = (...texts) => texts.map((text) => `&text=${encodeURIComponent(text)}`).join('');
const focused = (page) => page.locator(':focus').getAttribute('aria-label');

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

describe.skipIf(lacksChromium)('a link', () => {
  test('that is missing, malformed, wrong or expired says so before anything is recorded', async () => {
    const { page, url, key, linkFor, button, heading, expectAccessible } = await open();
    const expiring = await linkFor({ ttlSeconds: 1 });
    const link = await linkFor();
    expect((await page.goto(url)).headers()['content-security-policy']).toMatch(/^default-src 'none'/);
    await heading('Open your link');
    for (const [address, reason] of [
      [link.slice(0, url.length + 40), 'not complete'],
      [`${link}x`, 'does not work'],
    ]) {
      await page.goto(address);
      await heading(reason);
      expect([await isInSight(page.locator('#access-reason')), await button('Record').isVisible()]).toEqual([
        true,
        false,
      ]);
    }
    await expectAccessible();

    const paste = (text) =>
      page
        .getByLabel('Paste a link')
        .fill(text)
        .then(() => press(page, 'Enter'));
    await paste(key);
    await heading('secret key');
    expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toContain(key);
    const headers = { Authorization: `Bearer ${expiring.split('=')[1]}` };
    await expect.poll(async () => (await fetch(`${url}/v1/tokens/current`, { headers })).status).toBe(401);
    await paste(expiring.split('=')[1]);
    await heading('has expired');
    await paste(` ${link}${withText('Good morning')}\n`);
    await heading('Read this aloud');
    expect([await page.locator('#prompt').inputValue(), await page.getByText('expired').isVisible()]).toEqual([
      'Good morning',
      false,
    ]);
  });

  test('from npm start leaves the address bar, and a reload keeps the text and the settings', async () => {
    const { page, url, printed, button, heading, choose } = await open();
    await page.route('**/v1/tokens/current', (route) => route.fulfill({ status: 404, body: 'A proxy' }), { times: 1 });
    await page.goto(/http\S+#token=\S+/.exec(printed())[0] + withText('Good morning'));
    await heading('could not check your link');
    await button('Try again').click();
    await page.locator('#prompt').fill(`${BOAT}\n`);
    await page.getByText('Settings').click();
    await page.getByLabel('Accent').selectOption('British only');
    await page.getByLabel('Marking').selectOption('Strict');
    await page.getByLabel('first language').selectOption('Korean');
    await page.reload();
    await page.getByText('British only, strict marking').waitFor();
    const [answer] = await Promise.all([page.waitForResponse(UPLOAD), choose(RIGHT)]);
    expect(await answer.json()).toMatchObject({
      text: `${BOAT}\n`,
      accent: 'en-GB',
      strictness: 'strict',
      practice: { firstLanguage: 'ko' },
    });
    expect(page.url()).toBe(`${url}/`);
  });

  test("for a sitting leads through its texts, on the publisher's terms, and goes on after a reload", async () => {
    const { page, service, subject, enter, button, heading, trouble, choose, expectAccessible } = await open();
    await enter({ texts: [BOAT, GOAT, 'Good night.'], showTexts: true, maxAssessments: 2, strictness: 'lenient' });
    await heading('Text 1 of 3');
    expect(await page.locator('main').innerText()).toMatch(/before dark\.\s+.*2 tries left.*gentle marking/s);
    const barred = [
      page.locator('#prompt').isVisible(),
      button('Word pairs').isVisible(),
      page.locator('#accent').isEnabled(),
    ];
    expect(await Promise.all(barred)).toEqual([false, false, false]);
    await expectAccessible();
    await choose(RIGHT);
    await button('Try again (1 left)').waitFor();
    await expect.poll(async () => (await service.list({ subject })).assessments.length).toBe(1);
    await page.reload();

    await page.getByText('read this one again, or go on. 1 try left').waitFor();
    await button('Next text').click();
    await heading('Text 2 of 3');
    await choose('test/fixtures/goat.flac');
    await button('Next text').click();
    for (const left of ['1 try left', 'no tries left']) {
      await choose(RIGHT);
      await page.getByText(left).waitFor();
    }
    await trouble().toBe('That did not sound like this text.');
    expect(await button('Record').isVisible()).toBe(false);
    await button('Finish').click();
    await heading('You have finished');
  });

  test('that hides its texts takes them from the address, and one with choices takes any of them', async () => {
    const { page, enter, button, heading, choose } = await open();
    await enter({ texts: [GOAT, BOAT] });
    expect([await page.locator('#prompt').inputValue(), await page.locator('#examples').isVisible()]).toEqual([
      '',
      false,
    ]);
    await enter({ texts: [GOAT, BOAT] }, withText(GOAT, BOAT));
    await heading('Text 1 of 2');
    await enter({ choices: [GOAT, BOAT], showTexts: true });
    await heading('Say one of these');
    await choose(RITTLE);
    await button('little, mispronounced').waitFor();
  });

  test('with one timed text marks what was not reached, and then has no tries left', async () => {
    const { page, enter, heading, choose } = await open();
    await enter({ text: BOAT, timedSeconds: 2, maxAssessments: 1, showTexts: true });
    await page.getByText('You have 2 seconds. 1 try left.').waitFor();
    await choose(RIGHT);
    await page.getByRole('button', { name: 'dark, not reached' }).waitFor();
    expect(await page.locator('#pace').textContent()).toMatch(/\d+ words correctly a minute/);
    await page.reload();
    await heading('no tries left');
  });
});

describe.skipIf(lacksChromium)('recording', () => {
  test('lights each word as it is read, and stops by itself, by keyboard alone', async () => {
    const { page, enter, button, heading, choose, expectAccessible } = await open({
      viewport: { width: 1366, height: 768 },
    });
    const uploads = [];
    const told = new Set();
    page.on('websocket', (socket) =>
      socket.on('framereceived', ({ payload }) => {
        const spans = JSON.parse(payload).words?.map(({ span }) => span) ?? [];
        told.add(
          spans
            .sort(([a], [b]) => a - b)
            .map((span) => BOAT.slice(...span))
            .join(' '),
        );
      }),
    );
    page.on('request', (request) => request.method() === 'POST' && uploads.push(request.url()));
    await enter();
    await expectAccessible();
    await page.locator('#passage').evaluate((passage) => {
      window.lit = new Set();
      const note = () =>
        window.lit.add([...passage.querySelectorAll('mark')].map((mark) => mark.textContent).join(' '));
      new MutationObserver(note).observe(passage, { childList: true });
    });
    await press(page, 'Tab', 'Tab', 'Tab', 'Enter');
    await heading('Your scores');
    const lit = await page.evaluate(() => [...window.lit]);
    expect([lit, lit.at(-1), uploads]).toEqual([[...told], expect.stringMatching(/^I .* dark$/), []]);

    await press(page, 'Tab', 'Tab', 'Tab', 'Enter');
    await choose(RITTLE);
    await heading('1 word to work on');
    const detail = page.locator('#detail');
    expect(await detail.textContent()).toMatch(
      /little \/ˈlɪtəl\/.*Your \/l\/ sounded like \/ɹ\/ as in "red"\.Hold the tip/,
    );
    await press(page, 'Tab', 'ArrowLeft', 'ArrowLeft', 'Enter');
    expect(await detail.locator('svg text').allTextContents()).toEqual(['θ', 'ɪ', 'ŋ', 'k']);
    await page.evaluate(() => {
      AudioBufferSourceNode.prototype.start = (_, ...stretch) => Object.assign(window, { stretch });
      AudioBufferSourceNode.prototype.stop = () => {};
    });
    await press(page, 'Tab', 'Enter', 'Escape');
    expect((await page.evaluate(() => window.stretch))[1]).toBeCloseTo(0.45, 0);
    expect(await focused(page)).toBe('think, correct');
    await button('Next mistake').click();
    await heading('little');
    await expectAccessible();
  });

  test('is uploaded where the socket fails, and is kept until a send gets through', async () => {
    const { page, service, subject, enter, button, heading, trouble, expectAccessible } = await open();
    await page.routeWebSocket('**/v1/stream', (socket) => socket.close());
    const statuses = new Set();
    // The service scores it each time, but a proxy loses the answer.
    await page.route(UPLOAD, async (route) => {
      statuses.add((await route.fetch()).status());
      await route.fulfill({ status: 502, body: 'Bad gateway' });
    });
    await enter({ maxAssessments: 1 });
    await button('Record').click();
    await page.getByText('Press Stop when you finish').waitFor();
    await expect.poll(() => page.getByRole('meter').evaluate((meter) => meter.value)).toBeGreaterThan(20);
    await page
      .getByRole('timer')
      .getByText(/0:(0[6-9]|[1-5])/)
      .waitFor();
    await button('Stop').click();
    await trouble().toBe('Something went wrong on our side. Please try again in a moment. Your recording is kept.');
    const [saved] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'Save' }).click(),
    ]);
    expect(saved.suggestedFilename()).toBe('recording.wav');
    await expectAccessible();
    await page.unroute(UPLOAD);
    await button('Send again').click();
    await heading('Your scores');
    const sha256 = hash('sha256', readFileSync(await saved.path()));
    await expect.poll(async () => (await service.list({ subject })).assessments).toMatchObject([{ audio: { sha256 } }]);
    expect([...statuses]).toEqual([200]);
  });

  test('that hangs can be cancelled, or replaced by a file, and outlasts its link', async () => {
    const { page, service, subject, enter, linkFor, button, heading, choose } = await open();
    await enter();
    const hang = async () => {
      await page.route(UPLOAD, () => {}, { times: 1 });
      await Promise.all([page.waitForRequest(UPLOAD), choose(RITTLE)]);
    };
    await hang();
    await choose(RIGHT);
    await heading('Well read');
    await button('Try again').click();
    await hang();
    await button('Cancel').click();
    await page.getByText('Cancelled. Your recording is kept.').waitFor();

    await service.eraseSubject(subject);
    await button('Send again').click();
    await heading('does not work');
    await page.goto(await linkFor());
    await button('Send again').click();
    await heading('1 word to work on');
  });

  test('that cannot be made or scored gets a plain reason, in sight beside a long text, until the next try', async () => {
    const { page, enter, button, trouble, choose } = await open({ permissions: [] });
    await enter({}, withText(BOAT + REST));
    await button('Record').click();
    await trouble().toContain('microphone is blocked');
    expect(await isInSight(page.getByRole('alert'))).toBe(true);
    await choose(wav(silence(1)));
    await trouble().toContain('no speech');
    await choose(Buffer.from('Dear teacher'));
    await trouble().toContain('not a recording that we can open');
    expect(await button('Send again').isVisible()).toBe(false);
    for (const [text, reason] of [
      [' ', 'Type a text'],
      ['I think 小船', '"小船"'],
    ]) {
      await page.locator('#prompt').fill(text);
      await trouble().toBe('');
      await choose(RITTLE);
      await trouble().toContain(reason);
    }
    await page.locator('#prompt').fill(BOAT);
    await button('Send again').click();
    await button('Try again').click();
    await trouble().toBe('');
  });
});

describe.skipIf(lacksChromium)('the result', () => {
  test('of a partly read paragraph keeps the text as typed, counts unread words apart, and is in sight', async () => {
    const { page, enter, button, heading, expectAccessible } = await open({
      viewport: { width: 320, height: 640 },
      colorScheme: 'dark',
    });
    const text = `Listen! <b>${BOAT}</b>${REST}`;
    await enter({}, withText(text));
    await page.evaluate(() => scrollTo(0, 1e4));
    const dataTransfer = await page.evaluateHandle(
      (base64) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], 'take.wav'));
        return transfer;
      },
      readFileSync(RITTLE, 'base64'),
    );
    await page.dispatchEvent('body', 'drop', { dataTransfer });

    await heading('1 word to work on');
    const little = button('little, mispronounced');
    const unread = button('U.S., not read');
    expect(await page.locator('#counts li').allTextContents()).toEqual([
      '1 mispronounced',
      '60 not read',
      '11 correct',
    ]);
    expect([await isInSight(little), await little.getAttribute('aria-current')]).toEqual([true, 'true']);
    expect([await page.locator('#words').textContent(), await unread.textContent()]).toEqual([text, 'U.S.,"']);
    const look = (word) =>
      word.evaluate((one) => [getComputedStyle(one).color, getComputedStyle(one.lastElementChild).textDecorationStyle]);
    expect(new Set([...(await look(little)), ...(await look(unread))]).size).toBe(4);
    expect(await page.locator('#scores').innerText()).toMatch(/Completeness\s+\d+\s+How much of the text you read/);
    await expectAccessible();

    await button('I, not read').click();
    await heading('I /aɪ/');
    await button('sail, correct').click();
    expect([await page.locator('#detail-title').textContent(), await isInSight(button('Back to the text'))]).toEqual([
      'sail /seɪl/',
      true,
    ]);
    await button('Back to the text').click();
    expect([await focused(page), await isInSight(button('sail, correct'))]).toEqual(['sail, correct', true]);

    await page.evaluate(() => {
      AudioBufferSourceNode.prototype.start = () => {};
      AudioBufferSourceNode.prototype.stop = () => Object.assign(window, { stopped: true });
    });
    await page.locator('#play-all').click();
    await button('Stop').click();
    expect([await page.evaluate(() => window.stopped), await page.locator('#play-all').textContent()]).toEqual([
      true,
      'Listen',
    ]);
  });

  test('adds up to the weakest sounds, which lead to a drill that says which word it heard', async () => {
    const { page, enter, button, heading, trouble, choose, expectAccessible } = await open();
    await enter({}, withText('I think we should leave very early.'));
    await button('My sounds').click();
    await page.getByText('Nothing here yet').waitFor();
    await button('Read').click();
    await choose(SINK);
    await heading('to work on');
    await button('My sounds').click();
    await page.getByText('Right 0 of 1 time. It sounded like /s/ as in "see" once.').waitFor();
    await expectAccessible();

    await button('Practise think or sink').click();
    const sink = wav(join(silence(0.3), cut(samplesOf(SINK), 0.48, 0.88), silence(0.3)));
    expect(await page.getByRole('radio', { name: 'think' }).isChecked()).toBe(true);
    await choose(sink);
    await heading('We heard "sink"');
    expect(await page.locator('#drill-outcome').textContent()).toMatch(/^✕.*0 of 1 right.*between your teeth/);
    await expectAccessible();
    await page.locator('#pair').getByText('sink').click();
    await choose(sink);
    await page.getByText('1 of 2 right').waitFor();
    await button('Next pair').click();
    expect(await page.getByRole('radio', { name: 'sick' }).isChecked()).toBe(true);
    await choose('test/fixtures/goat.flac');
    await trouble().toContain('neither word');
  });
});
