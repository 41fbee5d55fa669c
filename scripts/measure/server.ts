// The probed Worker in a process of its own, for load.ts to kill. Usage: node server.ts PORT FOLDER ADMIN_KEY

import { endWorkerdWithThisProcess } from '../../clients/cli/no-orphans.ts';
import { startProbedWorker } from './probed-worker.ts';

endWorkerdWithThisProcess();
const [port, persistTo, adminKey] = process.argv.slice(2);
const worker = await startProbedWorker({ port: Number(port), persistTo, secrets: { PHONEMARK_ADMIN_KEY: adminKey! } });
process.on('disconnect', () => process.exit());
process.send!({ url: (await worker.ready).href, inspector: (await worker.getInspectorURL()).href });
