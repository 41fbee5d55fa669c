// The recording in the browser: playing a stretch of it, and drawing one.

import { shape } from './dom.ts';

export interface Stretch {
  start: number;
  end: number;
}

export interface Band extends Stretch {
  label?: string;
  wrong: boolean;
}

const COLUMNS = 140;
const DRAWN_RATE = 32_000;
let context: AudioContext | undefined;
let playing: { source: AudioBufferSourceNode; button: HTMLElement; label: string } | undefined;

export function stopPlaying(): void {
  if (!playing) return;
  const { source, button, label } = playing;
  playing = undefined;
  source.onended = null;
  source.stop();
  button.textContent = label;
  button.classList.remove('playing');
}

export class Sound {
  readonly #buffer: AudioBuffer;

  private constructor(buffer: AudioBuffer) {
    this.#buffer = buffer;
  }

  /** Undefined for a format that the service reads and this browser does not. */
  static async of(file: Blob): Promise<Sound | undefined> {
    const decoding = new OfflineAudioContext(1, 1, DRAWN_RATE).decodeAudioData(await file.arrayBuffer());
    return decoding.then(
      (buffer) => new Sound(buffer),
      () => undefined,
    );
  }

  get whole(): Stretch {
    return { start: 0, end: this.#buffer.duration };
  }

  /** Makes the button play the stretch. While it plays, the same button stops it. */
  playWith(button: HTMLElement, { start, end } = this.whole): HTMLElement {
    button.onclick = () => {
      const wasPlaying = playing?.button === button;
      stopPlaying();
      if (wasPlaying) return;
      context ??= new AudioContext();
      const source = new AudioBufferSourceNode(context, { buffer: this.#buffer });
      source.connect(context.destination);
      source.onended = stopPlaying;
      source.start(0, start, end - start);
      playing = { source, button, label: button.textContent };
      button.textContent = 'Stop';
      button.classList.add('playing');
    };
    return button;
  }

  #peaks({ start, end }: Stretch): number[] {
    const channels = Array.from({ length: this.#buffer.numberOfChannels }, (_, channel) =>
      this.#buffer.getChannelData(channel),
    );
    const sampleAt = (column: number): number => Math.round((start + ((end - start) * column) / COLUMNS) * DRAWN_RATE);
    return Array.from({ length: COLUMNS }, (_, column) =>
      channels.reduce(
        (peak, samples) =>
          samples
            .subarray(sampleAt(column), sampleAt(column + 1))
            .reduce((most, sample) => Math.max(most, Math.abs(sample)), peak),
        0,
      ),
    );
  }

  draw(stretch: Stretch, bands: Band[], title: string): SVGElement {
    const peaks = this.#peaks(stretch);
    const loudest = Math.max(...peaks, 1e-4);
    const labelled = bands.some((band) => band.label);
    const share = (seconds: number): string => `${(100 * seconds) / (stretch.end - stretch.start)}%`;
    const lines = peaks.map((peak, column) => `M${column + 0.5} ${-0.02 - peak / loudest}V${0.02 + peak / loudest}`);
    return shape(
      'svg',
      { class: 'waveform', role: 'img', 'aria-label': title },
      ...bands.map(({ start, end, wrong }) =>
        shape('rect', {
          x: share(start - stretch.start),
          width: share(end - start),
          y: '1%',
          height: '98%',
          rx: 4,
          class: wrong ? 'wrong' : '',
        }),
      ),
      shape(
        'svg',
        { viewBox: `0 -1.15 ${COLUMNS} ${labelled ? 3.1 : 2.3}`, preserveAspectRatio: 'none' },
        shape('path', { d: lines.join('') }),
      ),
      ...bands.map(
        ({ start, end, label }) =>
          !!label && shape('text', { x: share((start + end) / 2 - stretch.start), y: '92%' }, label),
      ),
    );
  }
}
