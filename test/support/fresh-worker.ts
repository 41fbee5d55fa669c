// Test files share a workerd, whose start takes each of them seconds. This gives each one empty storage, and modules
// that have not yet run.

import { reset } from 'cloudflare:test';
import { vi } from 'vitest';

await reset();
vi.resetModules();
