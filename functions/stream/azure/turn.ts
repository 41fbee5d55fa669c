// One turn of Azure's protocol: audio from its WAV header to its end, answered from "turn.start" to "turn.end".
// Each reading of the prompt in it is one assessment, and one phrase. recognizeOnce has one reading.

import type { Context } from 'hono';
import type { Assessment } from '../../../shared/assessment.ts';
import { MAX_AUDIO_SECONDS } from '../../../shared/limits.ts';
import { bytesOf, wavHeader } from '../../../shared/pcm.ts';
import { Problem } from '../../../shared/problem.ts';
import type { Progress } from '../../../shared/stream.ts';
import { admit } from '../../api/authenticate.ts';
import { azureResult, timed } from '../../api/azure/result.ts';
import { AZURE_ROLES } from '../../api/azure/routes.ts';
import type { Api } from '../../api/context.ts';
import { openSession } from '../session.ts';
import type { TurnRequest } from './context.ts';
import { Ending } from './ending.ts';
import { RecentAudio } from './recent-audio.ts';
import { type Reading, readAsUpload } from './upload.ts';

/** After a reading, a sound with this share of the turn's peak begins the next. So quiet makes no assessment. */
const SPEECH_SHARE_OF_PEAK = 1 / 5;
/** Kept from before that sound, for the soft start of a word. */
const LEAD_IN_SAMPLES = 16_000;
const TURN_START = { context: { serviceTag: 'phonemark' } };

export interface TurnOptions {
  request: TurnRequest;
  /** The first message's bytes, which are a WAV header. */
  header: Uint8Array;
  send(path: string, body: object): void;
  /** Runs a step in order with the socket's messages. What it throws closes the socket. */
  inTurn(step: () => unknown): void;
}

/** Undefined unless it is the header of 16-bit mono PCM, which alone can be followed live. */
function liveSampleRate(header: Uint8Array): number | undefined {
  if (header.length !== wavHeader(0, 0).length) return undefined;
  const sampleRate = new DataView(header.buffer, header.byteOffset).getUint32(24, true);
  const withoutLengths = (bytes: Uint8Array): string => bytes.subarray(8, -4).toHex();
  return withoutLengths(header) === withoutLengths(wavHeader(sampleRate, 0)) ? sampleRate : undefined;
}

export class Turn {
  isOver = false;
  readonly #c: Context<Api>;
  readonly #options: TurnOptions;
  readonly #sampleRate: number | undefined;
  readonly #audio = new RecentAudio();
  /** Until it is answered. */
  #reading: Reading | undefined;
  /** While that reading takes audio. */
  #ending: Ending | undefined;
  /** Where that reading began, or the last one ended. */
  #seconds = 0;
  #readings = 0;
  #hypothesis = '';
  #hasSpeech = false;
  #hasAudioEnded = false;

  constructor(c: Context<Api>, options: TurnOptions) {
    this.#c = c;
    this.#options = options;
    this.#sampleRate = liveSampleRate(options.header);
  }

  get isReading(): boolean {
    return this.#reading !== undefined;
  }

