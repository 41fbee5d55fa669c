// Serves clients/web, which `npm run build` packs into one file. The static assets hold the models alone.

import { Hono } from 'hono';
import packed from '../../dist/page.txt';
import type { Api } from './context.ts';

const HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'Permissions-Policy': 'microphone=(self)',
  'Referrer-Policy': 'same-origin',
};

export const page = new Hono<Api>();
for (const { path, type, text } of JSON.parse(packed) as Record<'path' | 'type' | 'text', string>[])
  page.get(path, (c) => c.body(text, 200, { ...HEADERS, 'Content-Type': `${type}; charset=utf-8` }));
