// The bar of buttons under a task: it gets a recording, sends it, and keeps it until it has been scored.

import type { Span } from '../../shared/assessment.ts';
import { MAX_AUDIO_BYTES } from '../../shared/limits.ts';
import type { Fields } from '../../shared/requests.ts';
import type { Assessment } from '../library/index.ts';
import { type Access, noticeFor, showNotice } from './access.ts';
import { byId, fill } from './dom.ts';
import { watchFiles } from './files.ts';
import { hideKept, showKept } from './kept.ts';
import { codeOf, explain, PROBLEMS } from './messages.ts';
import { settings } from './settings.ts';
import { Sound, stopPlaying } from './sound.ts';
import { fromEarlier, fromFile, fromMicrophone, type Journey, newKey, type Source, type Take } from './take.ts';
import { currentView } from './views.ts';

/** Something to say. */
export interface Task {
  /** A recording that was kept is offered again only under the same name. */
  name: string;
  /** What to send beside the audio, or a message that asks for what is missing. */
  fields(): Fields | string;
  begin?(): void;
  /** While the microphone is on, with the spans of the words read so far. */
  follow?(read: Span[], fields: Fields): void;
  /** Shows the outcome, or gives the reason why there is none. */
  finish(assessment: Assessment, sound?: Sound): string | undefined;
  end?(): void;
}

interface Attempt extends Take {
  task: Task;
}

const LABELS = { idle: 'Record', starting: 'Cancel', recording: 'Stop', sending: 'Cancel' };
const SLOW_MS = 8000;
/** A press this soon after the microphone has stopped was meant for Stop, and must not cancel or begin again. */
const LATE_PRESS_MS = 500;
/** Sending it again cannot help. */
const BAD_RECORDING = /^audio_/;

let access: Access;
let afterTry: () => unknown;
let task: Task;
let running: AbortController | undefined;
let stopRecording: (() => void) | undefined;
let unsent: Attempt | undefined;
let stoppedAt = -Infinity;
let slowTimer: number | undefined;

function showPhase(phase: keyof typeof LABELS, status = ''): void {
  byId('controls').dataset.phase = phase;
  fill('record', LABELS[phase]);
  fill('status', status);
  for (const id of ['level', 'clock']) byId(id).hidden = phase !== 'recording';
  clearTimeout(slowTimer);
  if (phase === 'sending')
    slowTimer = window.setTimeout(() => fill('status', 'This is slow. You can wait, or cancel.'), SLOW_MS);
}

function showTrouble(message: string | undefined): void {
  fill('trouble', message);
  if (message) byId('trouble').scrollIntoView({ block: 'nearest' });
}

function showUnsent(): void {
  byId('access-kept').hidden = !unsent;
  if (unsent?.task.name === task.name) showKept(unsent.audio!, () => attempt(fromEarlier(unsent!)));
  else hideKept();
}

function journeyOf({ task: { follow }, fields }: Attempt, signal: AbortSignal): Journey {
  return {
    service: access.service,
    signal,
    onStarting: () => showPhase('starting', 'Turning on the microphone…'),
    onRecording(stop) {
      stopRecording = stop;
      follow?.([], fields);
      fill('clock', '0:00');
      showPhase('recording', 'Recording. It stops when you finish.');
    },
    onLevel(peak, seconds) {
      const meter = byId<HTMLMeterElement>('level');
      // Its scale is in decibels, and ends at the loudest that can be recorded.
      meter.value = Math.max(meter.max + 20 * Math.log10(peak), 0);
      fill('clock', new Date(1000 * seconds).toISOString().slice(15, 19));
    },
    onProgress: (read) => follow?.(read, fields),
    onInterrupted: () => fill('status', 'Recording. Press Stop when you finish.'),
    onSending() {
      if (stopRecording) stoppedAt = performance.now();
      stopRecording = undefined;
      showPhase('sending', 'Checking your recording…');
    },
  };
}

/** Ends whatever is under way. A recording that was being sent is kept. */
export function interrupt(): void {
  running?.abort();
}

async function conclude(take: Attempt, assessment: Assessment, signal: AbortSignal): Promise<void> {
  const sound = await Sound.of(take.audio!);
  signal.throwIfAborted();
  // The old key would only bring the same failure back.
  unsent = assessment.status === 'failed' ? { ...take, key: newKey() } : undefined;
  const trouble = take.task.finish(assessment, sound);
  showTrouble(trouble);
  showUnsent();
  if (trouble && !unsent) showKept(take.audio!);
}

function fail(take: Attempt, error: unknown): void {
  if (take.audio && !BAD_RECORDING.test(codeOf(error) ?? '')) unsent = take;
  showUnsent();
  const notice = noticeFor(error);
  if (notice) showNotice(notice);
  else showTrouble(explain(error) + (unsent === take ? ' Your recording is kept.' : ''));
}

async function attempt(source: Source): Promise<void> {
  interrupt();
  const asked = task.fields();
  if (typeof asked === 'string') {
    showTrouble(asked);
    return byId('prompt').focus();
  }
  const take: Attempt = { task, fields: { ...settings(), ...asked }, key: newKey() };
  running = new AbortController();
  const { signal } = running;
  const end = (): void => {
    running = undefined;
    stopRecording = undefined;
    take.task.end?.();
    showPhase('idle');
    afterTry();
  };
  // At once, and not when the request gives up, because the next try may begin in the same moment.
  signal.onabort = () => {
    end();
    if (take.audio) unsent = take;
    showUnsent();
    fill('status', take.audio && 'Cancelled. Your recording is kept.');
  };
  stopPlaying();
  fill('trouble');
  hideKept();
  byId('record').focus({ preventScroll: true });
  task.begin?.();
  try {
    await conclude(take, await source(take, journeyOf(take, signal)), signal);
  } catch (error) {
    if (!signal.aborted) fail(take, error);
  }
  if (!signal.aborted) end();
}

/** Makes the buttons serve this task. */
export function offer(next: Task): void {
  interrupt();
  task = next;
  showPhase('idle');
  fill('trouble');
  showUnsent();
}

export function connect(next: Access, onTried: () => unknown): void {
  // One learner's recording must not go out under another's link.
  if (access?.status.subject !== next.status.subject) unsent = undefined;
  byId('access-kept').hidden = !unsent;
  access = next;
  afterTry = onTried;
}

byId('record').onclick = () => {
  if (stopRecording) stopRecording();
  else if (performance.now() - stoppedAt < LATE_PRESS_MS) return;
  else if (running) interrupt();
  else attempt(fromMicrophone);
};

byId('reading').oninput = () => fill('trouble');

watchFiles((file) => {
  if (currentView() === 'result' && !byId('again').hidden) byId('again').click();
  if (currentView() !== 'reading' && currentView() !== 'drill') return;
  if (file.size <= MAX_AUDIO_BYTES) return void attempt(fromFile(file));
  showTrouble(PROBLEMS.audio_too_large);
});
