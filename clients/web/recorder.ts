import { MAX_AUDIO_SECONDS } from '../../shared/limits.ts';

const METER_MS = 80;
const METER_RANGE_DB = 60;

export interface Recorder {
  stop(): void;
  recording: Promise<Blob>;
}

/** `show` is told the level, from 0 to METER_RANGE_DB, and the seconds so far. It stops by itself at the service's limit. */
export async function startRecording(show: (level: number, seconds: number) => void): Promise<Recorder> {
  if (!navigator.mediaDevices || !window.MediaRecorder) throw new DOMException('', 'NotSupportedError');
  // Echo cancellation and noise suppression also remove quiet consonants.
  const stream = await navigator.mediaDevices.getUserMedia({
    audio: { echoCancellation: false, noiseSuppression: false },
  });
  const recorder = new MediaRecorder(stream, { audioBitsPerSecond: 64_000 });
  const context = new AudioContext();
  const started = performance.now();
  const analyser = context.createAnalyser();
  context.createMediaStreamSource(stream).connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  const timer = setInterval(() => {
    analyser.getFloatTimeDomainData(samples);
    const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
    const seconds = (performance.now() - started) / 1000;
    show(Math.max(METER_RANGE_DB + 20 * Math.log10(peak), 0), seconds);
    if (seconds >= MAX_AUDIO_SECONDS - 2) recorder.stop();
  }, METER_MS);

  const recording = new Promise<Blob>((resolve) => {
    recorder.ondataavailable = ({ data }) => {
      clearInterval(timer);
      for (const track of stream.getTracks()) track.stop();
      context.close();
      resolve(data);
    };
  });
  recorder.start();
  return { stop: () => recorder.stop(), recording };
}
