import { DurableObject } from 'cloudflare:workers';
import { summarise } from '../../engine/summary/summary.ts';
import type { Grant } from '../../shared/accounts.ts';
import type { Attempts, TokenStatus } from '../../shared/requests.ts';
import type { SubjectSummary } from '../../shared/summary.ts';
import { chainOf } from '../chain/objects.ts';
import { LONGEST_HAND_OVER_MS, type Reader } from '../chain/state.ts';
import { type FiledTally, isSelected, type Selection } from '../chain/tally.ts';
import { type KeptGrant, type RowKey, Rows } from './rows.ts';

const CALLS_AT_ONCE = 20;

/** One use of a token. `prompt` is the `promptDigest` of the text that was sent. */
export interface Use {
  id: string;
  prompt?: string;
}

/** What a token's grant adds to one request, or why it is refused. */
export type Granted = Omit<KeptGrant, 'texts'> | 'erased' | 'other_prompt' | 'no_attempts';

interface NewEntry extends Use {
  retainSeconds: number;
  /** When its upload began. */
  startedAt: number;
  grant?: Grant;
}

/** By id. The tally of one that is still being scored is not stored. */
type Untallied = Map<string, { addedAt: number; processing?: FiledTally }>;

/** A token with `texts` counts the attempts at each apart. */
function attemptsKey({ id, textCount }: Grant, prompt?: string): RowKey {
  return textCount ? `token/${id}/${prompt}` : `token/${id}`;
}

async function inBatches<T>(items: T[], call: (item: T) => Promise<void>): Promise<void> {
  while (items.length) await Promise.all(items.splice(0, CALLS_AT_ONCE).map(call));
}

/**
 * One person's tokens and assessments. Each assessment is entered here before it is stored, so that erasure finds those
 * in flight too, and a token's attempts are counted exactly. Its own object later sends its tally, and says when it is gone.
 */
export class SubjectIndex extends DurableObject<Cloudflare.Env> {
  readonly #rows = new Rows(this.ctx.storage);

  wasErasedSince(time = 0): boolean {
    return time < (this.#rows.get('erasure')?.addedAt ?? 0);
  }

  keepGrant(tokenId: string, kept: KeptGrant): Promise<void> {
    return this.#rows.put(`prompt/${tokenId}`, kept);
  }

  /** The assessments that would have used the attempts, or null if they would be too many. The same id again is no new one. */
  #attemptsWith(grant: Grant, { id, prompt }: Use): string[] | null {
    const ids = [...new Set([...(this.#rows.get(attemptsKey(grant, prompt))?.ids ?? []), id])];
    return ids.length > (grant.maxAssessments ?? Infinity) ? null : ids;
  }

  readGrant(grant: Grant, use: Use): Granted {
    if (this.wasErasedSince(grant.issuedAt)) return 'erased';
    const { text, texts, choices, pronunciations } = this.#rows.get(`prompt/${grant.id}`) ?? {};
    const listed = texts?.find(({ prompt }) => prompt === use.prompt);
    if (grant.textCount && !listed) return 'other_prompt';
    return this.#attemptsWith(grant, use) ? { text: listed?.text ?? text, choices, pronunciations } : 'no_attempts';
  }

  describeGrant(grant: Grant): Pick<TokenStatus, 'texts' | 'choices' | 'attemptsLeft'> {
    const { maxAssessments, showTexts } = grant;
    const { text, texts, choices } = this.#rows.get(`prompt/${grant.id}`) ?? {};
    const prompts = texts?.map(({ prompt }) => prompt) ?? [undefined];
    const used = prompts.map((prompt) => this.#rows.get(attemptsKey(grant, prompt))?.ids?.length ?? 0);
    return {
      ...(showTexts && { texts: texts?.map((one) => one.text) ?? (text ? [text] : undefined), choices }),
      attemptsLeft: maxAssessments ? used.map((count) => maxAssessments - count) : null,
    };
  }

  async enter({ retainSeconds, startedAt, grant, ...use }: NewEntry): Promise<'entered' | 'erased' | 'no_attempts'> {
    if (this.wasErasedSince(startedAt)) return 'erased';
    if (grant?.maxAssessments) {
      const ids = this.#attemptsWith(grant, use);
      if (!ids) return 'no_attempts';
      await this.#rows.put(attemptsKey(grant, use.prompt), { ids });
    }
    // Twice the retention, because it begins again if scoring was slow.
    await this.#rows.put(`assessment/${use.id}`, {}, 2 * 1000 * retainSeconds);
    return 'entered';
  }

  /** A tally that comes after its assessment was forgotten is dropped. */
  file(id: string, tally: FiledTally): void {
    this.#rows.update(`assessment/${id}`, { tally });
  }

  forget(id: string): void {
    this.#rows.delete(`assessment/${id}`);
  }

  /**
   * An assessment with no tally here is asked for it: one that is still being scored, has only just ended, or was stored
   * by a release before 0.5.0. So a summary lacks nothing that a caller has been given.
   */
  async summary(reader: Reader, selection: Selection, attempts?: Attempts): Promise<SubjectSummary> {
    const untallied: Untallied = new Map();
    const summary = summarise(this.#selected(selection, untallied), attempts);
    if (untallied.size === 0) return summary;
    await inBatches([...untallied], async ([id, entry]) => {
      const tally = await chainOf(this.env, id).tally(reader, this.ctx.id.toString());
      const neverCame = tally === 'absent' && Date.now() - entry.addedAt > LONGEST_HAND_OVER_MS;
      if (tally === 'gone' || neverCame) this.forget(id);
      if (typeof tally === 'string') return;
      if (tally.status === 'processing') entry.processing = tally;
      else this.file(id, tally);
    });
    return summarise(this.#selected(selection, untallied), attempts);
  }

  /** Notes in `untallied` each row that it finds without a tally. */
  *#selected(selection: Selection, untallied: Untallied): Generator<FiledTally> {
    for (const [id, { addedAt, tally = untallied.get(id)?.processing }] of this.#rows.list('assessment')) {
      if (!tally) untallied.set(id, { addedAt });
      else if (isSelected(tally, selection)) yield tally;
    }
  }

  /** Ends the subject's tokens and erases its assessments. If it fails half-way, calling it again does the rest. */
  async erase(reader: Reader): Promise<void> {
    const rows = this.#rows;
    await rows.put('erasure');
    for (const kind of ['token', 'prompt'] as const)
      for (const id of Array.from(rows.list(kind), ([id]) => id)) rows.delete(`${kind}/${id}`);
    const entries = Array.from(rows.list('assessment'), ([id, { addedAt }]) => ({ id, addedAt }));
    await inBatches(entries, async ({ id, addedAt }) => {
      await chainOf(this.env, id).eraseWithSubject(reader, Date.now() - addedAt < LONGEST_HAND_OVER_MS);
      this.forget(id);
    });
  }

  override alarm(): Promise<void> {
    return this.#rows.prune();
  }
}
