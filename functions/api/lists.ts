// A tenant's assessments, newest first: a page of JSON, or a table for a spreadsheet.

import { OpenAPIHono } from '@hono/zod-openapi';
import { stringify } from 'csv-stringify/browser/esm/sync';
import type { Context } from 'hono';
import { type Page, pageSchema, type Summary } from '../../shared/assessment.ts';
import { MAX_PAGE_ROWS } from '../../shared/limits.ts';
import { periodOf } from '../../shared/period.ts';
import { Problem } from '../../shared/problem.ts';
import { listQuerySchema } from '../../shared/requests.ts';
import { chainOf, readerOf } from '../chain/objects.ts';
import { subjectUnder } from '../upload/terms.ts';
import { type Api, accounts } from './context.ts';
import { answerOrCsv, CSV_TYPE, wantsCsv } from './csv.ts';
import { addRoute } from './openapi.ts';

const READS_AT_ONCE = 10;
const USUAL_PAGE_ROWS = 20;
/** Each row is a call to its object, and wrangler.toml limits a request's calls. */
const MOST_TABLE_ROWS = 20_000;

/** Each heading, and the place of its value in an assessment. */
const COLUMNS = Object.entries({
  id: 'id',
  createdAt: 'createdAt',
  subject: 'subject',
  reference: 'reference',
  tokenId: 'tokenId',
  text: 'text',
  status: 'status',
  reason: 'reason',
  overall: 'scores.overall',
  accuracy: 'scores.accuracy',
  fluency: 'scores.fluency',
  prosody: 'scores.prosody',
  completeness: 'scores.completeness',
  judged: 'scores.judged',
  wordsCorrect: 'reading.wordsCorrect',
  errors: 'reading.errors',
  selfCorrections: 'reading.selfCorrections',
  wordsCorrectPerMinute: 'reading.wordsCorrectPerMinute',
  choice: 'choice.index',
  accent: 'accent',
  strictness: 'strictness',
  model: 'model',
  durationSeconds: 'audio.durationSeconds',
  billableSeconds: 'usage.billableSeconds',
  expiresAt: 'expiresAt',
  metadata: 'metadata',
}).map(([header, key]) => ({ header, key }));

/** A few at a time, without those that have gone since they were listed. */
async function* readSummaries(c: Context<Api>, ids: string[]): AsyncGenerator<Summary[]> {
  const reader = readerOf(c.var.caller);
  while (ids.length) {
    const found = await Promise.all(ids.splice(0, READS_AT_ONCE).map((id) => chainOf(c.env, id).summary(reader)));
    yield found.filter((one) => one !== null);
  }
}

/** Without a byte-order mark Excel misreads accented letters, and it would run a label that begins with "=". */
async function* tableOf(batches: AsyncIterable<Summary[]>): AsyncGenerator<Uint8Array> {
  const options = { columns: COLUMNS, escape_formulas: true, record_delimiter: '\r\n', quoted_match: /[\r\n]/ };
  const encoder = new TextEncoder();
  yield encoder.encode(stringify([], { ...options, header: true, bom: true }));
  for await (const batch of batches) if (batch.length) yield encoder.encode(stringify(batch, options));
}

function streamOf(pieces: AsyncIterator<Uint8Array>): ReadableStream<Uint8Array> {
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const { done, value } = await pieces.next();
    if (done) controller.close();
    else controller.enqueue(value);
  };
  return new ReadableStream({ pull });
}

function nextPageLink(address: string, cursor: string): string {
  const { pathname, searchParams } = new URL(address);
  searchParams.set('cursor', cursor);
  return `<${pathname}?${searchParams}>; rel="next"`;
}

export const lists = new OpenAPIHono<Api>();

addRoute(
  lists,
  {
    name: 'list',
    method: 'get',
    path: '/v1/assessments',
    summary: 'List those that have ended, newest first',
    roles: ['key', 'token'],
    query: listQuerySchema,
    responses: { 200: answerOrCsv('Page', pageSchema) },
  },
  async (c, { query }) => {
    const { tenant, grant } = c.var.caller;
    const isTable = wantsCsv(c, query.format);
    const mostRows = grant ? MAX_PAGE_ROWS : MOST_TABLE_ROWS;
    const { limit = isTable ? mostRows : USUAL_PAGE_ROWS } = query;
    const filter = { ...query, ...periodOf(query), subject: subjectUnder(grant, query.subject), limit };
    const { ids, cursor } = await accounts().listRecords(tenant.id, filter);
    if (!isTable)
      return c.json({ assessments: (await Array.fromAsync(readSummaries(c, ids))).flat(), cursor } satisfies Page);
    // A table has no place to say that it was cut short.
    if (cursor && !query.limit)
      throw new Problem(
        'invalid_request',
        `More than ${mostRows} assessments match. Narrow them with "from" and "to", or send a "limit" and follow the Link header.`,
      );
    if (cursor) c.header('Link', nextPageLink(c.req.url, cursor));
    return c.body(streamOf(tableOf(readSummaries(c, ids))), 200, CSV_TYPE);
  },
);
