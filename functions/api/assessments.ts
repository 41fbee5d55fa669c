import { OpenAPIHono } from '@hono/zod-openapi';
import { z } from 'zod';
import { assessmentSchema } from '../../shared/assessment.ts';
import { MAX_KEY_CHARACTERS } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';
import { fieldsSchema } from '../../shared/requests.ts';
import { chainOf, notFound, readerOf } from '../chain/objects.ts';
import { assess } from '../upload/assess.ts';
import { jsonBodySchema, readForm } from '../upload/form.ts';
import type { Api } from './context.ts';
import { addRoute, answer, NO_CONTENT } from './openapi.ts';

const ASSESSMENT = answer('Assessment', assessmentSchema);

export const assessments = new OpenAPIHono<Api>();

addRoute(
  assessments,
  {
    name: 'assess',
    method: 'post',
    path: '/v1/assessments',
    summary: 'Score a recording of a prompt',
    roles: ['key', 'token'],
    request: {
      headers: z.object({
        'Idempotency-Key': z.string().max(MAX_KEY_CHARACTERS).optional(),
        Prefer: z.string().optional().describe('respond-async'),
      }),
      body: {
        required: true,
        content: {
          'multipart/form-data': { schema: fieldsSchema.extend({ audio: z.string().meta({ format: 'binary' }) }) },
          'application/json': { schema: jsonBodySchema },
        },
      },
    },
    responses: { 200: ASSESSMENT, 202: ASSESSMENT },
  },
  async (c) => {
    const awaited = !/\brespond-async\b/i.test(c.req.header('Prefer') ?? '');
    const assessment = await assess(c, { read: (admission) => readForm(c.req.raw, admission), awaited });
    c.header('Location', `/v1/assessments/${assessment.id}`);
    return awaited ? c.json(assessment) : c.json(assessment, 202, { 'Preference-Applied': 'respond-async' });
  },
);

addRoute(
  assessments,
  {
    name: 'get',
    method: 'get',
    path: '/v1/assessments/:id',
    summary: 'Read an assessment',
    roles: ['key', 'token'],
    responses: { 200: ASSESSMENT },
  },
  async (c) => {
    const assessment = await chainOf(c.env, c.req.param('id')).read(readerOf(c.var.caller));
    if (!assessment) throw notFound();
    return c.json(assessment);
  },
);

addRoute(
  assessments,
  {
    name: 'audio',
    method: 'get',
    path: '/v1/assessments/:id/audio',
    summary: 'The recording as it was sent, if it is kept',
    roles: ['key', 'token'],
    responses: { 200: { description: 'The file', content: { 'application/octet-stream': {} } } },
  },
  async (c) => {
    const chain = chainOf(c.env, c.req.param('id'));
    const reader = readerOf(c.var.caller);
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
    // A caller chose these bytes, so a browser must download them, and never show them as a page.
    return c.body(new ReadableStream({ pull }), 200, {
      'Content-Type': 'application/octet-stream',
      'Content-Disposition': 'attachment',
    });
  },
);

addRoute(
  assessments,
  {
    name: 'erase',
    method: 'delete',
    path: '/v1/assessments/:id',
    summary: 'Erase an assessment',
    roles: ['key'],
    responses: NO_CONTENT,
  },
  async (c) => {
    if (!(await chainOf(c.env, c.req.param('id')).erase(readerOf(c.var.caller)))) throw notFound();
    return c.body(null, 204);
  },
);
