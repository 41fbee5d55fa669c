// An assessment's scores, each with what it means.

import type { Assessment, Scores } from '../../shared/assessment.ts';
import { element, fill } from './dom.ts';

/** A rate taken over less than this says little. */
const PACE_SECONDS = 15;

const MEANINGS: Record<keyof Scores, [name: string, meaning: string]> = {
  overall: ['Overall', 'The whole reading. Accuracy counts most.'],
  accuracy: ['Accuracy', 'How well you said the sounds.'],
  fluency: ['Fluency', 'How smoothly you read, without long stops.'],
  prosody: ['Expression', 'Your rhythm, stress and tune.'],
  completeness: ['Completeness', 'How much of the text you read.'],
  judged: ['Judged', 'How much of the text we could judge.'],
};

export function showScores({ scores, reading, timedSeconds }: Assessment): void {
  const shown = (Object.keys(MEANINGS) as (keyof Scores)[]).filter((key) => key !== 'judged' || scores!.judged < 100);
  const tiles = shown.map((key) =>
    element(
      'div',
      {},
      element('dt', {}, MEANINGS[key][0]),
      element('dd', { class: 'score' }, String(scores![key])),
      element('dd', { class: 'hint' }, MEANINGS[key][1]),
    ),
  );
  fill('scores', ...tiles);
  fill('overall', element('b', {}, String(scores!.overall)), ' overall');
  const isLongEnough = reading && (timedSeconds || reading.seconds >= PACE_SECONDS);
  fill('pace', isLongEnough ? `You read ${Math.round(reading.wordsCorrectPerMinute)} words correctly a minute.` : '');
}
