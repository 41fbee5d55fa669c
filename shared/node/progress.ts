const LOG_EVERY_MS = 15_000;
const BAR_CELLS = 20;

/** On a terminal a bar that is drawn again; in a log, a line now and then. The total may grow as work is found. */
export function progress(title: string, firstTotal = 0): (done: number, total?: number) => void {
  const started = Date.now();
  let logged = 0;
  return (done, total = firstTotal) => {
    const left = Math.round((((Date.now() - started) / done) * (total - done)) / 1000);
    const line = `${title}: ${done} of ${total}${done < total ? `, about ${left} s left` : ''}`;
    if (process.stderr.isTTY) {
      const bar = '#'.repeat(Math.floor((BAR_CELLS * done) / total)).padEnd(BAR_CELLS, '.');
      process.stderr.write(`\r\x1b[K[${bar}] ${line}${done === total ? '\n' : '\r'}`);
    } else if (done === total || Date.now() - logged > LOG_EVERY_MS) {
      logged = Date.now();
      console.error(line);
    }
  };
}
