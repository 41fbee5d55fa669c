// The messages of Azure's WebSocket protocol. A text message is header lines, a blank line and JSON. A binary one is
// two big-endian bytes that give the length of its header lines, those lines, and a payload.

import { Problem } from '../../../shared/problem.ts';

const LINE_END = '\r\n';
const LENGTH_BYTES = 2;

export interface Message {
  /** Its kind, in lower case, such as "speech.context" or "audio". */
  path: string;
  /** Names the turn. Empty if it has none. */
  requestId: string;
  contentType?: string;
  body: string | Uint8Array;
}

function malformed(cause: string): Problem {
  return new Problem('invalid_request', `A message is not in the Speech SDK's protocol: ${cause}.`);
}

function split(data: string | Uint8Array): [headers: string, body: Message['body']] {
  if (typeof data === 'string') {
    const end = data.indexOf(LINE_END + LINE_END);
    if (end < 0) throw malformed('no blank line follows its headers');
    return [data.slice(0, end), data.slice(end + 2 * LINE_END.length)];
  }
  const end = LENGTH_BYTES + 256 * (data[0] ?? 0) + (data[1] ?? 0);
  if (end > data.length) throw malformed('it is shorter than its headers');
  return [new TextDecoder().decode(data.subarray(LENGTH_BYTES, end)), data.subarray(end)];
}

export function readMessage(data: string | Uint8Array): Message {
  const [headers, body] = split(data);
  const header = (name: string): string | undefined => new RegExp(`^${name}:(.*)`, 'im').exec(headers)?.[1]?.trim();
  const path = header('Path')?.toLowerCase();
  if (!path) throw malformed('it has no Path');
  return { path, requestId: header('X-RequestId') ?? '', contentType: header('Content-Type'), body };
}

export function writeMessage(path: string, requestId: string, body: object): string {
  const headers = [`X-RequestId:${requestId}`, 'Content-Type:application/json; charset=utf-8', `Path:${path}`];
  return [...headers, '', JSON.stringify(body)].join(LINE_END);
}
