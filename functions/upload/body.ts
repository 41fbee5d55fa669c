import { MAX_AUDIO_BYTES, MIB } from '../../shared/limits.ts';
import { Problem } from '../../shared/problem.ts';

/** Told how many bytes a body needs before they are read. */
export type Hold = (bytes: number) => Promise<void>;

/** Held at first for a body of unknown length, so that a crowd of them queues instead of growing all at once. */
const USUAL_BYTES = MIB / 2;

export function audioTooLarge(): Problem {
  return new Problem(
    'audio_too_large',
    `The upload is larger than ${MAX_AUDIO_BYTES / MIB} MiB. Send a compressed format, or 16 kHz mono.`,
  );
}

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
  await hold(expected);
  let received = 0;
  const reader = (request.body ?? new Blob([]).stream()).getReader();
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const { done, value } = await reader.read();
    if (done) return controller.close();
    received += value.length;
    if (received > mostBytes) throw tooLarge();
    await hold(Math.max(received, expected));
    controller.enqueue(value);
  };
  try {
    return await read(new ReadableStream({ pull }, { highWaterMark: 0 }));
  } finally {
    reader.releaseLock();
  }
}

export async function readText(body: ReadableStream<Uint8Array>): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const piece of body) text += decoder.decode(piece, { stream: true });
  return text + decoder.decode();
}
