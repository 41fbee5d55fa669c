import fc from 'fast-check';

fc.configureGlobal({ seed: 762, numRuns: 200 });
