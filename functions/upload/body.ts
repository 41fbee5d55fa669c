import { MIB } from '../../shared/limits.ts';
import type { Problem } from '../../shared/problem.ts';

/** Told how many bytes a body needs before they are read: those so far, or `ahead` of time all that it will have. */
export type Hold = (bytes: number, ahead?: boolean) => Promise<void>;

/** Held at first for a body of unknown length, so that a crowd of them queues instead of growing all at once. */
const USUAL_BYTES = MIB / 2;
/** After this, a body holds only what has arrived, so that a slow network keeps no one else out. */
const RESERVED_MS = 2000;

/** Lets `read` have the body, within a limit, as fast as there is room for it. */
export async function metered<T>(
  request: Request,
  mostBytes: number,
  tooLarge: () => Problem,
  hold: Hold,
  read: (body: ReadableStream<Uint8Array>) => Promise<T>,
): Promise<T> {
  const declared = Number(request.headers.get('Content-Length'));
  if (declared > mostBytes) throw tooLarge();
  const expected = declared || USUAL_BYTES;
  await hold(expected, true);
  let [received, reserved] = [0, true];
  const timer = setTimeout(() => {
    reserved = false;
    if (received < expected) hold(received).catch(() => {});
  }, RESERVED_MS);
  const reader = (request.body ?? new Blob([]).stream()).getReader();
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const { done, value } = await reader.read();
    if (done) return controller.close();
    received += value.length;
    if (received > mostBytes) throw tooLarge();
    await (reserved && received <= expected ? hold(expected, true) : hold(received));
    controller.enqueue(value);
  };
  try {
    return await read(new ReadableStream({ pull }, { highWaterMark: 0 }));
  } finally {
    clearTimeout(timer);
    reader.releaseLock();
  }
}

export async function readText(body: ReadableStream<Uint8Array>): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const piece of body) text += decoder.decode(piece, { stream: true });
  return text + decoder.decode();
}
