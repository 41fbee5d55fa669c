import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { UsageError } from '../../../shared/node/usage-error.ts';
import { ROOT } from '../root.ts';

const TRAINING = join(ROOT, 'models/training');
const REQUIREMENTS = join(TRAINING, 'study/requirements.txt');

function python(inputs: string[]): ReturnType<typeof spawnSync> {
  const own = process.env.PHONEMARK_PYTHON;
  const uv = ['run', '--quiet', '--no-project', '--python', '>=3.11', '--with-requirements', REQUIREMENTS, 'python'];
  // Each process has a core, so its libraries need no threads.
  const env = {
    ...process.env,
    PYTHONPATH: TRAINING,
    PYTHONDONTWRITEBYTECODE: '1',
    OMP_NUM_THREADS: '1',
    OPENBLAS_NUM_THREADS: '1',
  };
  return spawnSync(own || 'uv', [...(own ? [] : uv), ...inputs], { env, stdio: 'inherit' });
}

/** Sets Python up, or says how to, before any long work begins. */
export function preparePython(): void {
  if (python(['-c', 'import imblearn, onnx']).status === 0) return;
  throw new UsageError(
    'This needs Python. Install uv (https://docs.astral.sh/uv/), which sets it up. Or name in PHONEMARK_PYTHON a Python ' +
      `3.11 or later in which you have run: pip install -r ${REQUIREMENTS}`,
  );
}

/** Runs a module of models/training/study, which prints its own results and errors. */
export function runPython(module: string, inputs: string[]): void {
  if (python(['-m', `study.${module}`, ...inputs]).status !== 0) throw new UsageError('The fitting did not finish.');
}
