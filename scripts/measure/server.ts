// The probed Worker in a process of its own, for load.ts to kill. Usage: node server.ts PORT FOLDER

import { endWorkerdWithThisProcess } from '../../clients/cli/no-orphans.ts';
import { startProbedWorker } from './probed-worker.ts';

endWorkerdWithThisProcess();
const worker = await startProbedWorker({ port: Number(process.argv[2]), persistTo: process.argv[3] });
process.on('disconnect', () => process.exit());
process.send!({ url: (await worker.ready).href, inspector: (await worker.getInspectorURL()).href });
