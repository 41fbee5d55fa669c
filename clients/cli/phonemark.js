#!/usr/bin/env node
// An installed package has only the compiled command. A checkout runs its source, under a Node that can.

import { existsSync } from 'node:fs';
import module from 'node:module';

module.enableCompileCache?.();
const source = new URL('main.ts', import.meta.url);
await import(process.features.typescript && existsSync(source) ? source : '../../dist/node/clients-cli-main.js');
