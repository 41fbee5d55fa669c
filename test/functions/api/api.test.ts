import { listDurableObjectIds } from 'cloudflare:test';
import { env } from 'cloudflare:workers';
import { describe, expect, test } from 'vitest';
import { app } from '../../../functions/api/index.ts';
import { hex } from '../../../shared/digest.ts';
import { silence, wav } from '../../support/sound.ts';
import { assess, BOAT, call, expectProblem, faults, file, form, heldBack, post } from '../../support/worker.ts';

const right = await file('docs/samples/right.wav');

describe('an assessment', () => {
  test('names the planted error and nothing else', async () => {
    const assessment = await assess(await file('docs/samples/rittle.wav'), BOAT);
    expect(faults(assessment)).toEqual(['little:mispronounced']);
    expect(assessment.words[3]).toMatchObject({ text: 'little', span: [12, 18] });
    expect(assessment.words[3].phones).toMatchObject([
      { phone: 'L', ipa: 'l', verdict: 'mispronounced', errorType: 'substitution', heard: { phone: 'R', ipa: 'ɹ' } },
      ...['IH', 'T', 'AH', 'L'].map((phone) => ({ phone, verdict: 'correct' })),
    ]);
  });

  test('describes the recording, and lasts 30 days', async () => {
    const assessment = await assess(right, BOAT);
    expect(faults(assessment)).toEqual([]);
    expect(assessment).toMatchObject({ text: BOAT, usage: { billableSeconds: 5 }, scores: { completeness: 100 } });
    const sha256 = hex(await crypto.subtle.digest('SHA-256', right));
    expect(assessment.audio).toMatchObject({
      format: 'wav/pcm_s16le',
      sha256,
      durationSeconds: expect.closeTo(4.7, 1),
    });
    expect(assessment.scores.overall).toBeGreaterThan(80);
    expect(Date.parse(assessment.expiresAt) - Date.parse(assessment.createdAt)).toBe(30 * 86_400_000);
    expect(assessment.model).toBe((await (await call('/health')).json()).model);
  });

  test('has syllables, a stress score for long words, and times in order', async () => {
    const { words, delivery } = await assess(right, BOAT);
    const before = words.find((word) => word.text === 'before');
    expect(before.syllables).toMatchObject([
      { stress: 0, phoneRange: [0, 2] },
      { ipa: 'fɔɹ', stress: 1, phoneRange: [2, 5] },
    ]);
    expect(words.filter((word) => 'stressScore' in word).map((word) => word.text)).toEqual([
      'little',
      'across',
      'water',
      'before',
    ]);
    const times = words.flatMap((word) => word.phones.flatMap((phone) => [phone.start, phone.end]));
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(delivery.wordsPerMinute).toBe(Math.round((12 * 60) / (times.at(-1) - times[0])));
  });

  test('is read back unchanged until it is deleted', async () => {
    const assessment = await assess(right, BOAT);
    const path = `/v1/assessments/${assessment.id}`;
    expect(await (await call(path)).json()).toEqual(assessment);
    expect((await call(path, { method: 'DELETE' })).status).toBe(204);
    await expectProblem(await call(path), 404, 'not_found', 'no such assessment');
    await expectProblem(await call(path, { method: 'DELETE' }), 404, 'not_found', 'no such assessment');
  });

  test('is finished by the alarm when the caller does not wait', async () => {
    const response = await post({ audio: right, text: BOAT }, { Prefer: 'respond-async' });
    expect([response.status, (await response.json()).status]).toEqual([202, 'processing']);
    await expect
      .poll(async () => (await (await call(response.headers.get('Location'))).json()).status, { timeout: 60_000 })
      .toBe('scored');
  });

  test("gives back the caller's phones one for one", async () => {
    const { words } = await assess(right, BOAT, [{ word: 'THE', occurrence: 2, accept: ['dh iy  m'] }]);
    expect(words.filter((word) => word.text === 'the').map((word) => word.phones.length)).toEqual([2, 3]);
    expect(faults({ status: 'scored', words })).toEqual(['the:mispronounced']);
  });

  test('is the same alone and in a crowd', async () => {
    const [alone, crowd] = [
      await assess(right, BOAT),
      await Promise.all(Array.from({ length: 24 }, () => assess(right, BOAT))),
    ];
    for (const one of crowd) expect(one.words).toEqual(alone.words);
  });

  test('waits its turn when several large ones come at once', async () => {
    const large = wav(silence(200), { rate: 48_000, channels: 1 });
    const responses = await Promise.all(
      Array.from({ length: 7 }, async () => {
        const encoded = new Response(form({ audio: large, text: BOAT }));
        const headers = { 'Content-Type': encoded.headers.get('Content-Type') };
        return call('/v1/assessments', { method: 'POST', headers, body: await encoded.arrayBuffer() });
      }),
    );
    expect(responses.map(({ status }) => status)).toEqual(Array(7).fill(200));
  });

  test('is not kept out by a large upload that has stalled', async () => {
    const slow = await heldBack({ audio: new Uint8Array(29e6), text: BOAT }, 1000);
    expect((await post({ audio: wav(silence(200), { rate: 48_000 }), text: BOAT })).status).toBe(200);
    expect((await slow.finish()).status).toBe(422);
  });

  test.each(['nonsense', '0'.repeat(64)])('with the id %s is not found', async (id) => {
    await expectProblem(await call(`/v1/assessments/${id}`), 404, 'not_found', 'no such assessment');
  });
});

