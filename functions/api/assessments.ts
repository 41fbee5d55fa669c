import { Hono } from 'hono';
import type { Page, Summary } from '../../shared/assessment.ts';
import { Problem } from '../../shared/problem.ts';
import { labelSchema, listQuerySchema } from '../../shared/requests.ts';
import { chainOf, notFound, readerOf, subjectOf } from '../chain/objects.ts';
import { assess } from '../upload/assess.ts';
import { readForm } from '../upload/form.ts';
import { labelUnder } from '../upload/terms.ts';
import { allow } from './authenticate.ts';
import { type Api, accounts } from './context.ts';
import { readQuery, validate } from './validate.ts';

const READS_AT_ONCE = 10;

export const assessments = new Hono<Api>()
  .post('/', allow('key', 'token'), async (c) => {
    const awaited = !/\brespond-async\b/i.test(c.req.header('Prefer') ?? '');
    const assessment = await assess(c, (hold) => readForm(c.req.raw, hold), awaited);
    c.header('Location', `/v1/assessments/${assessment.id}`);
    return awaited ? c.json(assessment) : c.json(assessment, 202, { 'Preference-Applied': 'respond-async' });
  })
  .get('/', allow('key', 'token'), async (c) => {
    const [query, reader] = [readQuery(c.req.raw, listQuerySchema), readerOf(c.var.caller)];
    const subject = labelUnder(c.var.caller.grant, 'subject', query.subject);
    const { ids, cursor } = await accounts().listRecords(reader.tenant, { ...query, subject });
    const found: (Summary | null)[] = [];
    while (ids.length)
      found.push(...(await Promise.all(ids.splice(0, READS_AT_ONCE).map((id) => chainOf(c.env, id).summary(reader)))));
    return c.json({ assessments: found.filter((one) => one !== null), cursor } satisfies Page);
  })
  .get('/:id', allow('key', 'token'), async (c) => {
    const assessment = await chainOf(c.env, c.req.param('id')).read(readerOf(c.var.caller));
    if (!assessment) throw notFound();
    return c.json(assessment);
  })
  .get('/:id/audio', allow('key', 'token'), async (c) => {
    const [chain, reader] = [chainOf(c.env, c.req.param('id')), readerOf(c.var.caller)];
    const first = await chain.audioRow(reader, 0);
    if (!first)
      throw new Problem(
        'not_found',
        'There is no such audio. It is kept only for the "retainAudioSeconds" that were asked.',
      );
    let index = 0;
    const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      const row = index++ ? await chain.audioRow(reader, index - 1) : first;
      if (row) controller.enqueue(row);
      else if (await chain.audioRow(reader, 0)) controller.close();
      else throw new Error('The audio was erased while it was being sent.');
    };
    // The bytes are the caller's, so no browser may show them as a page.
    return c.body(new ReadableStream({ pull }), 200, {
      'Content-Type': 'application/octet-stream',
      'Content-Disposition': 'attachment',
    });
  })
  .delete('/:id', allow('key'), async (c) => {
    if (!(await chainOf(c.env, c.req.param('id')).erase(readerOf(c.var.caller)))) throw notFound();
    return c.body(null, 204);
  });

export const subjects = new Hono<Api>().delete('/:subject', allow('key'), async (c) => {
  const [{ tenant }, subject] = [c.var.caller, validate('The subject', c.req.param('subject'), labelSchema)];
  await (await subjectOf(c.env, tenant, subject)).erase({ tenant: tenant.id, subject });
  return c.body(null, 204);
});
