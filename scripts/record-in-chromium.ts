// Writes test/fixtures/recordings/chrome.webm: the sample, played to Chromium as its microphone and recorded by
// MediaRecorder. Usage: node scripts/record-in-chromium.ts PATH_TO_CHROMIUM

import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { chromium } from 'playwright-core';

const ROOT = resolve(import.meta.dirname, '..');

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: [
    '--use-fake-ui-for-media-stream',
    '--use-fake-device-for-media-stream',
    `--use-file-for-fake-audio-capture=${ROOT}/docs/samples/rittle.wav%noloop`,
  ],
});
const page = await browser.newPage();
await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
await page.goto('http://localhost/');
const bytes = await page.evaluate(async () => {
  const recorder = new MediaRecorder(await navigator.mediaDevices.getUserMedia({ audio: true }), {
    audioBitsPerSecond: 48_000,
  });
  const pieces: Blob[] = [];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  recorder.start(500);
  setTimeout(() => recorder.stop(), 6000);
  await new Promise((stopped) => recorder.addEventListener('stop', stopped));
  return [...new Uint8Array(await new Blob(pieces).arrayBuffer())];
});
writeFileSync(`${ROOT}/test/fixtures/recordings/chrome.webm`, Uint8Array.from(bytes));
await browser.close();
