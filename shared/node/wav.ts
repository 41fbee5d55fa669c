import wavefile from 'wavefile';
import { SAMPLE_RATE } from '../limits.ts';

export function wav(samples: Int16Array): Uint8Array<ArrayBuffer> {
  const file = new wavefile.WaveFile();
  file.fromScratch(1, SAMPLE_RATE, '16', samples);
  return new Uint8Array(file.toBuffer());
}
