import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { expertPairs, ourPairs } from '../../models/evaluation/agreement.ts';
import { wordIdentityBaseline } from '../../models/evaluation/baseline.ts';
import { readCorpus } from '../../models/evaluation/corpus.ts';
import { measureModels } from '../../models/evaluation/evaluation.ts';
import { fairness } from '../../models/evaluation/fairness.ts';
import { readMaterial } from '../../models/evaluation/material.ts';
import {
  areaUnderCurve,
  average,
  calibrationError,
  correlation,
  estimate,
  f1,
  measure,
} from '../../models/evaluation/metrics.ts';
import { BOAT, phonemark, RIGHT, RITTLE, scratch, write } from '../support/cli.ts';
import { start } from '../support/server.ts';

const PHONES =
  'AY0|TH IH0 NG K|DH AH0|L IH1 T AH0 L|B OW0 T|W IH0 L|S EY0 L|AH0 K R AA1 S|DH AH0|W AO1 T ER0|B IH0 F AO1 R|D AA0 R K'.split(
    '|',
  );
const TEXT = BOAT.toUpperCase().slice(0, -1);

/** Made-up scores for the two synthetic samples. */
function scores(withError) {
  const total = withError ? 7 : 10;
  const words = TEXT.split(' ').map((text, at) => {
    const phones = PHONES[at].split(' ');
    const ratings = phones.map((_, at) => (withError && text === 'LITTLE' && at === 0 ? 0 : 2));
    return { text, phones, 'phones-accuracy': ratings, accuracy: ratings[0] ? 10 : 4, stress: 10 };
  });
  return { total, accuracy: total, fluency: total, prosodic: total, words };
}

function writeCorpus(name, save = (text) => text) {
  const ids = ['001', '002', '003', '004'];
  for (const split of ['train', 'test']) {
    write(`${name}/${split}/wav.scp`, save(ids.map((id, i) => `${id}\t${i % 2 ? RITTLE : RIGHT}\n`).join('')));
    write(`${name}/${split}/utt2spk`, save(ids.map((id, i) => `${id} s${i >> 1}\n`).join('')));
  }
  write(
    `${name}/resource/scores.json`,
    save(JSON.stringify(Object.fromEntries(ids.map((id, i) => [id, scores(i % 2)])))),
  );
  return `${scratch}/${name}`;
}

const pairs = (ours, truth) => ours.map((value, i) => ({ speaker: `s${i}`, ours: value, truth: truth[i] }));

