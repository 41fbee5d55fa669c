// Feeds a stream from a browser's microphone.

import type { Assessment } from '../../shared/assessment.ts';
import { MAX_AUDIO_SECONDS, SAMPLE_RATE } from '../../shared/limits.ts';
import { mostSamples } from '../../shared/pcm.ts';
import type { Phonemark } from './index.ts';
import type { Stream, StreamRequest } from './stream.ts';
import { type CallOptions, cancelled } from './transport.ts';

/** The audio thread's code. A page whose Content-Security-Policy bars `blob:` scripts serves it as a file. */
export const MICROPHONE_WORKLET = `registerProcessor('phonemark-microphone', class extends AudioWorkletProcessor {
  block = new Int16Array(Math.round(sampleRate / 10));
  filled = 0;
  constructor() {
    super();
    this.port.onmessage = () => this.send(true);
  }
  send(isLast) {
    this.port.postMessage({ samples: this.block.slice(0, this.filled), isLast });
    this.filled = 0;
  }
  process([[channel = []]]) {
    for (const value of channel) {
      this.block[this.filled++] = Math.max(-32768, Math.min(32767, Math.round(32768 * value)));
      if (this.filled === this.block.length) this.send(false);
    }
    return true;
  }
});
`;

/** An audio thread that the system has suspended never sends its last samples. */
const LONGEST_STOP_MS = 300;

export interface ListenRequest extends Omit<StreamRequest, 'sampleRate'> {
  /** Ten times a second: the peak, from 0 to 1, and the seconds recorded so far. */
  onLevel?: (peak: number, seconds: number) => void;
}

export interface ListenOptions extends CallOptions {
  /** Where the page serves `MICROPHONE_WORKLET`. By default a `blob:` address. */
  workletUrl?: string;
}

export interface Listening extends Pick<Stream, 'result' | 'idempotencyKey' | 'recording'> {
  stop(): Promise<Assessment>;
  /** The microphone is off: by `stop`, `autoEnd`, a refusal, the signal, or after five minutes. */
  readonly stopped: Promise<void>;
}

/** At 16 kHz, which is a third of the bytes to send. Some browsers connect a microphone only at its own rate. */
function connect(media: MediaStream): { context: AudioContext; source: AudioNode } {
  const context = new AudioContext({ sampleRate: SAMPLE_RATE });
  try {
    return { context, source: context.createMediaStreamSource(media) };
  } catch {
    context.close();
    const native = new AudioContext();
    return { context: native, source: native.createMediaStreamSource(media) };
  }
}

async function loadWorklet(context: AudioContext, workletUrl?: string): Promise<AudioWorkletNode> {
  const url = workletUrl ?? URL.createObjectURL(new Blob([MICROPHONE_WORKLET], { type: 'text/javascript' }));
  try {
    await context.audioWorklet.addModule(url);
  } catch (cause) {
    const message =
      'The microphone\'s worklet did not load. Serve MICROPHONE_WORKLET as a file, and give "workletUrl".';
    throw Object.assign(new Error(message), { cause });
  } finally {
    if (!workletUrl) URL.revokeObjectURL(url);
  }
  return new AudioWorkletNode(context, 'phonemark-microphone', { channelCount: 1, channelCountMode: 'explicit' });
}

/**
 * Opens the microphone, and streams it. Call it from a click. It rejects as `getUserMedia` does.
 *
 * @example
 * const microphone = await listen(phonemark, { text, autoEnd: true, onProgress: ({ words }) => light(words) });
 * stopButton.onclick = microphone.stop;
 * const { scores } = await microphone.result;
 */
export async function listen(
  client: Phonemark,
  { onLevel, ...request }: ListenRequest,
  { workletUrl, ...options }: ListenOptions = {},
): Promise<Listening> {
  if (!globalThis.navigator?.mediaDevices || !globalThis.AudioWorkletNode)
    throw new DOMException('The microphone needs a browser, and a page from HTTPS or localhost.', 'NotSupportedError');
  // Echo cancellation and noise suppression also remove quiet consonants.
  const media = await navigator.mediaDevices.getUserMedia({
    audio: { echoCancellation: false, noiseSuppression: false },
  });
  let context: AudioContext | undefined;
  const turnOff = (): void => {
    for (const track of media.getTracks()) track.stop();
    if (context?.state !== 'closed') context?.close().catch(() => {});
  };
  try {
    const connected = connect(media);
    context = connected.context;
    const worklet = await loadWorklet(context, workletUrl);
    if (options.signal?.aborted) throw cancelled(options.signal);
    const stream = client.stream({ ...request, sampleRate: context.sampleRate }, options);
    const listening = feed(stream, worklet, { onLevel, turnOff });
    // Its output is silent. Safari runs only what leads to the loudspeaker.
    connected.source.connect(worklet).connect(context.destination);
    context.resume().catch(() => {});
    media.getAudioTracks()[0]?.addEventListener('ended', listening.stop);
    return listening;
  } catch (error) {
    turnOff();
    throw error;
  }
}

function feed(
  stream: Stream,
  { port, context: { sampleRate } }: AudioWorkletNode,
  { onLevel, turnOff }: Pick<ListenRequest, 'onLevel'> & { turnOff(): void },
): Listening {
  const { result, idempotencyKey, recording } = stream;
  const most = Math.min(MAX_AUDIO_SECONDS * sampleRate, mostSamples(sampleRate).bySize);
  let count = 0;
  let finish = (): void => {};
  const stopped = new Promise<void>((resolve) => {
    finish = resolve;
  }).then(() => {
    port.onmessage = null;
    turnOff();
    stream.end();
  });
  port.onmessage = ({ data: { samples, isLast } }: MessageEvent<{ samples: Int16Array; isLast: boolean }>) => {
    stream.write(samples.subarray(0, most - count));
    count += samples.length;
    if (isLast || count >= most) finish();
    else onLevel?.(samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0) / 32_768, count / sampleRate);
  };
  result.then(finish, finish);
  const stop = (): Promise<Assessment> => {
    port.postMessage('stop');
    setTimeout(finish, LONGEST_STOP_MS);
    return result;
  };
  return { result, idempotencyKey, recording, stopped, stop };
}
