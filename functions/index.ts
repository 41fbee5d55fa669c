export { Accounts } from './accounts/index.ts';
export { Aggregate } from './aggregate/index.ts';
export { Align } from './align/index.ts';
export { default } from './api/index.ts';
export { AssessmentChain } from './chain/index.ts';
export { Classify } from './classify/index.ts';
export { Logger } from './log.ts';
export { SubjectIndex } from './subject/index.ts';
