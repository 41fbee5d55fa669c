// What `phonemark/engine` exports beside `createEngine`.

export {
  type LocalAssessment as Assessment,
  type LocalStream as Stream,
  ModelError,
  type StreamRequest,
} from '../../engine/contract.ts';
export type { AssessedPhone, AssessedWord, CheckedPrompt, Choice, Reading, Scores } from '../../shared/assessment.ts';
export { Problem } from '../../shared/problem.ts';
export type { Progress } from '../../shared/stream.ts';
export type { AssessRequest, Engine } from './on-device.ts';