describe('keys', () => {
  test.each(['', 'Bearer wrong', 'Bearer ', 'Basic test-key'])('"%s" is refused', async (Authorization) => {
    for (const [method, path] of [
      ['POST', 'assessments'],
      ['GET', 'assessments/x'],
      ['DELETE', 'assessments/x'],
      ['POST', 'prompts/check'],
    ]) {
      await expectProblem(
        await call(`/v1/${path}`, { method, headers: { Authorization } }),
        401,
        'unauthorized',
        'key',
      );
    }
  });

  test.each([undefined, '', ' '])('with the key %j configured, everything is refused', async (PHONEMARK_API_KEY) => {
    for (const path of ['/health', '/v1/assessments/x']) {
      const response = await app.request(
        path,
        { headers: { Authorization: 'Bearer undefined' } },
        { ...env, PHONEMARK_API_KEY, PHONEMARK_ADMIN_KEY: undefined },
      );
      expect(response.headers.has('Retry-After')).toBe(true);
      await expectProblem(response, 503, 'not_configured', 'wrangler secret put PHONEMARK_API_KEY');
    }
  });

  test('the models are not public', async () => {
    expect((await call('/manifest.json')).status).toBe(404);
  });
});

describe('bad input is refused by its cause, and nothing is stored', () => {
  const given = (entry) => ({ pronunciations: [{ word: 'boat', accept: ['B OW T'], ...entry }] });
  const cases = {
    'not audio': [
      { audio: new TextEncoder().encode('Dear teacher, here is my homework. '.repeat(99)) },
      422,
      'audio_unreadable',
      'not audio',
    ],
    'an empty file': [{ audio: new Uint8Array() }, 422, 'audio_empty', 'empty'],
    'a header alone': [{ audio: wav(silence(0)) }, 422, 'audio_empty', 'no audio'],
    'a video without sound': [{ audio: 'test/fixtures/no-audio.mp4' }, 422, 'audio_unreadable', 'no audio track'],
    'over 30 MiB': [() => ({ audio: new Uint8Array(30 * 2 ** 20 + 1) }), 413, 'audio_too_large', '30 MiB'],
    'over 5 minutes': [() => ({ audio: silence(301) }), 422, 'audio_too_long', '5 minutes'],
    'a small file of two hours': [{ audio: 'test/fixtures/two-hours.flac' }, 422, 'audio_too_long', '5 minutes'],
    'no audio': [{ audio: undefined }, 400, 'invalid_request', '"audio" is missing'],
    'no text': [{ text: undefined }, 400, 'invalid_request', '"text" is missing'],
    'no words': [{ text: ' ?! ' }, 422, 'prompt_empty', 'no words'],
    '1,001 words': [{ text: 'go '.repeat(1001) }, 422, 'prompt_too_long', '1000 words'],
    '100,000 words': [{ text: 'word '.repeat(100_000) }, 422, 'prompt_too_long', '1000 words'],
    '50,000 digits': [{ text: '7'.repeat(50_000) }, 422, 'prompt_too_long', 'characters'],
    'text in Latin-1': [{ text: Uint8Array.of(99, 97, 102, 233) }, 422, 'prompt_unreadable', 'UTF-8'],
    'an unknown field': [{ language: 'en' }, 400, 'invalid_request', '"language"'],
    'pronunciations that are not JSON': [{ pronunciations: 'boat: B OW T' }, 400, 'invalid_request', 'not JSON'],
    'an unknown first language': [{ practice: { firstLanguage: 'tlh' } }, 400, 'invalid_request', 'ko, vi, zh'],
    'a subject with a line end': [{ subject: 'a\nb' }, 400, 'invalid_request', 'subject'],
    'a blank subject': [{ subject: '' }, 400, 'invalid_request', 'subject'],
    'deep metadata': [{ metadata: `{"a":${'['.repeat(2000)}${']'.repeat(2000)}}` }, 400, 'invalid_request', 'levels'],
    'too much metadata': [{ metadata: { note: 'x'.repeat(5000) } }, 400, 'invalid_request', '4096 bytes'],
    'metadata nested without end': [
      { metadata: `{"a":${'['.repeat(1e5)}${']'.repeat(1e5)}}` },
      400,
      'invalid_request',
      'metadata',
    ],
    'a retention that is no number': [{ retainSeconds: 'a week' }, 400, 'invalid_request', 'retainSeconds'],
    "more than the tenant's retention": [{ retainSeconds: 9e6 }, 400, 'invalid_request', 'at most'],
    'audio kept past its assessment': [
      { retainSeconds: 5, retainAudioSeconds: 6 },
      400,
      'invalid_request',
      'at most the 5',
    ],
    'a model that is not deployed': [{ model: 'en-us.1.old' }, 422, 'model_unavailable', 'en-us.1.old'],
    'occurrence 0': [given({ occurrence: 0 }), 400, 'invalid_request', '[0].occurrence'],
    'an occurrence too many': [given({ occurrence: 2 }), 422, 'invalid_pronunciation', 'only 1 time'],
    'an unknown phone': [given({ accept: ['B OH T'] }), 422, 'invalid_pronunciation', '"OH"'],
    'a word not in the prompt': [given({ word: 'ship' }), 422, 'invalid_pronunciation', '"ship"'],
  };

  test.each(Object.keys(cases))('%s', async (name) => {
    const [change, ...expected] = cases[name];
    const fields = { audio: right, text: BOAT, ...(typeof change === 'function' ? change() : change) };
    if (typeof fields.audio === 'string') fields.audio = await file(fields.audio);
    const before = await listDurableObjectIds(env.ASSESSMENTS);
    await expectProblem(await post(fields), ...expected);
    expect(await listDurableObjectIds(env.ASSESSMENTS)).toHaveLength(before.length);
  });

  test('a body without a length or an end is refused, and the service goes on', async () => {
    const body = new ReadableStream({
      start: (controller) =>
        controller.enqueue(new TextEncoder().encode('--b\r\nContent-Disposition: form-data; name="audio"\r\n\r\n')),
      pull: (controller) => controller.enqueue(new Uint8Array(1e6)),
    });
    const headers = { 'Content-Type': 'multipart/form-data; boundary=b', Authorization: 'Bearer test-key' };
    await expectProblem(
      await app.request('/v1/assessments', { method: 'POST', body, headers }, env),
      413,
      'audio_too_large',
      '30 MiB',
    );
    expect((await assess(right, BOAT)).status).toBe('scored');
  });

  test('a body that is not a whole form', async () => {
    await expectProblem(
      await call('/v1/assessments', { method: 'POST', body: right }),
      415,
      'unsupported_media_type',
      'multipart/form-data',
    );
    const whole = new Response(form({ text: BOAT, audio: right }));
    const headers = { 'Content-Type': whole.headers.get('Content-Type') };
    const body = (await whole.arrayBuffer()).slice(0, 5000);
    await expectProblem(
      await call('/v1/assessments', { method: 'POST', body, headers }),
      400,
      'invalid_request',
      'malformed',
    );
  });
});

