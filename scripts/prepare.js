// npm runs this on install and on pack. It also runs it for each `npx phonemark` in a checkout, which needs no new build.

import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

if (process.env.npm_command !== 'exec' || !existsSync('dist/types'))
  execSync('npm run --silent build', { stdio: 'inherit' });
