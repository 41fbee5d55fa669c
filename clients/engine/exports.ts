// What `phonemark/engine` exports beside `createEngine`.

export { type LocalAssessment as Assessment, ModelError } from '../../engine/contract.ts';
export type { AssessedPhone, AssessedWord, CheckedPrompt, Choice, Reading, Scores } from '../../shared/assessment.ts';
export { Problem } from '../../shared/problem.ts';
export type { AssessRequest, Engine } from './on-device.ts';
