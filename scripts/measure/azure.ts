// Azure's two protocols, as its own clients speak them.

import * as sdk from 'microsoft-cognitiveservices-speech-sdk';
import { KEY } from './probed-worker.ts';
import type { Recording } from './recordings.ts';

function requireSuccess(result: string): void {
  if (JSON.parse(result).RecognitionStatus !== 'Success') throw new Error(`Azure's protocol answered ${result}`);
}

export async function byAzureRest(url: string, { audio, text }: Recording): Promise<void> {
  const parameters = Buffer.from(JSON.stringify({ ReferenceText: text, Dimension: 'Comprehensive' }));
  const response = await fetch(new URL('/speech/recognition/conversation/cognitiveservices/v1?language=en-US', url), {
    method: 'POST',
    headers: { 'Ocp-Apim-Subscription-Key': KEY, 'Pronunciation-Assessment': parameters.toString('base64') },
    body: audio,
  });
  requireSuccess(await response.text());
}

export async function bySpeechSdk(url: string, { audio, text }: Recording): Promise<void> {
  const config = sdk.SpeechConfig.fromHost(new URL(url.replace('http', 'ws')), KEY);
  // Past five seconds it would send at twice the pace of speech.
  config.setProperty('SPEECH-TransmitLengthBeforThrottleMs', '600000');
  const recognizer = new sdk.SpeechRecognizer(config, sdk.AudioConfig.fromWavFileInput(Buffer.from(audio)));
  new sdk.PronunciationAssessmentConfig(text).applyTo(recognizer);
  try {
    const { json, errorDetails } = await new Promise<sdk.SpeechRecognitionResult>((resolve, reject) =>
      recognizer.recognizeOnceAsync(resolve, reject),
    );
    requireSuccess(json ?? JSON.stringify({ errorDetails }));
  } finally {
    recognizer.close();
  }
}