describe('JSON with base64 audio', () => {
  const send = (body) =>
    call('/v1/assessments', {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { 'Content-Type': 'application/json; charset=utf-8' },
    });

  test('gives what the form gives, however the base64 is written', async () => {
    const { words, audio } = await assess(right, BOAT);
    const plain = right.toBase64();
    for (const written of [
      plain,
      `data:audio/wav;base64,${plain}`,
      plain.replace(/.{76}/g, '$&\r\n'),
      right.toBase64({ alphabet: 'base64url', omitPadding: true }),
    ])
      expect(await (await send({ audio: written, text: BOAT })).json()).toMatchObject({ words, audio });
  });

  test('names what is wrong', async () => {
    await expectProblem(await send({ audio: '%%%', text: BOAT }), 400, 'invalid_request', 'not base64');
    await expectProblem(await send({ audio: '', text: BOAT, voice: 1 }), 400, 'invalid_request', 'voice');
    await expectProblem(
      await send({ audio: 'A'.repeat(14 * 2 ** 20), text: BOAT }),
      413,
      'audio_too_large',
      'multipart',
    );
  });
});

describe('POST /v1/prompts/check', () => {
  const check = (body) => call('/v1/prompts/check', { method: 'POST', body: JSON.stringify(body) });

  test('has a part for each thing that is read', async () => {
    const { parts } = await (await check({ text: '👍 Zalmora, $4.50!' })).json();
    expect(parts).toMatchObject([
      { text: 'Zalmora', span: [3, 10], guessed: true },
      { text: '$4.50', span: [12, 17], guessed: false },
    ]);
    expect(parts[1].readings).toContainEqual({
      spoken: 'four fifty',
      phones: ['F AO1 R F IH1 F T IY0', 'F AO1 F IH1 F T IY0'],
    });
  });

  test('refuses an unknown field and an endless text', async () => {
    await expectProblem(await check({ text: 'go', voice: 1 }), 400, 'invalid_request', 'voice');
    await expectProblem(await check({ text: 'word '.repeat(100_000) }), 422, 'prompt_too_long', '1000 words');
  });
});
