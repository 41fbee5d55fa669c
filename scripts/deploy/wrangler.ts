import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from '../../clients/cli/root.ts';
import { UsageError } from '../../shared/node/usage-error.ts';

/** As in wrangler.toml. */
export const DATABASE = 'phonemark';

interface WranglerOptions {
  /** Return its output instead of showing it. */
  capture?: boolean;
  /** Returned in place of a failure if the Worker has not been deployed yet. */
  ifNoWorker?: string;
  env?: Record<string, string>;
}

export function wrangler(inputs: string[], { capture, ifNoWorker, env }: WranglerOptions = {}): string {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    [join(ROOT, 'node_modules/wrangler/bin/wrangler.js'), ...inputs],
    {
      cwd: ROOT,
      encoding: 'utf8',
      stdio: capture ? 'pipe' : 'inherit',
      env: { ...process.env, WRANGLER_HIDE_BANNER: 'true', ...env },
    },
  );
  if (status === 0) return stdout;
  if (ifNoWorker && /Worker ".*" not found|code: 10007/.test(stderr)) return ifNoWorker;
  throw new UsageError(
    `"wrangler ${inputs.slice(0, 2).join(' ')}" failed. Mend the cause, and run this again.\n${stderr || stdout || ''}`,
  );
}

/** For SQL: wrangler takes no parameters. */
export function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`;
}

/** Runs statements on the deployed database, and gives the first one's rows. */
export function query<Row>(...statements: string[]): Row[] {
  const inputs = ['d1', 'execute', DATABASE, '--remote', '--json', '--command', statements.join(';\n')];
  return (JSON.parse(wrangler(inputs, { capture: true })) as { results: Row[] }[])[0]!.results;
}

/** From the file that WRANGLER_OUTPUT_FILE_PATH names: the workers.dev address, or else a custom domain. */
export function deployedAddress(output: string): string | undefined {
  const entries = output.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  const targets: string[] = entries.findLast(({ type }) => type === 'deploy')?.targets ?? [];
  const domain = targets.find((target) => target.includes(' (custom domain'))?.split(' ')[0];
  return targets.find((target) => target.startsWith('https://')) ?? (domain && `https://${domain}`);
}
