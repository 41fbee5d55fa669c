// The page's one flow: get a recording, send it, and show what came back.

import languages from '../../shared/confusions.json' with { type: 'json' };
import { MAX_AUDIO_BYTES, MIB } from '../../shared/limits.ts';
import { type AssessRequest, Phonemark, PhonemarkError } from '../library/index.ts';
import { currentToken, setToken, watchAccess } from './access.ts';
import { byId, element } from './dom.ts';
import { explain, whyNotScored } from './messages.ts';
import { type Recorder, startRecording } from './recorder.ts';
import { showResult } from './result.ts';
import { Sound, stopPlaying } from './sound.ts';

const prompt = byId<HTMLTextAreaElement>('prompt');
const language = byId<HTMLSelectElement>('language');
const examples = byId<HTMLSelectElement>('examples');
const file = byId<HTMLInputElement>('file');
const record = byId('record');

let recorder: Recorder | undefined;
let busy = false;

function say(status: string, trouble = ''): void {
  byId('status').textContent = status;
  byId('trouble').textContent = trouble;
}

function showRecording(on: boolean): void {
  record.textContent = on ? 'Stop' : 'Record';
  record.classList.toggle('recording', on);
  for (const id of ['level', 'clock']) byId(id).hidden = !on;
  for (const id of ['choose', 'drop-hint']) byId(id).hidden = on;
}

async function fromMicrophone(): Promise<Blob> {
  recorder = await startRecording((level, seconds) => {
    byId<HTMLMeterElement>('level').value = level;
    byId('clock').textContent = new Date(1000 * seconds).toISOString().slice(15, 19);
  });
  showRecording(true);
  record.focus();
  say('Recording. Read the text, then press Stop.');
  return recorder.recording.finally(() => {
    recorder = undefined;
    showRecording(false);
  });
}

async function score(audio: Blob, token: string): Promise<void> {
  if (audio.size > MAX_AUDIO_BYTES)
    return say('', `That file is larger than ${MAX_AUDIO_BYTES / MIB} MiB. Choose a shorter or a compressed one.`);
  say('Listening to your recording…');
  record.ariaDisabled = 'true';
  const practice = (language.value ? { firstLanguage: language.value } : undefined) as AssessRequest['practice'];
  const assessment = await new Phonemark({ url: location.origin, token }).assess({
    audio,
    text: prompt.value,
    practice,
  });
  if (!assessment.scores) return say('', whyNotScored(assessment));
  showResult(assessment, await Sound.of(audio));
  say('');
}

async function attempt(getAudio: () => Promise<Blob> | Blob): Promise<void> {
  const token = currentToken();
  if (busy) return;
  if (!token || !prompt.value.trim()) {
    say('', token ? 'Type or pick a text to read first.' : 'You need an access token first.');
    return byId(token ? 'prompt' : 'token').focus();
  }
  busy = true;
  stopPlaying();
  byId('result').hidden = true;
  try {
    await score(await getAudio(), token);
  } catch (error) {
    if (error instanceof PhonemarkError && (error.status === 401 || error.code === 'attempts_used'))
      setToken(undefined);
    say('', explain(error as Error));
  } finally {
    busy = false;
    record.ariaDisabled = null;
  }
}

record.onclick = () => (recorder ? recorder.stop() : attempt(fromMicrophone));
byId('again').onclick = () => {
  stopPlaying();
  byId('result').hidden = true;
  record.focus();
};
byId('choose').onclick = () => file.click();
file.onchange = () => {
  const chosen = file.files?.[0];
  if (chosen) attempt(() => chosen);
  file.value = '';
};
examples.onchange = () => {
  prompt.value = examples.value || prompt.value;
};
for (const type of ['dragover', 'dragleave', 'drop'] as const) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.toggle('dropping', type === 'dragover');
    const dropped = event.dataTransfer.files[0];
    if (type === 'drop' && dropped) attempt(() => dropped);
  });
}
language.append(...Object.entries(languages).map(([value, { name }]) => element('option', { value }, name)));
watchAccess();
