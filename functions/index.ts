export { Accounts } from './accounts/index.ts';
export { Aggregate } from './aggregate/index.ts';
export { Align } from './align/index.ts';
export { default } from './api/index.ts';
export { AssessmentChain } from './chain/index.ts';
export { SubjectIndex } from './chain/subject.ts';
export { Classify } from './classify/index.ts';
export { Logger } from './log.ts';
