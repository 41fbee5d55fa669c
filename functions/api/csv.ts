// For the routes that answer in JSON or in CSV.

import type { Context } from 'hono';
import type { z } from 'zod';
import { answer } from './openapi.ts';

export const CSV_TYPE = { 'Content-Type': 'text/csv; charset=utf-8' };

export function answerOrCsv(name: string, schema: z.ZodType) {
  return { description: name, content: { ...answer(name, schema).content, 'text/csv': {} } };
}

export function wantsCsv(c: Context, format?: 'json' | 'csv'): boolean {
  return format ? format === 'csv' : Boolean(c.req.header('Accept')?.includes('text/csv'));
}
