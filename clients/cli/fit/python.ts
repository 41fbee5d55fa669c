import { spawnSync } from 'node:child_process';
import { delimiter, join } from 'node:path';
import { UsageError } from '../../../shared/node/usage-error.ts';
import { ROOT } from '../root.ts';
import type { Purpose } from './describe.ts';

const MODELS = join(ROOT, 'models');
const TRAINING = join(MODELS, 'training');

/** Each command's Python package, and the folder that it is in. */
const PACKAGES = {
  train: { name: 'heads', folder: TRAINING },
  study: { name: 'study', folder: MODELS },
};

function requirementsOf(purpose: Purpose): string {
  const { folder, name } = PACKAGES[purpose];
  return join(folder, name, 'requirements.txt');
}

/** True if it succeeded. */
function python(purpose: Purpose, inputs: string[]): boolean {
  const own = process.env.PHONEMARK_PYTHON;
  const uv = ['run', '--quiet', '--no-project', '--python', '>=3.11', '--with-requirements', requirementsOf(purpose)];
  // Each process has a core, so its libraries need no threads.
  const env = {
    ...process.env,
    PYTHONPATH: [TRAINING, MODELS].join(delimiter),
    PYTHONDONTWRITEBYTECODE: '1',
    OMP_NUM_THREADS: '1',
    OPENBLAS_NUM_THREADS: '1',
  };
  return spawnSync(own || 'uv', own ? inputs : [...uv, 'python', ...inputs], { env, stdio: 'inherit' }).status === 0;
}

/** Sets Python up, or says how to, before any long work begins. */
export function preparePython(purpose: Purpose): void {
  if (python(purpose, ['-c', `import ${PACKAGES[purpose].name}.__main__`])) return;
  throw new UsageError(
    'This needs Python. Install uv (https://docs.astral.sh/uv/), which sets it up. Or name in PHONEMARK_PYTHON a Python ' +
      `3.11 or later in which you have run: pip install -r ${requirementsOf(purpose)}`,
  );
}

/** The package prints its own results and errors. */
export function runPython(purpose: Purpose, inputs: string[]): void {
  if (!python(purpose, ['-m', PACKAGES[purpose].name, ...inputs])) throw new UsageError('The fitting did not finish.');
}
