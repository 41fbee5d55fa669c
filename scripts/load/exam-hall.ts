// A burst of recordings, and then a server that keeps dying. Nothing accepted may be lost, changed or billed twice.

import { isDeepStrictEqual } from 'node:util';
import { type Assessment, Phonemark, type PhonemarkError } from '../../clients/library/index.ts';
import { sum } from '../../engine/numbers.ts';
import { Random } from '../../models/evaluation/random.ts';
import { MIB, SAMPLE_RATE } from '../../shared/limits.ts';
import { wav } from '../../shared/node/wav.ts';
import { sleep } from '../../shared/sleep.ts';
import { SAMPLES } from '../measure/recordings.ts';
import type { Report, Server } from './server.ts';
import { Volley } from './volley.ts';

const SENDERS = 6;
const ISOLATE_BYTES = 128e6;
const LONGEST_WAIT_MS = 30 * 60_000;

/** Short, because it is the chain that is tested. They differ in their results and in their bills. */
const TAKES = [
  ...SAMPLES.slice(0, 2).map(({ samples }) => ({
    audio: wav(samples.slice(0, 1.6 * SAMPLE_RATE)),
    text: 'i think the little boat',
  })),
  SAMPLES[2]!,
];

export class ExamHall {
  readonly #server: Server;
  readonly #client: Phonemark;
  #fetch = fetch;
  readonly #refusals = { busy: 0, network: 0 };
  /** By the number of the recording. The first of each take was sent alone. */
  readonly #accepted: string[] = [];
  #sent = 0;

  private constructor(server: Server, key: string) {
    this.#server = server;
    this.#client = new Phonemark({
      url: server.url,
      key,
      retries: 0,
      timeoutMs: LONGEST_WAIT_MS,
      fetch: (url, init) => this.#fetch(url, init),
    });
  }

  static async open(server: Server): Promise<ExamHall> {
    const hall = new ExamHall(server, await server.newTenant('An exam hall'));
    for (const _ of TAKES) await hall.#send();
    return hall;
  }

  /** As an app would: with the same Idempotency-Key until it gets through. Half of them wait for their result. */
  async #send(): Promise<Assessment> {
    const number = this.#sent++;
    const { audio, text } = TAKES[number % TAKES.length]!;
    const how = Math.floor(number / TAKES.length) % 2 ? 'submit' : 'assess';
    for (;;) {
      try {
        const answer = await this.#client[how]({ audio, text }, { idempotencyKey: `take-${number}` });
        this.#accepted[number] = answer.id;
        return answer;
      } catch (error) {
        const { code, retryAfterSeconds = 0.2 } = error as PhonemarkError;
        if (code !== 'busy' && code !== 'network') throw error;
        this.#refusals[code]++;
        await sleep(1000 * retryAfterSeconds);
      }
    }
  }

  async burst(count: number): Promise<Report> {
    const volley = new Volley(count);
    this.#fetch = volley.fetch;
    const sending = Array.from({ length: count }, () => this.#send());
    const sendingMs = await volley.fire();
    const started = performance.now() - sendingMs;
    const peakBytes = await this.#server.peakBytesDuring(async () => {
      for (const { id } of await Promise.all(sending)) await this.#client.wait(id, { timeoutMs: LONGEST_WAIT_MS });
    }, 500);
    return {
      rows: {
        [`ms to send ${count} recordings`]: sendingMs,
        'seconds until all had ended': (performance.now() - started) / 1000,
        'answers of 503, each sent again': this.#refusals.busy,
        'peak MiB of the isolate': peakBytes / MIB,
      },
      goals: {
        'the burst is sent within a second': sendingMs < 1000,
        'the isolate stays under 128 MB in the burst': peakBytes < ISOLATE_BYTES,
      },
    };
  }

  async kills(count: number): Promise<Report> {
    const cutOffBefore = this.#refusals.network;
    let killing = true;
    const senders = Array.from({ length: SENDERS }, async () => {
      while (killing) await this.#send();
    });
    const random = new Random(1);
    for (let kill = 1; kill <= count; kill++) {
      await sleep(random.between(300, 3000));
      await this.#server.kill();
      await this.#server.start();
      console.error(`Killed ${kill} of ${count} times, with ${this.#sent} recordings sent`);
    }
    killing = false;
    await Promise.all(senders);
    return {
      rows: { [`tries cut off by ${count} kills, each sent again`]: this.#refusals.network - cutOffBefore },
      goals: {},
    };
  }

  /** Holds every result to that of the same take sent alone, and the ledger to the results. */
  async audit(): Promise<Report> {
    const ended: Assessment[] = [];
    for (const id of this.#accepted) ended.push(await this.#client.wait(id));
    const same = ended.filter(({ words, scores }, number) => {
      const alone = ended[number % TAKES.length]!;
      return scores && isDeepStrictEqual([words, scores], [alone.words, alone.scores]);
    });
    const seconds = sum(ended.map(({ usage }) => usage.billableSeconds));
    const readLedger = () => this.#client.usage({ from: ended[0]!.createdAt });
    // A bill that a kill cut off is entered by its alarm.
    for (let tries = 0; tries < 30 && (await readLedger()).billableSeconds < seconds; tries++) await sleep(1000);
    const ledger = await readLedger();
    return {
      rows: {
        'assessments accepted in all': ended.length,
        "with an undisturbed run's result": same.length,
        'that failed': ended.filter(({ status }) => status === 'failed').length,
        'rows in the ledger': ledger.assessments,
        'seconds in the assessments': seconds,
        'seconds in the ledger': ledger.billableSeconds,
      },
      goals: {
        'no result is lost or changed': same.length === this.#sent,
        'the ledger equals the work': ledger.assessments === this.#sent && ledger.billableSeconds === seconds,
      },
    };
  }
}
