// After a `kill -9` of this process alone, its workerd would live on, holding the port and the storage.

import { type ChildProcess, spawn } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';

/** Its input is a pipe from this process, which the system closes however this process ends. */
const WATCHER = "process.stdin.resume().on('end', () => process.kill(Number(process.argv[1]), 'SIGKILL'))";

function watch(child: ChildProcess): void {
  if (!/workerd(\.exe)?$/.test(child.spawnfile)) return;
  const watcher = spawn(process.execPath, ['--eval', WATCHER, String(child.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.once('exit', () => watcher.kill());
}

/** Holds for each workerd that is started from now on. */
export function endWorkerdWithThisProcess(): void {
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once('spawn', () => watch(child));
  });
}
