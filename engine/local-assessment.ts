import type { Judgement } from '../shared/assessment.ts';
import { hex } from '../shared/digest.ts';
import type { Fields } from '../shared/requests.ts';
import { judgedText } from '../shared/verdicts.ts';
import type { Task } from './artifacts.ts';
import type { LocalAssessment } from './contract.ts';
import { round } from './numbers.ts';

interface Judged {
  task: Task;
  file: Uint8Array;
  format: string;
  seconds: number;
  judgement: Judgement;
}

/** A judgement as the service would present it. */
export async function localAssessment(fields: Fields, judged: Judged): Promise<LocalAssessment> {
  const { subject, reference, metadata, choices, timedSeconds } = fields;
  const { accent, strictness } = judged.task;
  const { quality, ...judgement } = judged.judgement;
  const sha256 = hex(await crypto.subtle.digest('SHA-256', new Uint8Array(judged.file)));
  const audio = { durationSeconds: round(judged.seconds, 3), format: judged.format, sha256, quality };
  const labels = { ...(subject && { subject }), ...(reference && { reference }), ...(metadata && { metadata }) };
  const settings = { accent, strictness, ...(choices && { choices }), ...(timedSeconds && { timedSeconds }) };
  return { text: judgedText(fields, judgement.choice), ...settings, ...labels, audio, ...judgement };
}
