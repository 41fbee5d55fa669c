// The service under a burst, under kill -9, and beside a noisy tenant, all on loopback. It fails if a goal is missed.
// Usage: npm run load [-- RECORDINGS KILLS SECONDS]. A 0 skips that phase.

import { table } from '../shared/node/terminal.ts';
import { ExamHall } from './load/exam-hall.ts';
import { noisyNeighbour } from './load/noisy-neighbour.ts';
import { type Report, Server } from './load/server.ts';

const [RECORDINGS = 1000, KILLS = 200, SECONDS = 60] = process.argv.slice(2).map(Number);
const LONGEST_MINUTES = 120;

setTimeout(() => {
  throw new Error(`It did not end within ${LONGEST_MINUTES} minutes.`);
}, LONGEST_MINUTES * 60_000).unref();

const missed: string[] = [];

function print({ rows, goals }: Report): void {
  console.log(table(Object.entries(rows).map(([name, value]) => [name, value.toFixed(0)])));
  missed.push(...Object.keys(goals).filter((goal) => !goals[goal]));
}

const server = new Server();
await server.start();
if (RECORDINGS || KILLS) {
  const hall = await ExamHall.open(server);
  if (RECORDINGS) print(await hall.burst(RECORDINGS));
  if (KILLS) print(await hall.kills(KILLS));
  print(await hall.audit());
}
if (SECONDS) print(await noisyNeighbour(server, SECONDS));
await server.kill();

console.log(missed.length ? missed.map((goal) => `MISSED: ${goal}`).join('\n') : 'Every goal was met.');
process.exit(missed.length ? 1 : 0);
