import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readMessage, writeMessage } from '../../functions/stream/azure/framing.ts';
import { RecentAudio } from '../../functions/stream/azure/recent-audio.ts';
import { bytesOf } from '../../shared/pcm.ts';
import { Problem } from '../../shared/problem.ts';
import { join } from '../support/sound.ts';

test('a message keeps its body, whatever that holds and however its headers are spelled', () => {
  const text = fc.array(fc.constantFrom('\r\n', 'Path:audio', 'é', '"')).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, fc.uint8Array(), fc.nat(600), (Text, payload, padding) => {
      const { path, requestId, body } = readMessage(writeMessage('Speech.Context', 'A1', { Text }));
      expect([path, requestId, JSON.parse(body)]).toEqual(['speech.context', 'A1', { Text }]);
      const headers = new TextEncoder().encode(`X-Path: ${'x'.repeat(padding)}\r\nPATH: Audio\r\nx-requestid:B2`);
      const binary = join(Uint8Array.of(headers.length >> 8, headers.length), headers, payload);
      expect(readMessage(binary)).toEqual({ path: 'audio', requestId: 'B2', body: payload });
    }),
  );
});

test('anything else is refused with a problem', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.uint8Array()), (data) => {
      expect(() => readMessage(data)).toThrow(Problem);
    }),
  );
});

test('audio that is cut anywhere, even inside a sample, is kept in its place', () => {
  const steps = fc.array(fc.record({ bytes: fc.nat(9), forget: fc.nat(20) }));
  fc.assert(
    fc.property(fc.int16Array({ maxLength: 40 }), steps, (samples, cuts) => {
      const audio = new RecentAudio();
      let at = 0;
      for (const { bytes, forget } of cuts) {
        audio.push(bytesOf(samples).subarray(at, at + bytes));
        audio.forgetBefore(forget);
        at += bytes;
        expect(audio.start).toBeGreaterThanOrEqual(Math.min(forget, audio.end));
      }
      audio.push(bytesOf(samples).subarray(at));
      expect([audio.samples(), audio.peak]).toEqual([samples.slice(audio.start), Math.max(0, ...samples)]);
    }),
  );
});