  async write(bytes: Uint8Array): Promise<void> {
    if (this.#hasAudioEnded || this.isOver) return;
    if (!this.#readings) await this.#beginReading();
    if (!this.#sampleRate) return void (await this.#reading?.write(bytes));
    this.#audio.push(bytes);
    if (this.#reading) this.#passAudioOn();
    else await this.#listenForSpeech();
  }

  endAudio(): void {
    if (this.#hasAudioEnded || this.isOver) return;
    this.#hasAudioEnded = true;
    if (!this.#readings) {
      this.#options.send('turn.start', TURN_START);
      this.#options.send('speech.phrase', { RecognitionStatus: 'InitialSilenceTimeout', Offset: 0, Duration: 0 });
    }
    if (this.#reading) this.#endReading();
    else this.#end();
  }

  /** What has come of a reading is scored and billed all the same. */
  drop(problem?: Problem): void {
    this.isOver = true;
    this.#reading?.drop(problem);
  }

  async #beginReading(): Promise<void> {
    const c = this.#c;
    const { request, header, send, inTurn } = this.#options;
    const { fields } = request;
    const sampleRate = this.#sampleRate;
    if (!this.#readings++) send('turn.start', TURN_START);
    // A socket can outlast its token, and each reading counts toward the caller's rate.
    c.set('startedAt', Date.now());
    await admit(c, AZURE_ROLES);
    const ending: Ending = new Ending(request, () => this.#ending === ending && this.#endReading());
    const onProgress = (progress: Progress, isOver = false): void => {
      this.#sendHypothesis(progress);
      ending.noteProgress(progress, isOver);
    };
    const reading = sampleRate ? await openSession(c, { fields, sampleRate, onProgress }) : readAsUpload(c, fields);
    if (this.isOver) return reading.drop();
    this.#reading = reading;
    this.#ending = ending;
    this.#hypothesis = '';
    this.#seconds = this.#secondsOf(this.#audio.start);
    const answer = (): void => inTurn(async () => this.#answer(await reading.result));
    reading.result.then(answer, answer);
    if (sampleRate) this.#passAudioOn();
    else await reading.write(header);
    if (this.#hasAudioEnded) this.#endReading();
  }

  #secondsOf(samples: number): number {
    return samples && samples / this.#sampleRate!;
  }

  #passAudioOn(): void {
    if (!this.#ending) return;
    const samples = this.#audio.samples();
    this.#audio.forgetBefore(this.#audio.end);
    this.#ending.noteAudio(this.#secondsOf(samples.length));
    this.#reading!.write(bytesOf(samples));
  }

  #endReading(): void {
    this.#ending = undefined;
    this.#reading!.end();
  }

  async #listenForSpeech(): Promise<void> {
    const audio = this.#audio;
    const loud = audio.samples().findIndex((sample) => sample > SPEECH_SHARE_OF_PEAK * audio.peak);
    audio.forgetBefore((loud < 0 ? audio.end : audio.start + loud) - LEAD_IN_SAMPLES);
    if (loud >= 0) await this.#beginReading();
    else if (this.#hasAudioEnded) this.#end();
    else if (this.#secondsOf(audio.end) - this.#seconds > MAX_AUDIO_SECONDS)
      throw new Problem('audio_too_long', `Nothing was said for ${MAX_AUDIO_SECONDS / 60} minutes.`);
  }

  #sendHypothesis({ words }: Progress): void {
    const { request, send } = this.#options;
    const Text = words.map(({ span }) => request.parameters.ReferenceText.slice(...span).toLowerCase()).join(' ');
    if (!Text || Text === this.#hypothesis) return;
    this.#hypothesis = Text;
    const stretch = timed({ start: words[0]!.start, end: words.at(-1)!.end }, this.#seconds);
    this.#noteSpeech(stretch.Offset);
    send('speech.hypothesis', { Text, ...stretch });
  }

  #noteSpeech(Offset: number): void {
    if (!this.#hasSpeech) this.#options.send('speech.startDetected', { Offset });
    this.#hasSpeech = true;
  }

  async #answer(assessment: Assessment): Promise<void> {
    if (this.isOver) return;
    const { request, send } = this.#options;
    const phrase = azureResult(assessment, { ...request.parameters, nested: true, startSeconds: this.#seconds });
    this.#reading = undefined;
    this.#seconds += assessment.audio.durationSeconds;
    if (assessment.scores) this.#noteSpeech(phrase.Offset);
    if (request.once) send('speech.endDetected', { Offset: phrase.Offset + phrase.Duration });
    // A knock after a reading is no news.
    if (this.#readings === 1 || assessment.reason !== 'no_speech')
      send('speech.phrase', { Id: assessment.id, ...phrase });
    if (request.once) this.#end();
    else await this.#listenForSpeech();
  }

  #end(): void {
    const { request, send } = this.#options;
    this.isOver = true;
    if (!request.once) {
      const end = Math.max(this.#seconds, this.#secondsOf(this.#audio.end));
      const { Offset } = timed({ start: Math.ceil(1000 * end + 1) / 1000, end });
      send('speech.endDetected', { Offset });
      // The native SDKs send again whatever lies after the last phrase, in whole milliseconds, as another turn.
      send('speech.phrase', { RecognitionStatus: 'EndOfDictation', Offset, Duration: 0 });
    }
    send('turn.end', {});
  }
}