test('evaluate takes a corpus through the engine, and writes a report that needs nothing else', async () => {
  write('natives/1/2/1-2.trans.txt', `1-2-0 ${TEXT}\n`);
  write('natives/1/2/1-2-0.wav', readFileSync(RIGHT));
  const { code, stdout, stderr } = await phonemark([
    'evaluate',
    writeCorpus('a&b'),
    '--natives',
    'natives',
    '--trials',
    '2',
    '--json',
  ]);
  expect([code, stderr]).toEqual([0, expect.stringMatching(/Recordings: (\d+) of \1\n/)]);
  expect(JSON.parse(stdout)).toMatchObject({
    recordings: 4,
    notScored: 0,
    figures: {
      phoneF1: { value: 1, interval: [1, 1], count: 164 },
      lexiconWordF1: { value: 1 },
      baselineWordF1: { value: expect.any(Number) },
      nativeWordsFlagged: { value: 0, count: 12 },
      sentenceCaught: { value: expect.any(Number) },
      fluencyPaused: { count: 1 },
    },
  });
  const report = readFileSync(`${scratch}/phonemark-report.html`, 'utf8');
  expect(report).toContain('Phonemark on a&amp;b');
  expect(report.match(/<svg/g)).toHaveLength(3);
  expect(report).not.toMatch(/src=|href=|url\(|NaN/);
});

test('in a folder of corpora it finds each set, and the development split reads no test set', async () => {
  writeCorpus('all/speechocean762');
  write('all/speechocean762/train/utt2spk', '001 a\n002 b\n003 c\n004 d\n');
  write('all/planted/test/right.wav', readFileSync(RIGHT));
  write('all/planted/test/wrong.wav', readFileSync(RITTLE));
  write('all/planted/test/index.tsv', `path\tright\ttext\tword\tconfusion\nwrong.wav\tright.wav\t${BOAT}\t3\tL>R\n`);
  const corpora = `${scratch}/all`;
  expect(await measureModels({ corpora, split: 'test', parts: ['pairs'], trials: 1 })).toMatchObject({
    plantedCaught: 1,
    plantedRightFlagged: 0,
    heardRight: 1,
  });

  const onlyPlanted = await measureModels({ corpora, split: 'test', sets: ['planted'] });
  expect([onlyPlanted.plantedCaught, onlyPlanted.phoneF1]).toEqual([1, undefined]);
  await expect(readMaterial({ corpora, split: 'dev', sets: ['art4apps'] })).rejects.toThrow(
    'no recordings of art4apps',
  );

  for (const set of ['art4apps', 'rhyme-test', 'accent-archive', 'librispeech/test', 'planted/test'])
    write(`all/${set}/index.tsv`, 'spoiled\nspoiled\n');
  write('all/speechocean762/test/wav.scp', 'spoiled\n');
  for (const speaker of 'abcde') write(`all/speech-commands/go/${speaker}_nohash_0.wav`, '');
  const { learners, words, missing } = await readMaterial({ corpora, split: 'dev' });
  expect([...learners, ...words].map(({ id }) => id)).toEqual(['003', 'go/c_nohash_0']);
  expect(missing).toContain(`${corpora}/planted/dev`);
});

test("the rhyme test's own sets are the choices", async () => {
  write('rhymes/rhyme-test/dark.wav', readFileSync(RIGHT));
  write('rhymes/rhyme-test/index.tsv', `path\ttext\trhymes\ndark.wav\t${BOAT}\tpark dark mark lark hark shark\n`);
  expect(await measureModels({ corpora: `${scratch}/rhymes`, split: 'test', parts: ['choices'] })).toMatchObject({
    rhymeChosen: 1,
    choiceRefused: 0,
  });
});

test('with --url it uses a service, and leaves nothing stored there', async () => {
  const { url, key, call } = await start();
  const inputs = ['evaluate', writeCorpus('remote'), '--url', url, '--parts', 'passages', '--trials', '1', '--json'];
  const { stdout } = await phonemark(inputs, { PHONEMARK_API_KEY: key });
  expect(JSON.parse(stdout).figures.silenceVerdictsKept).toMatchObject({ value: 1, count: 12 });
  expect((await (await call('/v1/assessments')).json()).assessments).toEqual([]);
});

test('tables as Windows saves them read the same, and a spoiled one is named', async () => {
  const clean = await readCorpus(writeCorpus('clean'), 'test');
  expect(
    await readCorpus(
      writeCorpus('windows', (text) => `\ufeff${text.replaceAll('\n', ' \r\n')}\r\n`),
      'test',
    ),
  ).toEqual(clean);
  await expect(
    readCorpus(
      writeCorpus('commas', (text) => text.replaceAll('\t', ',')),
      'test',
    ),
  ).rejects.toThrow(/Line 1 of .*wav.scp/);
  await expect(
    readCorpus(
      writeCorpus('zeros', (text) => text.replace(/^00/gm, '')),
      'test',
    ),
  ).rejects.toThrow('leading zeros');
});

test('a refused recording counts against us', () => {
  const { phoneVerdict, wordVerdict } = ourPairs([{ speaker: 's', scores: scores(true) }], [undefined]);
  expect([phoneVerdict.length, wordVerdict.length]).toEqual([41, 12]);
  expect([...phoneVerdict, ...wordVerdict].filter(({ ours, truth }) => ours === truth)).toEqual([]);
});

test('each expert is set against the mean of the others', () => {
  const detail = {
    total: [],
    accuracy: [],
    fluency: [],
    prosodic: [],
    words: [{ accuracy: [10, 4, 7], phones: ['K [S]', '(K)', '{K}'] }],
  };
  const { phoneScore, wordScore } = expertPairs([{ speaker: 's', detail }]);
  expect(phoneScore.map(({ ours, truth }) => [ours, truth])).toEqual([
    [2, 0.5],
    [0, 1.5],
    [1, 1],
  ]);
  expect(wordScore.map(({ truth }) => truth)).toEqual([5.5, 8.5, 7]);
});

test('the baseline flags a phone in the words where it usually goes wrong', () => {
  const said = (text, rating) => ({
    speaker: 's',
    scores: { words: [{ text, phones: ['TH'], 'phones-accuracy': [rating] }] },
  });
  const { words } = wordIdentityBaseline([said('A', 0), said('B', 2)], [said('A', 2), said('B', 0), said('C', 0)]);
  expect(words.map(({ ours }) => ours)).toEqual([1, 0, 0]);
});

test('the metrics are the textbook ones', () => {
  expect(measure(correlation, pairs([1, 2, 3, 4], [1, 3, 2, 4]))).toBeCloseTo(0.8);
  expect(measure(f1, pairs([1, 1, 1, 0, 0], [1, 0, 0, 1, 0]))).toBeCloseTo(0.4);
  expect(measure(calibrationError, pairs([0.25, 0.25, 1, 1], [0, 0, 1, 0]))).toBeCloseTo(0.375);
  expect(areaUnderCurve([2, 3], [1, 2])).toBe(0.875);
  expect(estimate(correlation, pairs([1, 1], [1, 2])).value).toBeNull();
});

test('intervals resample speakers, not rows', () => {
  const rows = Array.from({ length: 400 }, (_, i) => ({ ours: i % 2, truth: 1 }));
  const [low, high] = estimate(
    average,
    rows.map((row, i) => ({ ...row, speaker: `s${i}` })),
  ).interval;
  expect(high - low).toBeCloseTo((2 * 1.96 * 0.5) / 20, 1);
  expect(
    estimate(
      average,
      rows.map((row) => ({ ...row, speaker: `s${row.ours}` })),
    ).interval,
  ).toEqual([0, 1]);
});

test('fairness finds a group that is scored too low, and leaves a small one out', () => {
  const utterances = Array.from({ length: 41 }, (_, i) => ({ age: i === 40 ? 12 : i % 2 ? 7 : 30 }));
  const truth = utterances.map((_, i) => (i >> 1) % 5);
  const { groups, explained } = fairness(
    'age',
    utterances,
    pairs(
      truth.map((score, i) => score - (i % 2)),
      truth,
    ),
  );
  expect(groups.map(({ name, gap }) => [name, Math.sign(gap.value)])).toEqual([
    ['under 10', -1],
    ['18 and over', 1],
  ]);
  expect(explained.signedErrorAtEqualScore).toBeGreaterThan(0.9);
});
