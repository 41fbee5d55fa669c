import type { Context } from 'hono';
import { Problem } from '../../shared/problem.ts';
import { usageQuerySchema } from '../../shared/requests.ts';
import { type Api, accounts } from './context.ts';
import { readQuery } from './validate.ts';

function dayOf(time: string | number): string {
  return new Date(time).toISOString().slice(0, 10);
}

export async function answerUsage(c: Context<Api>, tenant: string): Promise<Response> {
  const query = readQuery(c.req.raw, usageQuerySchema);
  const to = dayOf(query.to ?? Math.max(Date.now(), Date.parse(query.from ?? '') || 0));
  const from = query.from ? dayOf(query.from) : `${to.slice(0, 8)}01`;
  if (from > to) throw new Problem('invalid_request', `"from" (${from}) is after "to" (${to}).`);
  const usage = await accounts().readUsage(tenant, from, to);
  if ((query.format ?? (c.req.header('Accept')?.includes('text/csv') && 'csv')) !== 'csv') return c.json(usage);
  // Dates and numbers alone, which need no quoting.
  const rows = usage.days.map(
    ({ date, assessments, billableSeconds }) => `${date},${assessments},${billableSeconds}\r\n`,
  );
  return c.body(`date,assessments,billableSeconds\r\n${rows.join('')}`, 200, {
    'Content-Type': 'text/csv; charset=utf-8',
  });
}
