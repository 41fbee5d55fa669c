// check-package runs this in an app that has installed the package, with no more than Node's own test runner.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { createEngine } from 'phonemark/engine';

const PACKAGE = 'node_modules/phonemark';
const SAMPLES = join(PACKAGE, 'docs/samples');
const RITTLE = join(SAMPLES, 'rittle.wav');
const BOAT = 'I think the little boat will sail across the water before dark.';

const run = (command, ...args) => spawnSync(command, args, { encoding: 'utf8' });
const phonemark = (...args) => run('node_modules/.bin/phonemark', ...args);

function printed({ status, stdout, stderr }) {
  assert.equal(status, 0, stderr);
  return stdout;
}

test('it brings no Node, workerd or wrangler', () => {
  const installed = Object.keys(JSON.parse(readFileSync('package-lock.json', 'utf8')).packages);
  assert.deepEqual(
    installed.filter((path) => /\/(node|workerd|wrangler|miniflare|esbuild)$/.test(path)),
    [],
  );
});

test('score marks the word, with no colour in a pipe', () => {
  assert.match(printed(phonemark('score', RITTLE, '--text', BOAT)), /^I think the \[little\] boat/);
});

test('score takes a folder, on threads', () => {
  const lines = printed(phonemark('score', SAMPLES, '--text', BOAT, '--json'))
    .trim()
    .split('\n');
  assert.deepEqual(
    lines.map((line) => JSON.parse(line)).map(({ words, reason }) => reason ?? words[3].verdict),
    ['correct', 'mispronounced', 'off_prompt'],
  );
});

test('check reads a number and guesses a name', () => {
  assert.match(printed(phonemark('check', 'Zalmora paid $4.50')), /guessed[\s\S]*four fifty/);
});

test('evaluate measures a corpus, on threads', () => {
  mkdirSync('corpora/librispeech/test/1/2', { recursive: true });
  writeFileSync('corpora/librispeech/test/1/2/1-2.trans.txt', `1-2-0 ${BOAT.toUpperCase().slice(0, -1)}\n`);
  cpSync(join(SAMPLES, 'right.wav'), 'corpora/librispeech/test/1/2/1-2-0.wav');
  const { figures } = JSON.parse(printed(phonemark('evaluate', 'corpora', '--trials', '2', '--json')));
  assert.equal(figures.nativeWordsFlagged.count, 12);
});

// Node 20 has no relaxed SIMD, and the checkout's Node has.
test("the engine gives what the checkout's command gives", async () => {
  const [node, command] = ['node_modules/.bin/node', 'clients/cli/phonemark.js'].map((path) =>
    join(process.env.CHECKOUT, path),
  );
  const { id, createdAt, expiresAt, usage, ...expected } = JSON.parse(
    printed(run(node, command, 'score', RITTLE, '--text', BOAT, '--json')),
  );
  const engine = await createEngine();
  assert.deepEqual(
    JSON.parse(JSON.stringify(await engine.assess({ audio: readFileSync(RITTLE), text: BOAT }))),
    expected,
  );
});

test('serve says what to add', () => {
  const { status, stderr } = phonemark('serve', '--port', '0');
  assert.equal(status, 2);
  assert.match(stderr, /npm install --save-dev wrangler@/);
});

test('the links of the README and the docs lead to files that are installed', () => {
  const pages = readdirSync(PACKAGE, { recursive: true }).filter((name) => name.endsWith('.md'));
  const targets = pages.flatMap((page) =>
    [...readFileSync(join(PACKAGE, page), 'utf8').matchAll(/(?:\]\(|src=")(?![a-z]+:)([^)"#]+)/g)].map(([, link]) =>
      join(dirname(page), link),
    ),
  );
  assert.ok(targets.includes('docs/images/page.png'));
  assert.deepEqual(
    targets.filter((path) => !existsSync(join(PACKAGE, path))),
    [],
  );
});
