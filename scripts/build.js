// Builds what is not committed, into dist/. npm runs it on install, under any Node from 20, which is why it is not
// TypeScript.

import { buildBrowserEngine, buildNode } from './build/engine.js';
import { buildLibrary } from './build/library.js';
import { writeNotices } from './build/notices.js';
import { buildPage, buildWorker } from './build/service.js';

const bundles = await Promise.all([buildLibrary(), buildNode(), buildBrowserEngine(), buildWorker(), buildPage()]);
writeNotices(bundles.flat(), 'dist/NOTICES.txt');
